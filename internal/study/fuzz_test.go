package study

import (
	"encoding/json"
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/throng/throng/examples"
)

func wantPlace(t *testing.T, err error, prefixes ...string) {
	t.Helper()
	located, ok := errors.AsType[*Error](err)
	for _, prefix := range prefixes {
		if ok && strings.HasPrefix(located.At, prefix) {
			return
		}
	}
	t.Fatalf("this does not say where the fault is: %v", err)
}

func FuzzLoad(f *testing.F) {
	names, _ := fs.Glob(examples.Files, "*.yaml")
	for _, name := range names {
		if text, _ := examples.Files.ReadFile(name); len(text) < 1500 {
			f.Add(string(text), "steps=2")
		}
	}
	f.Add(minimal+"mind: &a {<<: {model: a:b}}\nabout: >\n  a #b\n? c\n: - *a\n", "timeline+=[{step: 0}]")
	f.Add(minimal+"arms: {a: , b: {from_step: 1, mind.seed: 2}}\nfactors: {steps: [2, 3]}\n", "arms.b.mind={model: x}")
	f.Fuzz(func(t *testing.T, text, set string) {
		d, err := Load(Source{Name: "s.yaml", Text: []byte(text), Sets: []string{set}})
		if err != nil {
			wantPlace(t, err, "s.yaml:", "--set")
		} else if written := d.Base.root.String(); !json.Valid([]byte(written)) || d.Base.Steps < 1 {
			t.Fatalf("it was read as %s", written)
		}
	})
}

// FuzzParse has short seeds, so that most changes to them are to the syntax.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &b [c, {d: 'e', f}]\ng: *b\n", "- a:\n  - |-\n   b\n- ? c\n  : \"d\\n\" #e\n", "%YAML 1.2\n---\n<<: {a: b:1}\n...\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := parse([]byte(text), func(int) string { return "here" })
		if err != nil {
			wantPlace(t, err, "here")
		} else if !json.Valid([]byte(n.String())) {
			t.Fatalf("it was read as %s", n)
		}
	})
}

func FuzzLive(f *testing.F) {
	f.Add(`{"world": "twitter", "agent": 1e1, "do": "create_post", "with": {"content": "é", "a": [null, true]}}`)
	f.Add(`{"step": 1}`)
	cell := Cell{Study: defaults("s")}
	f.Fuzz(func(t *testing.T, entry string) {
		read, err := cell.Live([]json.RawMessage{[]byte(entry)}, 7)
		if err != nil {
			wantPlace(t, err, "live entry 0")
		} else if step := read[0].Step; step == nil || *step != 7 {
			t.Fatal("the entry chose its own step")
		}
	})
}
