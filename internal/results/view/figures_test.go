package view_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/view"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
	"github.com/throng/throng/sim"
)

var widths = view.Widths{Column: 360, Full: 900}

// A shown is a results file as the dashboard and the report show it, at the end of its first run.
type shown struct {
	*testing.T
	studytest.Results
	moment *view.Moment
	study  view.Study
}

func show(t *testing.T, r studytest.Results) shown {
	t.Helper()
	reader, err := analysis.NewReader(r.File)
	if err != nil {
		t.Fatal(err)
	}
	moment, err := view.At(reader, 1, 1000)
	if err != nil {
		t.Fatal(err)
	}
	return shown{t, r, moment, view.Describe(reader.Plan)}
}

func (s shown) figures(world string) map[string]view.Figure {
	s.Helper()
	figures, err := s.moment.WorldFigures(s.Context(), widths, world)
	if err != nil {
		s.Fatal(err)
	}
	byTitle := map[string]view.Figure{}
	for _, f := range figures {
		byTitle[f.Title] = f
	}
	return byTitle
}

func (s shown) has(text string, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			s.Errorf("want %q in %.1500s", phrase, text)
		}
	}
}

// firstRelease opens a file that the first release made from the study beside it.
func firstRelease(t *testing.T, name string) shown {
	t.Helper()
	packed, err := os.Open(filepath.Join("testdata", "first-release", name+".throng.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(unpacked)
	path := filepath.Join(t.TempDir(), name+".throng")
	if err != nil || os.WriteFile(path, content, 0o600) != nil {
		t.Fatal(path, err)
	}
	return show(t, studytest.Open(t, path))
}

func TestTheFirstReleasesFilesKeepTheirFiguresPanelsAndViews(t *testing.T) {
	for _, c := range []struct {
		file, world, views string
		figures, panels    []string
		report             []string
	}{
		{"city", "city", "[map network]", []string{"Modes", "Places a day", "Daily motifs", "Departures by hour", "Published values"},
			[]string{"Plans", "Trips", "Ties"}, []string{"Map of the trips", "epidemic.infectious"}},
		{"city", "epidemic", "[network]", nil, nil, nil},
		{"economy", "economy", "[]", []string{"Okun’s law", "Phillips curve", "Incomes", "Unemployment"}, nil, []string{"US, 1960–2008"}},
		{"households", "economy", "[]", nil, []string{"Budgets"}, []string{"economy.income_group = 1"}},
		{"opinion", "opinion", "[network]", []string{"Where people stand"}, nil, nil},
		{"platforms", "twitter", "[feed network]", nil, []string{"Answers"}, []string{"noise floor", "the share who answer “likely”"}},
		{"platforms", "reddit", "[feed network]", nil, nil, nil},
		{"platforms", "mastodon", "[feed network]", nil, nil, nil},
		{"game", "game", "[network]", nil, []string{"Actions"}, []string{"The amount sent was"}},
		{"scene", "scene", "[network]", nil, []string{"Actions"}, nil},
	} {
		t.Run(c.file+" "+c.world, func(t *testing.T) {
			s := firstRelease(t, c.file)
			worlds := s.study.Conditions[0].Worlds
			if w := worlds[slices.IndexFunc(worlds, func(w view.World) bool { return w.Name == c.world })]; fmt.Sprint(w.Views) != c.views {
				t.Errorf("it offers %v", w.Views)
			}
			figures := s.figures(c.world)
			for _, title := range c.figures {
				if f := figures[title]; f.SVG == "" && len(f.Table.Rows) == 0 {
					t.Errorf("the dashboard lacks %s: %s", title, f.Caption)
				}
			}
			for _, title := range c.panels {
				found := 0
				for agent := range 12 {
					table, err := s.moment.Record(t.Context(), agent, title)
					if found += len(table.Rows); err != nil {
						t.Fatal(title, err)
					}
				}
				if found == 0 || !slices.Contains(s.study.Conditions[0].Panels, title) {
					t.Errorf("the panel %s is empty, or not offered", title)
				}
			}
			s.has(s.Page(), append(c.figures, c.report...)...)
		})
	}
	topics := firstRelease(t, "opinion").study.Conditions[0].Topics
	if want := (view.Topic{Name: "opinion", Statement: "AI will cause mass unemployment"}); !slices.Contains(topics, want) {
		t.Errorf("the topics are %v", topics)
	}
}

// A pond is an outside world. Agent a lands a+step fish, and its declarations are the test's.
type pond struct {
	results sim.Results
	hauls   sim.Table[haul]
	agents  int
}

type haul struct {
	Agent sim.Agent
	Fish  int
}

func (p *pond) Results(string) sim.Results { return p.results }

func (p *pond) Start(env *sim.Env) error {
	p.hauls, p.agents = sim.NewTable[haul](env, "hauls", sim.RecordEvents), env.People.Len()
	env.Metric(sim.Metric{Name: "pond.level", Label: "the water level", Unit: "metres"})
	return nil
}

func (p *pond) Step(s *sim.Step) error {
	for a := range p.agents {
		p.hauls.Add(s, haul{sim.Agent(a), a + s.Index})
	}
	s.Measure("pond.level", float64(s.Index))
	return nil
}

func runPond(t *testing.T, results sim.Results) shown {
	t.Helper()
	const study = "{steps: 2, replicates: 2, population: {builtin: us-adults, size: 3}, worlds: {pond: {}}}"
	options := runner.Options{Worlds: map[string]func() sim.World{"pond": func() sim.World { return &pond{results: results} }}}
	return show(t, studytest.Run(t, studytest.Write(t, study), options))
}

func TestAnOutsideWorldIsShownFromItsFileAlone(t *testing.T) {
	s := runPond(t, sim.Results{
		Headlines: []string{"pond.level"},
		Figures: []sim.Figure{
			{Chart: sim.Lines, Metrics: []string{"pond.level", "pond.absent"}},
			{Chart: sim.Distribution, Title: "Hauls", Query: "SELECT run, '<b>' || fish, count(*), 0.25 AS even FROM hauls GROUP BY run, fish"},
			{Chart: sim.Curves, Title: "Totals", Query: "SELECT run, agent, sum(fish) FROM hauls GROUP BY run, agent"},
			{Chart: sim.Curves, Title: "Unwritten", Query: "SELECT run, x, y FROM absent"},
		},
		Panels:   []sim.Panel{{Title: "Hauls", Table: "hauls", Query: "SELECT fish FROM hauls ORDER BY rowid DESC"}},
		Warnings: []sim.Warning{{Query: "SELECT run, 'fish', fish FROM hauls WHERE fish = 3", Text: "{count} {subject} were too many{in}."}},
	})
	figures := s.figures("pond")
	if len(figures) != 3 {
		t.Errorf("there are %d figures", len(figures))
	}
	s.has(figures["Water level, in metres"].SVG, `viewBox="0 0 360 `, `class="now"`, "<title>")
	s.has(figures["Hauls"].SVG, "&lt;b&gt;1", "even: 25%", "simulated: 33.3%")
	s.has(fmt.Sprint(figures["Totals"].Data.Rows[2][:3]), "[simulated 2 5]")
	panel, err := s.moment.Record(t.Context(), 2, "hauls")
	s.has(fmt.Sprint(panel.Rows, err), "[[3] [2]] <nil>")
	s.has(s.Page(), "<h2>Pond</h2>", "Totals", "The water level was 1 metres.", "6 fish were too many.")
}

func TestRecordsAreShownAsTextUpToALimit(t *testing.T) {
	s := runPond(t, sim.Results{Figures: []sim.Figure{
		{Chart: sim.Records, Title: "Log", Most: 2, Query: `SELECT run, '<b>' || agent AS Who, fish AS "#Fish" FROM hauls ORDER BY rowid`},
		{Chart: sim.Records, Title: "Unwritten", Query: "SELECT run, x, y FROM absent"},
	}})
	s.has(fmt.Sprint(len(s.figures("pond")), s.figures("pond")["Log"].Table), "1 {[Who Fish] [[<b>0 0] [<b>1 1]] true")
	s.has(s.Page(), `<td>&lt;b&gt;1</td><td class="n">1</td>`, "Not shown: 4 more rows")
}

func TestADeclaredQueryCanOnlyRead(t *testing.T) {
	const write = "DELETE FROM hauls RETURNING run, agent, fish"
	s := runPond(t, sim.Results{
		Figures: []sim.Figure{
			{Chart: sim.Curves, Title: "Writing", Query: write},
			{Chart: sim.Curves, Title: "Second statement", Query: "SELECT 1, 2, 3; " + write},
			{Chart: sim.Curves, Title: "Too narrow", Query: "SELECT run FROM hauls"},
			{Chart: sim.Curves, Title: "Text as x", Query: "SELECT run, 'carp', fish FROM hauls"},
		},
		Panels:   []sim.Panel{{Title: "Writing", Table: "hauls", Query: "SELECT 1); DELETE FROM hauls; SELECT (1"}},
		Warnings: []sim.Warning{{Query: write}},
	})
	figures := s.figures("pond")
	for _, title := range []string{"Writing", "Second statement", "Too narrow", "Text as x"} {
		s.has(figures[title].Caption, "This could not be drawn")
	}
	if _, err := s.moment.Record(t.Context(), 0, "Writing"); !strings.Contains(fmt.Sprint(err), "the panel “Writing” could not be read") {
		t.Errorf("the panel gave %v", err)
	}
	s.has(s.Page(), "A check of the pond world could not be made", "This could not be drawn")
	s.Want("SELECT count(*) FROM hauls", "12")
}

func TestAnAgentsAttitudesAndAProbesSharesAreDrawn(t *testing.T) {
	s := firstRelease(t, "platforms")
	own, err := s.moment.AgentFigures(t.Context(), widths, 3)
	if err != nil || len(own) != 1 {
		t.Fatal(len(own), err)
	}
	last := own[0].Data.Rows[len(own[0].Data.Rows)-1]
	s.Want("SELECT printf('closure 2 %.4f', value) FROM attitudes WHERE run = 1 AND agent = 3 ORDER BY rowid DESC LIMIT 1",
		fmt.Sprintf("%s %v %.4f", last[:3]...))
	shares, err := s.moment.ProbeFigures(t.Context(), widths, []string{"belief"})
	if err != nil || len(shares) != 1 {
		t.Fatal(len(shares), err)
	}
	s.has(fmt.Sprint(shares[0].Title, shares[0].Metrics), "Will it close?: control[belief.likely belief.unlikely]")
}

func TestTheFirstReleasesMetricsKeepToTheirRanges(t *testing.T) {
	plan := firstRelease(t, "platforms").Analyse().Plan
	for name, want := range map[string]sim.Range{"twitter.attention_gini": sim.Between(0, 1), "twitter.reach": sim.AtLeast(0), "twitter.score": {}} {
		if got := plan.Metric(name).Range; !reflect.DeepEqual(got, want) {
			t.Errorf("%s has the range %+v", name, got)
		}
	}
}
