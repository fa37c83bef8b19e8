package people

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/sim"
)

var update = flag.Bool("update", false, "compute us-adults.json again from the survey")

// structure lists each column of us-adults, and then its parents.
var structure = []string{
	"age", "gender age", "race_ethnicity age", "region race_ethnicity", "educ_5cat age race_ethnicity",
	"marital age gender", "work_status age gender educ_5cat", "hh_income educ_5cat marital",
	"social_class hh_income educ_5cat", "rural_urban race_ethnicity educ_5cat", "religion_group race_ethnicity age",
	"partyid7 race_ethnicity religion_group rural_urban", "libcon7 partyid7 age",
	"trust_people age educ_5cat social_class", "trust_media partyid7 age", "trust_experts partyid7 educ_5cat",
	"facebook_use age gender", "twitter_use age educ_5cat", "reddit_use age gender",
	"tax_rich partyid7 libcon7", "univ_basic_income partyid7 age", "immig_levels libcon7 educ_5cat",
	"climate_import partyid7 libcon7", "vaccines_autism trust_experts educ_5cat",
}

func anes(tb testing.TB, weight string) Config {
	return Config{File: shareddata.Path(tb, "surveys/anes2020.csv"), Codebook: shareddata.Path(tb, "surveys/anes2020_codebook.csv"), Weight: weight}
}

// fit counts each table over the respondents who answered its questions. A blank
// for a platform's use is kept as a value, since non-users were not asked.
func fit(survey *Pool) frequencyNetwork {
	f := frequencyNetwork{Credit: "Weighted frequencies from the American National Election Studies 2020 Time Series Study (electionstudies.org), as packaged by Barry Edwards in RCPA3 (CC0)."}
	answers := make([][]int, survey.rows)
	for _, line := range structure {
		names := strings.Fields(line)
		n, c := node{Column: names[0], Given: names[1:]}, survey.find(names[0])
		for _, l := range c.Labels {
			n.Values, n.Labels = append(n.Values, &l.Code), append(n.Labels, tidy(l.Text))
		}
		for age := 18.0; n.Column == "age" && age <= 80; age++ {
			n.Values = append(n.Values, new(age))
		}
		if strings.HasSuffix(n.Column, "_use") {
			n.Values = append(n.Values, nil)
		}
		for row, cell := range c.all() {
			answers[row] = append(answers[row], slices.IndexFunc(n.Values, func(v *float64) bool { return v == nil && cell == nil || v != nil && cell == *v }))
		}
		f.Nodes = append(f.Nodes, n)
		f.Nodes[len(f.Nodes)-1].Shares = f.count(answers, survey.weights)
	}
	return f
}

// count makes the last node's table. Each row is shrunk toward the overall
// shares, so that a rare combination does not repeat one respondent.
func (f frequencyNetwork) count(answers [][]int, weights []float64) [][]float64 {
	const prior = 5 // respondents
	last := len(f.Nodes) - 1
	n, rows := f.Nodes[last], 1
	parents := f.parents(n)
	for _, parent := range parents {
		_, states := f.Nodes[parent].state(0)
		rows *= states
	}
	overall, counts := make([]float64, len(n.Values)), make([][]float64, rows)
	for i := range counts {
		counts[i] = make([]float64, len(n.Values))
	}
	for i, own := range answers {
		if own[last] >= 0 && !slices.ContainsFunc(parents, func(parent int) bool { return own[parent] < 0 }) {
			counts[f.row(parents, own)][own[last]] += weights[i]
			overall[own[last]] += weights[i]
		}
	}
	for _, row := range counts {
		total := sum(row) + prior
		for i := range row {
			row[i] = math.Round(10_000 * (row[i] + prior*overall[i]/sum(overall)) / total)
		}
	}
	return counts
}

func TestBuiltinTablesMatchTheSurvey(t *testing.T) {
	survey := &Pool{}
	if err := survey.loadFile(anes(t, "wt_post"), inMemory(os.ReadFile)); err != nil {
		t.Fatal(err)
	}
	want, err := json.Marshal(fit(survey))
	if err != nil {
		t.Fatal(err)
	}
	want = regexp.MustCompile(`\{"Column"|"(Labels|Given|Shares)"|\[\d+(,\d+)*\]+[,}]`).ReplaceAll(want, []byte("\n$0"))
	want = append(bytes.ReplaceAll(want, []byte("\"Values\":\n"), []byte(`"Values":`)), '\n')
	if *update {
		if err := os.WriteFile("us-adults.json", want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !bytes.Equal(usAdultsJSON, want) {
		t.Error("us-adults.json differs from the survey; run go generate ./internal/agent/people")
	}
}

func TestBuiltinResemblesTheSurvey(t *testing.T) {
	survey := load(t, anes(t, "wt_post"), nil)
	drawn := load(t, Config{Builtin: "us-adults", Size: new(50_000)}, nil)
	achieved := map[string]float64{}
	for _, row := range drawn.Balance() {
		achieved[row.Column+row.Level] = row.Achieved
	}
	for _, row := range survey.Balance() {
		if got := achieved[row.Column+tidy(row.Level)]; !(math.Abs(got-row.Target) <= 0.025) {
			t.Errorf("%s %q has share %.3f, and %.3f in the survey", row.Column, row.Level, got, row.Target)
		}
	}
	for _, pair := range [][2]string{
		{"partyid7", "libcon7"}, {"partyid7", "trust_media"}, {"educ_5cat", "hh_income"},
		{"hh_income", "social_class"}, {"age", "marital"}, {"age", "partyid7"}, {"libcon7", "climate_import"},
		{"social_class", "trust_people"},
	} {
		got, want := correlation(drawn, pair), correlation(survey, pair)
		t.Logf("%v: %.2f, survey %.2f", pair, got, want)
		if !(math.Abs(got-want) <= 0.08) {
			t.Errorf("%v correlate by %.2f, and %.2f in the survey", pair, got, want)
		}
	}
}

func correlation(p *Population, columns [2]string) float64 {
	var xs, ys, weights []float64
	first, second := p.find(columns[0]), p.find(columns[1])
	for a := range sim.Agent(p.Len()) {
		x, hasX := first.at(p.Profile(a)).(float64)
		y, hasY := second.at(p.Profile(a)).(float64)
		if hasX && hasY {
			xs, ys, weights = append(xs, x), append(ys, y), append(weights, p.Weight(a))
		}
	}
	return stat.Correlation(xs, ys, weights)
}

func TestBuiltinNeedsNoFiles(t *testing.T) {
	p := load(t, Config{Builtin: "us-adults", Filter: `work_status == "Retired"`}, nil)
	if p.Len() != defaultSize || p.Profiles() < 1000 || len(p.Notes()) > 0 {
		t.Fatalf("%d agents, %d profiles, notes %q", p.Len(), p.Profiles(), p.Notes())
	}
	for a := range sim.Agent(p.Len()) {
		if persona := p.Persona(a); !strings.Contains(persona, " and retired. ") || len(persona) > 700 {
			t.Fatal(persona)
		}
	}
	for name, words := range anesWords {
		if len(words) != len(p.find(name).Labels) {
			t.Errorf("%s has %d phrases for %d labels", name, len(words), len(p.find(name).Labels))
		}
	}
}

func BenchmarkLoadBuiltin(b *testing.B) {
	for b.Loop() {
		load(b, Config{Builtin: "us-adults"}, nil)
	}
}
