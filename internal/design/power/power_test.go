package power_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design/power"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/test/studytest"
)

func effectOf(size float64) power.Goal {
	return power.Goal{Effects: map[string]float64{"": size}, Power: 0.8}
}

// advise makes a pilot beside a study, and a second one if it is given a number of agents.
func advise(t *testing.T, study string, options runner.Options, units int, goal power.Goal, agents ...int) (power.Advice, error) {
	options.Out, options.Provisional = filepath.Join(filepath.Dir(study), "study.throng"), runner.Pilot
	plan, err := runner.Load(t.Context(), study, options)
	if err != nil {
		t.Fatal(err)
	}
	drive := func(s *runner.Session) error { return s.Run(t.Context()) }
	pilot, err := power.Run(t.Context(), plan, units, drive)
	if err == nil && agents != nil {
		err = pilot.TryAgents(t.Context(), plan, agents[0], drive)
	}
	if err != nil {
		return power.Advice{}, err
	}
	return pilot.Advise(goal)
}

func mustAdvise(t *testing.T, study string, options runner.Options, units int, goal power.Goal) power.Advice {
	t.Helper()
	a, err := advise(t, study, options, units, goal)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestASurveyIsSizedPricedAndThenReusesItsPilot(t *testing.T) {
	server, study := llmtest.New(t, llmtest.Options{Answer: studytest.Rater}), studytest.Write(t, studytest.Wordings(1000, 50, 53))
	const price = "mind.price={input: 1, output: 1}"
	a := mustAdvise(t, study, studytest.On(server, price), 100, effectOf(3))
	// Two independent answers of SD 10 differ by SD 14.1, so 3 points need 176 respondents.
	if n := a.Needed; n.Seeds != 1 || n.Agents < 125 || n.Agents > 240 || n.Calls != 2*n.Agents || *a.Effects[0].Power < 0.99 || a.Pilot.Calls != 200 {
		t.Fatalf("needed %+v, with a pilot of %+v", *n, a.Pilot)
	}
	options := studytest.On(server, append(a.Needed.Sets, price)...)
	options.Out = a.File
	results := studytest.Run(t, study, options)
	if calls := server.Requests(); calls > a.Needed.Calls+2 {
		t.Errorf("the pilot and the study took %d calls, but the study alone takes %d", calls, a.Needed.Calls)
	}
	if cost := results.Number("SELECT sum(cost_usd) FROM calls"); cost < 0.95**a.Needed.CostUSD || cost > 1.05**a.Needed.CostUSD {
		t.Errorf("the study cost %g, and was priced at %g", cost, *a.Needed.CostUSD)
	}
	fresh := studytest.Run(t, study, studytest.On(server, append(a.Needed.Sets, price)...))
	if results.Hashes() != fresh.Hashes() || results.Analyse().Effects[0].N != a.Needed.Agents {
		t.Error("the study differs from one that had no pilot")
	}
	if _, err := advise(t, study, studytest.On(server, price), 0, effectOf(3)); err == nil || !strings.Contains(err.Error(), "name that file") {
		t.Errorf("a pilot over a study's results gave %v", err)
	}
	pilot, err := power.Read(t.Context(), results.File, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if later, _ := pilot.Advise(effectOf(1)); later.Pilot.Calls != a.Needed.Calls || later.Needed.Agents != a.Needed.Agents || later.Needed.Seeds < 7 || later.Needed.Seeds > 12 {
		t.Errorf("from the results, a third of the effect needs %+v, with a pilot of %+v", *later.Needed, later.Pilot)
	}
}

func TestAPilotPausesAtTheBudgetAndGoesOn(t *testing.T) {
	server, study := llmtest.New(t, llmtest.Options{Answer: studytest.Rater}), studytest.Write(t, studytest.Wordings(40, 50, 53))
	if _, err := advise(t, study, studytest.On(server, "mind.budget.calls=30"), 0, effectOf(3)); !runner.IsPause(err) || server.Requests() > 30 {
		t.Fatalf("%d calls, and %v", server.Requests(), err)
	}
	a := mustAdvise(t, study, studytest.On(server, "mind.budget.calls=90"), 0, effectOf(3))
	if server.Requests() > 82 || !strings.Contains(strings.Join(a.Notes, " "), "mind.budget") {
		t.Errorf("%d calls, with notes %q", server.Requests(), a.Notes)
	}
}

const outbreak = `
population: {builtin: us-adults, size: 100}
network: {generate: small-world, k: 6}
step_length: 1d
steps: 15
worlds: {epidemic: {r0: 3}}
arms: {usual: {}, mild: {worlds.epidemic.r0: 2}, placebo: {placebo: true}}
outcomes: [epidemic.attack_rate]
`

func TestWhereAgentsInteractItAsksForSeedsAndMoreForMoreTests(t *testing.T) {
	study := studytest.Write(t, outbreak)
	one := mustAdvise(t, study, runner.Options{}, 0, effectOf(0.02))
	if len(one.Effects) != 1 || one.Effects[0].Alpha != 0.05 || one.Pilot.Seeds != 8 || one.Needed.Agents != 100 || *one.Effects[0].Power != 0 {
		t.Fatalf("%+v", one)
	}
	four := mustAdvise(t, study, studytest.Sets("outcomes+=[epidemic.infectious]", "arms.harsh={worlds.epidemic.r0: 4}"), 0,
		power.Goal{Effects: map[string]float64{"epidemic.attack_rate": 0.02}, Power: 0.8})
	if len(four.Effects) != 2 || four.Effects[0].Alpha != 0.0125 || four.Effects[0].Needed.Seeds <= one.Needed.Seeds {
		t.Errorf("one test needs %+v, and one of four %+v", *one.Needed, four.Effects)
	}
}

func TestMoreAgentsDoNotHelpWhenThePeopleAreFew(t *testing.T) {
	people := "age\n"
	for i := range 400 {
		people += fmt.Sprintln(18 + i%70)
	}
	server := llmtest.New(t, llmtest.Options{Answer: studytest.Rater})
	study := studytest.Write(t, strings.Replace(studytest.Wordings(1, 50, 53), "builtin: us-adults, size: 1", "file: people.csv", 1), "people.csv", people)
	for effect, want := range map[float64]string{1: "More agents will not help", 2.7: "replicates=1", 6: "population.size="} {
		a := mustAdvise(t, study, studytest.On(server), 0, effectOf(effect))
		got := a.Effects[0].Obstacle
		if a.Needed != nil {
			got = a.Needed.Sets[len(a.Needed.Sets)-1]
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("an effect of %g gets %q, want %q", effect, got, want)
		}
	}
}

func TestWhatCannotBePlannedIsExplained(t *testing.T) {
	for want, given := range map[string]struct {
		sets []string
		goal power.Goal
	}{
		"compares nothing":     {[]string{"arms="}, effectOf(0.1)},
		"epidemic.attack_rate": {nil, power.Goal{Effects: map[string]float64{"epidemic.atack_rate": 1}, Power: 0.8}},
		"other than 0":         {nil, effectOf(0)},
		"from 0.5 to 0.99":     {nil, power.Goal{Power: 80}},
	} {
		if _, err := advise(t, studytest.Write(t, outbreak), studytest.Sets(given.sets...), 2, given.goal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	same := mustAdvise(t, studytest.Write(t, outbreak), studytest.Sets("arms.mild.worlds.epidemic.r0=3"), 2, effectOf(0.1))
	if same.Needed != nil || !strings.Contains(same.Effects[0].Obstacle, "never varied") {
		t.Errorf("identical arms get %+v", same.Effects)
	}
}

func TestUnequalWeightsLowerThePowerOfAskingEveryone(t *testing.T) {
	people := "age,wt\n"
	for i := range 2000 {
		people += fmt.Sprintf("%d,%d\n", 18+i%70, 1+19*(i%10/9))
	}
	study := studytest.Write(t, `
population: {file: people.csv, weight: wt}
treatments: {frame: {levels: [plain, loss]}}
probes: {view: {ask: Agree?, choices: [yes, no]}}
outcomes: [{metric: view.yes, by: frame}]`, "people.csv", people)
	foreseen := *mustAdvise(t, study, runner.Options{}, 0, effectOf(0.1)).Effects[0].Detectable
	whole := studytest.Run(t, study, runner.Options{}).Analyse().Effects[0]
	if actual := 2.8 * (*whole.High - whole.Estimate) / 1.96; foreseen < 0.85*actual || foreseen > 1.2*actual {
		t.Errorf("the pilot says that everyone would detect %.3f, and they detect %.3f", foreseen, actual)
	}
}

func TestASecondPilotMeasuresWhatMoreAgentsGive(t *testing.T) {
	// With a tenth of everyone infected at the start, a run is the sum of many small outbreaks, so its variance falls as it grows.
	study := studytest.Write(t, outbreak+"timeline: [{step: 0, agents: random() < 0.1, do: infect}]")
	a, err := advise(t, study, studytest.Sets("arms.placebo=", "steps=8"), 12, effectOf(0.01), 1600)
	if err != nil {
		t.Fatal(err)
	}
	if o := a.Other; o.Pilot.Seeds != 12 || o.Needed.Agents != 1600 || o.Needed.Seeds > a.Needed.Seeds/4 || o.Needed.Sets[1] != "population.size=1600" {
		t.Errorf("it needs %+v, or %+v", *a.Needed, *o.Needed)
	}
}

func TestUnderAModelASecondPilotIsAskedForAndSharesTheBudget(t *testing.T) {
	study := studytest.Write(t, `
population: {builtin: us-adults, size: 4}
worlds: {twitter: {activation: 1, rounds: 1, actions: [like_post]}}
arms: {usual: {}, rare: {worlds.twitter.activation: 0.5}}
outcomes: [twitter.visits]`)
	server := llmtest.New(t, llmtest.Options{})
	a, err := advise(t, study, studytest.On(server), 3, effectOf(1), 0)
	if err != nil || a.Other != nil || !strings.Contains(strings.Join(a.Notes, " "), "--agents 8") {
		t.Fatalf("%+v, and %v", a, err)
	}
	budget := server.Requests() + 6
	if _, err := advise(t, study, studytest.On(server, fmt.Sprint("mind.budget.calls=", budget)), 3, effectOf(1), 8); !runner.IsPause(err) || server.Requests() > budget {
		t.Errorf("%d calls of %d, and %v", server.Requests(), budget, err)
	}
	learning := studytest.On(server, "mind.learn=true", "mind.budget.calls=400")
	if _, err := advise(t, study, learning, 3, effectOf(1)); err == nil || !strings.Contains(err.Error(), "mind.learn=false") {
		t.Errorf("a study that learns gave %v", err)
	}
}
