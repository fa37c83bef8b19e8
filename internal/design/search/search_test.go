package search_test

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design/search"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

// find searches a study, into a file beside it.
func find(t *testing.T, study string, options runner.Options, runs int, drive runner.Driver) (*search.Result, error) {
	options.Out, options.Provisional = filepath.Join(filepath.Dir(study), "search.throng"), runner.Search
	plan, err := runner.Load(t.Context(), study, options)
	if err != nil {
		t.Fatal(err)
	}
	if drive == nil {
		drive = func(s *runner.Session) error { return s.Run(t.Context()) }
	}
	return search.Run(t.Context(), plan, search.Options{Runs: runs, Drive: drive})
}

func mustFind(t *testing.T, study string, options runner.Options, runs int) *search.Result {
	t.Helper()
	r, err := find(t, study, options, runs, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var leaflets = studytest.Wordings(25, 50, 45, 30, 48, 62, 41, 50, 44)

func rater(t *testing.T) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Answer: studytest.Rater})
}

func TestTheBestArmWinsWithinTheBudgetAndIsMeasuredOnFreshSeeds(t *testing.T) {
	server := rater(t)
	r := mustFind(t, studytest.Write(t, leaflets), studytest.On(server, "mind.budget.calls=400"), 0)
	if r.Winner != "w4" || *r.Effect.Low > 12 || *r.Effect.High < 12 || r.Effect.Baseline != "w0" || r.Ranking[6].Arm != "w2" {
		t.Errorf("%s won with %s, in %+v", r.Winner, r.Effect.Signed(), r.Ranking)
	}
	if r.Calls != server.Requests() || r.Calls > 400 || r.Calls < 360 {
		t.Errorf("%d calls are counted, and %d were made, of 400", r.Calls, server.Requests())
	}
	next := uint64(1)
	for i, round := range r.Rounds {
		if round.Seed != next || len(round.Arms) != []int{7, 4, 2, 2}[i] {
			t.Errorf("round %d is %+v", i, round)
		}
		next += uint64(round.Seeds)
	}
	if last := studytest.Open(t, r.File).Analyse(); last.Plan.Seeds[0] != r.Rounds[3].Seed || len(last.Effects) != 1 || last.Effects[0].Estimate != r.Effect.Estimate {
		t.Errorf("the file holds %+v", last.Effects)
	}
}

func TestTheLevelsOfAFactorCompeteAsArmsWould(t *testing.T) {
	sweep := regexp.MustCompile(`(?m)^(  w\d): \{probes.appeal.ask: (.*)\}$`).ReplaceAllString(leaflets, "  $1: $2")
	sweep = strings.Replace(sweep, "arms:", "factors:\n  probes.appeal.ask:", 1)
	server := rater(t)
	arms, levels := mustFind(t, studytest.Write(t, leaflets), studytest.On(server), 12), mustFind(t, studytest.Write(t, sweep), studytest.On(server), 12)
	if levels.Winner != "probes.appeal.ask = w4" || levels.Baseline != "probes.appeal.ask = w0" || levels.Effect.Signed() != arms.Effect.Signed() {
		t.Errorf("%s beat %s by %s, and as arms by %s", levels.Winner, levels.Baseline, levels.Effect.Signed(), arms.Effect.Signed())
	}
	stored, err := runner.Reload(t.Context(), studytest.Open(t, levels.File).File, runner.Options{})
	if err != nil || len(stored.Conditions) != 2 || stored.Conditions[1].Arm != levels.Winner {
		t.Errorf("the file's study is not that of the last round: %v", err)
	}
}

func TestArmsAndLevelsCompeteInEveryCombination(t *testing.T) {
	const late = "arms={usual: {}, told: {from_step: 3, worlds.epidemic.publish: true}, placebo: {placebo: true}}"
	r := mustFind(t, studytest.Write(t, outbreak), studytest.Sets("arms=", late, "factors.worlds.epidemic.r0=[4, 0.3]"), 24)
	if !strings.HasSuffix(r.Winner, ", worlds.epidemic.r0 = 0.3") || len(r.Ranking) != 3 || r.Effect.Estimate >= 0 {
		t.Errorf("%+v", r)
	}
}

func TestABudgetInDollarsIsMostlySpent(t *testing.T) {
	r := mustFind(t, studytest.Write(t, leaflets), studytest.On(rater(t), "mind.price={input: 1, output: 0}", "mind.budget.usd=0.05"), 0)
	if *r.CostUSD > 0.05 || *r.CostUSD < 0.045 {
		t.Errorf("it cost %g of 0.05", *r.CostUSD)
	}
}

func TestAPausedSearchEndsAsAnUnbrokenOneAndPaysNoCallTwice(t *testing.T) {
	whole := mustFind(t, studytest.Write(t, leaflets), studytest.On(rater(t)), 12)
	server, study, rounds := rater(t), studytest.Write(t, leaflets), 0
	for pauseAt := 1; pauseAt <= 4; pauseAt++ {
		_, err := find(t, study, studytest.On(server), 12, func(s *runner.Session) error {
			if rounds++; rounds%2 == 0 {
				return s.Run(t.Context())
			}
			_, err := s.Step(t.Context()) // one arm of a new round
			return cmp.Or(err, context.Canceled)
		})
		if !runner.IsPause(err) {
			t.Fatalf("round %d: %v", pauseAt, err)
		}
	}
	for range 2 { // the second finds it finished
		if r := mustFind(t, study, studytest.On(server), 12); !reflect.DeepEqual(r.Rounds, whole.Rounds) || server.Requests() != whole.Calls {
			t.Errorf("%d calls gave %+v, want %d and %+v", server.Requests(), r.Rounds, whole.Calls, whole.Rounds)
		}
	}
	if _, err := find(t, study, studytest.On(server, "arms.w3="), 12, nil); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Errorf("a search of other arms in the same file gave %v", err)
	}
}

const outbreak = `
population: {builtin: us-adults, size: 150}
network: {generate: small-world, k: 6}
step_length: 1d
steps: 25
worlds: {epidemic: {r0: 4}}
arms: {usual: {}, a: {worlds.epidemic.r0: 5}, b: {worlds.epidemic.r0: 0.3}, c: {worlds.epidemic.r0: 3}, placebo: {placebo: true}}
outcomes: [{metric: epidemic.attack_rate, better: lower}]
`

func TestWhereAgentsInteractArmsGetWholeRunsAndLowerCanBeBetter(t *testing.T) {
	r, runs := mustFind(t, studytest.Write(t, outbreak), runner.Options{}, 40), 0
	for _, round := range r.Rounds {
		if runs += len(round.Arms) * round.Seeds; round.Agents != 150 {
			t.Errorf("a round has %d agents", round.Agents)
		}
	}
	if r.Winner != "b" || len(r.Ranking) != 3 || r.Effect.Estimate >= 0 || r.Effect.Unit != "run" || runs > 40 || runs < 38 {
		t.Errorf("%+v in %d runs", r, runs)
	}
}

func TestWhatCannotBeSearchedIsRefusedBeforeAnyCall(t *testing.T) {
	server := rater(t)
	for want, set := range map[string]string{
		"better: higher":    "outcomes=[appeal.mean]",
		"at least two arms": "arms=",
		"raise it":          "mind.budget.calls=10",
		"give --runs":       "population.size=1",
	} {
		if _, err := find(t, studytest.Write(t, leaflets), studytest.On(server, set), 0, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", set, err, want)
		}
	}
	learning := studytest.On(server, "mind.learn=true", "mind.budget.calls=400")
	if _, err := find(t, studytest.Write(t, leaflets), learning, 0, nil); err == nil || !strings.Contains(err.Error(), "mind.learn=false") {
		t.Errorf("a study that learns gave %v", err)
	}
	if server.Requests() > 0 {
		t.Errorf("%d calls were made", server.Requests())
	}
}
