package report_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/view"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
	"github.com/throng/throng/sim"
)

// In the panel, the North is a quarter by weight. Half of it knows from the start, the rest hears in step 1, and half of the South in step 3.
const spreading = `steps: 5
topics: {mill: {statement: The mill has closed, heard: agent < 20, initial: "0.5"}}
probes: {mood: {ask: "How are you?", scale: [1, 5]}}
timeline:
  - {step: 1, agents: region == "North", do: broadcast, with: {content: It shut, topic: mill, stance: 1}}
  - {step: 3, agents: agent >= 60, do: broadcast, with: {content: It shut, topic: mill, stance: 1}}
outcomes:
  - {metric: mill.heard, by: region}
  - {metric: mill.heard, where: region == "South", from: 1, to: 4}
  - {metric: mill.mean, by: mill.heard, to: 0}
`

func TestHearingIsAnOutcomeAndAGroupAndHasACurveAndASentence(t *testing.T) {
	r := studytest.Run(t, studytest.Panel(t, spreading), studytest.Sets())
	var got []string
	for _, l := range r.Analyse().Levels {
		got = append(got, fmt.Sprint(l.Group, " ", math.Round(100*l.Estimate)))
	}
	if want := []string{"North 100", "South 50", " 25", "not heard 0", "heard 50"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	page := r.Page()
	for _, want := range []string{"rose from 12.5% after step 0 to 62.5% after step 4", "reached a half in step 3", "Wedges mark where the timeline acted"} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if strings.Contains(page, "What rules still decided") {
		t.Error("under rules alone, the report lists what they decided")
	}

	reader, err := analysis.NewReader(r.File)
	if err != nil {
		t.Fatal(err)
	}
	for step, want := range map[int]string{2: "[]", 4: "[3]"} {
		moment, _ := view.At(reader, 1, step)
		figures, err := moment.AgentFigures(t.Context(), view.Widths{Column: 400, Full: 840}, 70)
		var starts []any
		for _, f := range figures {
			starts = append(starts, f.Data.Rows[0][slices.Index(f.Data.Columns, "step")])
		}
		if err != nil || fmt.Sprint(starts) != want {
			t.Errorf("at step %d the agent's attitudes start at %v (%v), want %s", step, starts, err, want)
		}
	}
}

// A lottery is a world that leaves nothing to agents.
type lottery struct{}

func (*lottery) Start(*sim.Env) error { return nil }
func (*lottery) Step(*sim.Step) error { return nil }
func (*lottery) Results(string) sim.Results {
	return sim.Results{ByRule: []string{"who buys a ticket"}}
}

func TestUnderAModelTheReportListsWhatRulesDecided(t *testing.T) {
	options := runner.Options{
		BaseURLs: []string{llmtest.New(t, llmtest.Options{}).URL}, Worlds: map[string]func() sim.World{"lottery": func() sim.World { return &lottery{} }},
	}
	r := studytest.Run(t, studytest.Panel(t, `worlds: {lottery: {}}
mind: {model: compatible/fake}
probes: {mood: {ask: "How are you?", scale: [1, 5]}}
arms:
  model: {}
  mixed: {mind.routes: {few: {where: agent < 20, model: rules}}}
  ruled: {mind.model: rules}`), options)
	want := []string{"in lottery: who buys a ticket", "20 of the 80 probes.mood decisions (in mixed)"}
	if got := r.Analyse().StandIns(); len(got) != 1 || got[0].Opening != "Rules decided" || !slices.Equal(got[0].Items, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !strings.Contains(r.Page(), "<li>"+want[0]+"</li>") {
		t.Error("the report lacks the list")
	}
}
