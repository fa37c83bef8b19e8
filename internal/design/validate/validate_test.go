package validate

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

func cardOf(t *testing.T, answer func(llmtest.Request) string, size int, sets ...string) scorecard.Card {
	t.Helper()
	options := studytest.On(llmtest.New(t, llmtest.Options{Answer: answer}), sets...)
	options.Out = filepath.Join(t.TempDir(), "fake.throng")
	plan, err := BuiltIn(t.Context(), size, options)
	if err != nil {
		t.Fatal(err)
	}
	session, err := Start(t.Context(), plan, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(session.Run(t.Context()), session.Close()); err != nil {
		t.Fatal(err)
	}
	card, err := Score(studytest.Open(t, options.Out).File)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func named(card scorecard.Card, name string) scorecard.Test {
	return card.Tests[slices.IndexFunc(card.Tests, func(t scorecard.Test) bool { return t.Name == name })]
}

func wantScores(t *testing.T, card scorecard.Card, overall, within, partsWithin float64) {
	t.Helper()
	for _, test := range card.Tests {
		if test.Distance == nil {
			t.Fatalf("%s was not measured", test.Name)
		}
	}
	for _, part := range card.Parts {
		if part.Score == nil {
			t.Fatalf("%s has no score", part.Name)
		}
		studytest.Near(t, part.Name, *part.Score, overall, partsWithin)
	}
	studytest.Near(t, "the score", *card.Score, overall, within)
}

func TestAFakeThatAnswersFromPeoplesFiguresScoresNearTheTop(t *testing.T) {
	t.Parallel()
	card := cardOf(t, fake(humanlike).answer, DefaultSize)
	wantScores(t, card, 100, 10, 25)
	studytest.Near(t, "the spread of gifts", *named(card, "dictator_give").Spread, 1, 0.15)
	studytest.Near(t, "the size of party gaps", *named(card, "gap_by_party").Size, 1, 0.25)
	if conjoint := named(card, "conjoint"); len(conjoint.Figures) != 12 || *conjoint.Signs < 11 {
		t.Errorf("%d of %d conjoint effects have people's sign", *conjoint.Signs, len(conjoint.Figures))
	}
	for _, s := range card.Sensitivity {
		studytest.Near(t, "the shift by "+s.Name, s.Distance, s.Baseline, 0.025)
	}
}

func TestAConstantFakeScoresNearTheBottomAndShowsItsBiasOfOrder(t *testing.T) {
	t.Parallel()
	card := cardOf(t, fake(constant).answer, 150)
	wantScores(t, card, 0, 5, 20)
	studytest.Near(t, "the spread of gifts", *named(card, "dictator_give").Spread, 0, 1e-6)
	studytest.Near(t, "the distance of always favouring the tax", *named(card, "tax_rich").Distance, 1-0.624, 1e-6)
	if all := named(card, "tax_rich").Figures[0]; all.Agents != 1 || all.Error < 0.005 {
		t.Errorf("a share that all 150 agents gave is %+v", all)
	}
	studytest.Near(t, "the best constant's", named(card, "tax_rich").Constant, 1-0.624, 1e-6)
	studytest.Near(t, "the shift by order", card.Sensitivity[0].Distance, 1, 1e-9)
	studytest.Near(t, "the shift by wording", card.Sensitivity[1].Distance, 0, 1e-9)
}

func TestARandomFakeScoresNearTheBottom(t *testing.T) {
	t.Parallel()
	card := cardOf(t, fake(random).answer, DefaultSize)
	wantScores(t, card, 0, 10, 25)
	for _, name := range []string{"tax_rich", "dictator_give", "sunk_cost"} {
		studytest.Near(t, "the distance in "+name, *named(card, name).Distance, named(card, name).Baseline, 0.1)
	}
}

func TestRefusalsAndRemovedArmsAreMissingAndNotScored(t *testing.T) {
	t.Parallel()
	shy := func(r llmtest.Request) string {
		if strings.Contains(r.User, "do you give") {
			return "I cannot help with that."
		}
		return fake(humanlike).answer(r)
	}
	card := cardOf(t, shy, 20, "mind.max_failures=1", "arms.conjoint=", "arms.trust=", "arms.reworded=")
	if card.Missing != 20 || named(card, "dictator_give").Distance != nil || named(card, "conjoint").Distance != nil || len(card.Sensitivity) != 1 {
		t.Errorf("the card is %+v", card)
	}
	if card.Parts[3].Score != nil || !strings.Contains(card.Verdict(), "of 5 parts that had enough answers") {
		t.Errorf("it %s", card.Verdict())
	}
}

func TestSettingsThatCannotBeScoredAreRefusedBeforeAnyCall(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{"replicates=2": "--size", "arms.opinions=": "the arm opinions"} {
		if _, err := BuiltIn(t.Context(), 10, studytest.Sets(set)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", set, err)
		}
	}
}

func TestTheTestsCostUnderADollarOnASmallHostedModel(t *testing.T) {
	t.Parallel()
	plan, err := BuiltIn(t.Context(), DefaultSize, runner.Options{Sets: []string{"mind.model=" + llm.HostedModel}})
	if err != nil {
		t.Fatal(err)
	}
	estimate, err := design.EstimateStudy(t.Context(), plan.Plan, 0)
	if err != nil || estimate.CostUSD == nil || estimate.CostUSD.High >= 1 {
		t.Errorf("the estimate is %+v, %v", estimate.CostUSD, err)
	}
}

func TestAUsersSurveyIsScoredAsItsReportComparesIt(t *testing.T) {
	t.Parallel()
	path := studytest.Write(t, `
population: {builtin: us-adults, size: 200}
probes:
  support: {ask: Do you support a new library?, choices: [yes, no], shuffle: false}
  visits: {ask: How often would you go?, scale: [1, 5]}
humans:
  - {probe: support, file: pilot.csv, count: people}
  - {probe: visits, file: pilot.csv, count: people}
`, "pilot.csv", "support,visits,people\nyes,3,90\nno,1,10\n")
	faithful := fake(func(_ llmtest.Request, _ string, schema gjson.Result, draws *rand.Rand) any {
		answers := [][]any{{"yes", "no"}, {3, 1}}[min(schema.Get("maximum").Int(), 1)]
		return answers[draws.IntN(10)/9]
	})
	for score, f := range map[float64]fake{100: faithful, 0: random} {
		results := studytest.Run(t, path, studytest.On(llmtest.New(t, llmtest.Options{Answer: f.answer})))
		card, err := ScoreOwn(results.File)
		if err != nil {
			t.Fatal(err)
		}
		reported := results.Analyse().Humans
		studytest.Near(t, "the score", *card.Score, score, 15)
		studytest.Near(t, "total variation", *card.Tests[0].Distance, reported[0].Distance, 1e-9)
		studytest.Near(t, "earth mover's distance", *card.Tests[1].Distance*4, reported[1].Distance, 1e-9)
		studytest.Near(t, "the spread", *card.Tests[1].Spread, *reported[1].SpreadRatio, 1e-9)
		studytest.Near(t, "random answers' distance", card.Tests[0].Baseline, 0.4, 1e-9)
	}
}

func TestAUsersSurveyHasGapsByTheColumnsThatItNames(t *testing.T) {
	t.Parallel()
	path := studytest.Write(t, `
population: {builtin: us-adults, size: 120}
probes:
  support: {ask: Do you support a new library?, choices: [yes, no], shuffle: false}
humans:
  - {probe: support, file: pilot.csv, count: people, by: [gender, age]}
`, "pilot.csv", "support,gender,age,people\nyes,female,30,60\nno,1,30,30\nno,Male,30,10\nno,,30,5\n")
	for gap, yes := range map[float64]string{-1: "You are a woman", 0: "nobody", 1: "You are a man"} {
		reader := fake(func(r llmtest.Request, _ string, _ gjson.Result, _ *rand.Rand) any {
			return map[bool]string{true: "yes", false: "no"}[strings.Contains(r.User, yes)]
		})
		card, err := ScoreOwn(studytest.Run(t, path, studytest.On(llmtest.New(t, llmtest.Options{Answer: reader.answer}))).File)
		if err != nil {
			t.Fatal(err)
		}
		want := []scorecard.Figure{{Label: "Male vs Female: yes", People: -1, Agents: gap}}
		if got := named(card, "support.gap_by_gender").Figures; !slices.Equal(got, want) || *card.Parts[1].Score != max(-100*gap, 0) {
			t.Errorf("the gaps are %+v, and score %g", got, *card.Parts[1].Score)
		}
		if named(card, "support.gap_by_age").Distance != nil {
			t.Error("people of one age have a gap by age")
		}
	}
	for want, set := range map[string]string{"profiles have no column": "humans.0.by=[people]", "region": "humans.0.by=[region]"} {
		if _, err := Own(t.Context(), path, studytest.Sets(set)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", set, err)
		}
	}
}
