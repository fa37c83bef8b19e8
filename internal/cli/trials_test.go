package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design/power"
	"github.com/throng/throng/internal/design/search"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/test/studytest"
)

func decoded[T any](u *user, p *process) (value T) {
	u.Helper()
	if err := json.Unmarshal(p.out.Bytes(), &value); err != nil {
		u.Fatalf("%v: %s", err, &p.out)
	}
	return value
}

func rated(u *user, words ...string) []string {
	return append(words, "--model", "compatible/fake", "--base-url", llmtest.New(u, llmtest.Options{Answer: studytest.Rater}).URL)
}

func TestPowerPrintsACommandThatRunsTheStudyAtTheSizeItNeeds(t *testing.T) {
	u := newUser(t, "leaflets.yaml", studytest.Wordings(30, 50, 55))
	command := rated(u, "power", "leaflets.yaml", "--effect", "appeal.mean=5")
	u.sees(&u.throng(2, append(command, "--effect", "five")...).err, "--effect five", "0.05")
	u.sees(&u.throng(3, append(command, "--set", "mind.budget.calls=20")...).err, "the same command")
	advice := decoded[power.Advice](u, u.throng(0, append(command, "--json")...))
	printed := u.throng(0, command...).out.String()
	next := regexp.MustCompile(`(?m)^  throng (.*)`).FindStringSubmatch(printed)
	if run := u.summary(u.throng(0, append(strings.Fields(next[1]), "--json")...)); run.Calls > advice.Needed.Calls+2 || int(run.Decisions) != advice.Needed.Calls {
		t.Errorf("the run made %d calls for %d decisions, after:\n%s", run.Calls, run.Decisions, printed)
	}
	u.throng(0, "replay", "leaflets.throng")
	u.sees(&u.throng(0, "power", "leaflets.throng", "--effect", "2").out, "throng resume leaflets.throng --set replicates=")
}

func TestSearchNamesTheWinnerAndLeavesAnOrdinaryStudy(t *testing.T) {
	u := newUser(t, "leaflets.yaml", studytest.Wordings(30, 50, 40, 70, 45))
	command := rated(u, "search", "leaflets.yaml")
	u.sees(&u.throng(0, command...).out, "w2 did best", "w2 vs w0", "higher", "leaflets-search.html")
	if r := decoded[search.Result](u, u.throng(0, append(command, "--json")...)); r.Winner != "w2" || r.Calls > 4*30+2 {
		t.Errorf("%+v", r)
	}
	u.sees(&u.throng(2, "run", "leaflets.yaml", "--out", "leaflets-search.throng").err, "exists")
	u.sees(&u.throng(2, "power", "leaflets.yaml", "--out", "leaflets-search.throng").err, "already holds")
	u.throng(0, "replay", "leaflets-search.throng")
}

func TestPowerSaysThatAStudyIsUnfittedAndThatAShareCannotMoveByFive(t *testing.T) {
	u := newUser(t, "flu.yaml", outbreakToFit+"arms: {control: {}, more: {worlds.epidemic.initial: 100}}")
	u.sees(&u.throng(2, "power", "flu.yaml", "--effect", "5").err, "has not been calibrated", "for 5 points, give 0.05")
}

func TestAFitToPeopleCorrectsAQuestionThatTheyWereNotAsked(t *testing.T) {
	// People rate each voucher 10 points lower than the model does, and vary twice as much.
	random, study, humans, people := rand.New(rand.NewPCG(1, 2)), "population: {builtin: us-adults, size: 40}\nsurvey: {page: 1, recall: false}\nprobes:\n", "humans:\n", make([]string, 13)
	const probes = 16
	for q := range probes {
		study += fmt.Sprintf("  q%d: {ask: \"Rate a voucher of $%d.00.\", number: [0, 100]}\n", q, 50+q)
		if q == 0 {
			continue
		}
		humans, people[0] = humans+fmt.Sprintf("  - {probe: q%d, file: pilot.csv}\n", q), people[0]+fmt.Sprintf(",q%d", q)
		for i := 1; i < len(people); i++ {
			people[i] += fmt.Sprintf(",%.0f", min(max(float64(40+q)+20*random.NormFloat64(), 0), 100))
		}
	}
	u := newUser(t, "fit.yaml", study+humans, "pilot.csv", "id"+strings.Join(people, "\nx"))
	command := rated(u, "calibrate", "fit.yaml")
	u.sees(&u.throng(2, append(command, "--trials", "300")...).err, "--trials has no effect")
	u.sees(&u.throng(3, append(command, "--set", "mind.budget.calls=20")...).err, "the same command")
	u.sees(&u.throng(0, append(command, "--set", "mind.budget.calls=700")...).out, "q0.mean", "not asked", "Fitted to 12 people", "fit.html")
	fit := decoded[struct{ Fits []analysis.Fit }](u, u.throng(0, append(command, "--json")...)).Fits[0]
	unasked := fit.Rows[probes-1]
	if unasked.Metric != "q0.mean" || unasked.Pilot != nil || unasked.Fitted.Mean < 35 || unasked.Fitted.Mean > 46 || unasked.Fitted.SD < 16 || unasked.Fitted.SD > 24 {
		t.Errorf("got %+v, want a mean of 40 and an SD of 20", unasked)
	}
	if fit.Verdict != analysis.BeatsPilot || fit.Gain.N != 12 {
		t.Errorf("%s %s", fit.Summary, fit.Gain)
	}
	u.sees(bytes.NewBuffer(u.read("fit.html")), "Fitted to people", analysis.BeatsPilot, "not asked")
}
