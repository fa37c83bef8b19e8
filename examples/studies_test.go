package examples_test

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/test/studytest"
)

// These tests follow the tutorial's three studies, in small.

// uncommented writes out an example with the lines that match taken out of their comments.
func uncommented(t *testing.T, example, lines string) string {
	source, err := engine.Example(example)
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`(?m)# (`+lines+`)`).ReplaceAllString(string(source.Text), "$1")
	return studytest.Write(t, strings.NewReplacer("openai/", "compatible/", "anthropic/", "compatible/").Replace(text))
}

func shows(t *testing.T, r studytest.Results, parts ...string) {
	t.Helper()
	page := r.Page()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the report lacks %q", part)
		}
	}
}

func TestFeedsCrossesItsArmsWithTwoModelsAndThreeWordings(t *testing.T) {
	t.Parallel()
	options := studytest.Sets("replicates=2", "population.size=10", "steps=12", "network.within=1", "network.between=0.3")
	options.BaseURLs = []string{llmtest.New(t, llmtest.Options{}).URL}
	r := studytest.Run(t, uncommented(t, "feeds", "factors:|  "), options)
	r.Want("SELECT count(DISTINCT factors), count(DISTINCT arm), count(DISTINCT mind) FROM runs", "6|4|2")
	r.Want("SELECT count(DISTINCT model), max(request LIKE '%between errands%') FROM calls", "2|1")
	shows(t, r, "Effects on the share of follows across camps", "Effects on the mean answer to warmth", "hurried", "Balance table")
}

func TestFeedsCountsTiesAcrossParties(t *testing.T) {
	r, _ := run(t, "feeds", "replicates=1", "population.size=150", "steps=2", "arms=", "probes.warmth.steps=", "network.between=0.03",
		"worlds.twitter.camps=agent % 3")
	want := r.Number("SELECT avg(follower % 3 != followee % 3) FROM follows WHERE follower % 3 AND followee % 3")
	if got := r.Number("SELECT value FROM metrics WHERE name = 'twitter.cross_ties'"); !(math.Abs(got-want) <= 1e-9) || want == 0 {
		t.Errorf("cross_ties is %g, and the follows give %g", got, want)
	}
}

func TestHerdingFollowsEachTreatmentBesideTheHumanRatio(t *testing.T) {
	r, l := run(t, "herding", "replicates=2", "population.size=200", "steps=6", "timeline.0.with.rows=50")
	r.Want("SELECT DISTINCT count(DISTINCT content) FROM posts GROUP BY run", "300")
	if len(l.PostTrajectories) != 8 {
		t.Fatalf("two outcomes in four arms gave %d sets of trajectories", len(l.PostTrajectories))
	}
	for _, p := range l.PostTrajectories {
		for i, course := range p.Courses {
			if got, want := course.Values[5], l.of(p.Metric, l.Plan.Cells[p.Cell].Arm+" "+p.Levels[i]); !(math.Abs(got.Estimate-want) <= 1e-9) || got.Low == nil {
				t.Errorf("%s of %s ends at %+v, and its outcome is %g", p.Metric, p.Levels[i], got, want)
			}
		}
	}
	early := r.Number(`SELECT avg(mean) FROM (SELECT avg(score) AS mean FROM (SELECT run, score, max(s.step) FROM post_stats s JOIN posts USING (run, post)
		JOIN runs USING (run) WHERE arm = 'shown' AND treatment = 'up' AND s.step <= 2 GROUP BY run, post) GROUP BY run)`)
	if got := l.PostTrajectories[0].Courses[1].Values[2].Estimate; !(math.Abs(got-early) <= 1e-9) {
		t.Errorf("the up-voted posts' score at step 2 is %g, and their rows give %g", got, early)
	}
	for _, level := range l.Levels {
		if beside := level.Metric == "reddit.score" && level.Group == "up"; beside != (level.Reference != nil) ||
			beside && !(math.Abs(level.Reference.Value-1.25*l.of(level.Metric, level.Arm+" control")) <= 1e-9) {
			t.Errorf("%s in %s has the reference %+v", level.Outcome, level.Arm, level.Reference)
		}
	}
	for _, e := range l.Effects {
		if e.Within == "placebo" {
			t.Errorf("%s is tested again inside the placebo", e.Outcome)
		}
	}
	shows(t, r, ">up, people<", ">hidden vs shown<")
	if _, err := studytest.Try(t, "herding", studytest.Sets("outcomes.0.reference.ratio_of=control")); err == nil || !strings.Contains(err.Error(), "other than the control") {
		t.Errorf("a ratio of the control to itself gave %v", err)
	}
}

func TestHerdingTakesRulesAsABaselineForAModel(t *testing.T) {
	t.Parallel()
	r := studytest.Run(t, uncommented(t, "herding", "rules:"), studytest.On(llmtest.New(t, llmtest.Options{}), "replicates=1", "population.size=20", "steps=3"))
	r.Want("SELECT arm FROM runs WHERE mind = 'rules'", "rules")
}

func TestLeafletFindsOnlyTheWordingThatWorks(t *testing.T) {
	t.Parallel()
	model := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
		if !strings.Contains(r.User, "Will you get") {
			return llmtest.Valid(r)
		}
		return `{"intent": "` + map[bool]string{true: "yes", false: "no"}[strings.Contains(r.User, "babies")] + `", "why": "For the babies"}`
	}})
	r := studytest.Run(t, "leaflet", studytest.On(model, "population.size=20"))
	results, verdicts := r.Analyse(), map[string]string{}
	for _, e := range results.Effects {
		verdicts[e.Outcome+" "+e.Arm] = e.Verdict
	}
	if verdicts["intent.yes others"] != analysis.Higher || verdicts["intent.yes self"] != analysis.Undetectable || verdicts["forecast.mean self"] != analysis.NoInterval {
		t.Errorf("the verdicts are %v", verdicts)
	}
	if len(results.Humans) != 1 || results.Humans[0].Arm != "control" || results.Humans[0].People != 40 {
		t.Errorf("the pilot's comparisons are %+v", results.Humans)
	}
	shows(t, r, "No detectable difference in the share who answer “yes”", "For the babies", "invented")
	if _, err := studytest.Try(t, "leaflet", studytest.Sets("humans.0.arm=contrl")); err == nil || !strings.Contains(err.Error(), `no arm "contrl"`) {
		t.Errorf("an unknown arm gave %v", err)
	}
}

func TestCorrectionComesWhenEachArmSays(t *testing.T) {
	r, _ := run(t, "correction", "replicates=1", "population.size=200")
	r.Want("SELECT arm, step, count(*) FROM posts JOIN runs USING (run) WHERE content LIKE 'We have checked%' AND source = 'timeline' GROUP BY run",
		"control|12|3; self|12|3; others|12|3; late|20|3")
	r.Want("SELECT DISTINCT step, count(*) FROM posts WHERE content LIKE '%expired batch%' AND source = 'timeline' GROUP BY run", "4|4")
}
