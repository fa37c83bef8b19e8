package study

import (
	"strings"
	"testing"
)

func TestAPresetFillsInWhatAStudyLeavesOut(t *testing.T) {
	const platform = `{"twitter":{"attention":{},"activation":0,"feed":"chronological","actions":["repost"]}}`
	for _, c := range []struct{ text, set, key, want string }{
		{"preset: twitter15", "steps=2", "worlds", platform},
		{"", "preset=twitter15", "worlds", platform},
		{"preset: twitter15\nnetwork: {hub: 0.2}", "steps=2", "network", `{"generate":"audiences","hub":0.2}`},
		{"preset: twitter15\nnetwork: {file: ties.csv}", "steps=2", "network", `{"file":"ties.csv"}`},
		{"preset: twitter15", "network.generate=small-world", "network", `{"generate":"small-world"}`},
		{"preset: twitter15\nworlds: {twitter: {feed: hot}}", "worlds.twitter.attention=", "worlds", `{"twitter":{"activation":0,"feed":"hot","actions":["repost"]}}`},
	} {
		d, err := Load(Source{Name: "s.yaml", Text: []byte("population: {builtin: us-adults}\n" + c.text), Sets: []string{c.set}})
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Base.Part(c.key); got != c.want {
			t.Errorf("%q with %s has %s", c.text, c.set, got)
		}
	}
}

func TestAPresetIsKnownAndHoldsForTheWholeStudy(t *testing.T) {
	for text, want := range map[string]string{"preset: twitter": "twitter15", "arms: {a: {}, b: {preset: twitter15}}": "whole study"} {
		_, err := Load(Source{Name: "s.yaml", Text: []byte("population: {builtin: us-adults}\n" + text)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
