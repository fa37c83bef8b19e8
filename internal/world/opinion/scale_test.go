package opinion_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

// Recording events has a surrogate answer decisions, and otherwise it gets columns.
func TestASurrogateGivesTheSameRunFromColumns(t *testing.T) {
	for _, size := range []string{"population.size=30000 worlds.opinion.activation=0.1", "population.size=10001 network.m=30 worlds.opinion.influencers=0.01 worlds.opinion.activation=1"} {
		runs := map[string]bool{}
		for workers, record := range map[int]string{1: "metrics", 2: "events", 5: "metrics"} {
			r := studytest.Run(t, "billion", runner.Options{Workers: workers, Sets: append(strings.Fields(size), "steps=2", "record="+record)})
			r.Want("SELECT sum(count) = (SELECT sum(interactions) FROM rounds), sum(count) > 5000, mind FROM decisions", "1|1|surrogate")
			runs[r.Hashes()] = true
		}
		if len(runs) != 1 {
			t.Errorf("%s: the hashes are %v", size, runs)
		}
	}
}

// With 200 steps every influencer gets an audience, and with 5 few do.
func TestAudiencesForFewSpeakersChangeNothing(t *testing.T) {
	const rounds = "SELECT run, step, speakers, interactions, digest FROM rounds WHERE step < 5 ORDER BY 1, 2"
	const arms = "arms={usual: {}, placebo: {from_step: 2, placebo: true}, louder: {from_step: 3, worlds.opinion.activation: 0.1}}"
	sets := []string{"worlds.opinion.activation=0.05", "record=metrics", "replicates=1", arms}
	few := run(t, sets...)
	few.Want("SELECT count(DISTINCT digest) FROM rounds WHERE step = 4", "3")
	few.Want(rounds, run(t, append(sets, "steps=200")...).Text(rounds))
}

func TestSteeringActivationUpEqualsTheTimeline(t *testing.T) {
	const entry, rounds = `{"world": "opinion", "do": "set", "with": {"activation": 0.3}`, "SELECT speakers, interactions, digest FROM rounds ORDER BY step"
	options := runner.Options{Out: filepath.Join(t.TempDir(), "steered.throng"), Sets: []string{"worlds.opinion.activation=0.02"}}
	session, err := studytest.Create(t.Context(), studytest.Write(t, study), options)
	if err != nil {
		t.Fatal(err)
	}
	session.Hold()
	ended := make(chan error)
	go func() { ended <- session.Run(t.Context()) }()
	for _, live := range []runner.Live{{}, {}, {Entries: []json.RawMessage{[]byte(entry + "}")}}} {
		if _, err := session.Advance(t.Context(), 1, live); err != nil {
			t.Error(err)
		}
	}
	session.Release()
	if err := errors.Join(<-ended, session.Close()); err != nil {
		t.Fatal(err)
	}
	planned := run(t, options.Sets[0], fmt.Sprintf(`timeline=[%s, "step": 2}]`, entry))
	planned.Want("SELECT step FROM rounds WHERE speakers > 30", "2; 3; 4")
	studytest.Open(t, options.Out).Want(rounds, planned.Text(rounds))
}

func TestTheMemoryNeededFollowsWhoWillSpeak(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(700 << 20))
	for set, fits := range map[string]bool{
		"steps=100": true, "steps=400": false, "worlds.opinion.activation=0.05": false,
		"timeline=[{step: 50, world: opinion, do: set, with: {activation: 0.05}}]":   false,
		"timeline=[{step: 50, world: opinion, do: set, with: {activation: 0.005}}]":  true,
		"arms={usual: {}, louder: {from_step: 50, worlds.opinion.activation: 0.05}}": false,
	} {
		_, err := runner.Load(t.Context(), "billion", studytest.Sets("population.size=1e8", set))
		if fits && err != nil || !fits && (err == nil || !strings.Contains(err.Error(), "a run needs at least")) {
			t.Errorf("%s: got %v", set, err)
		}
	}
}
