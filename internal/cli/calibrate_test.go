package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design/calibrate"
	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/test/studytest"
)

// In a large population, an attack rate of 0.797 takes an r0 of 2. Who falls ill makes no difference, since nobody reacts.
const outbreakToFit = `
population: {builtin: us-adults, size: 500}
step_length: 10d
steps: 12
worlds: {epidemic: {initial: 10, latent: 0h, infectious: 3d, behaviour: false}}
outcomes: [epidemic.attack_rate]
calibrate:
  parameters: {worlds.epidemic.r0: [1, 6], worlds.epidemic.symptomatic: [0, 1]}
  targets: [{metric: epidemic.attack_rate, value: 0.8, sd: 0.02}]
`

// fresh is newUser for a test that needs several folders.
func fresh(t *testing.T, study string, files ...string) *user {
	return userIn(t, filepath.Dir(studytest.Write(t, small, append(files, "flu.yaml", study)...)))
}

func (u *user) calibrated(args ...string) (r calibrate.Result) {
	u.Helper()
	p := u.throng(0, append([]string{"calibrate", "flu.yaml", "--json"}, args...)...)
	if err := json.Unmarshal(p.out.Bytes(), &r); err != nil {
		u.Fatal(err)
	}
	u.Logf("%+v", r.Parameters)
	return r
}

func (u *user) write(name string, content []byte) {
	if err := os.WriteFile(u.path(name), content, 0o600); err != nil {
		u.Fatal(err)
	}
}

func TestCalibrateFindsWhatTheDataPinDownAndRunsDrawFromIt(t *testing.T) {
	u := newUser(t, "flu.yaml", outbreakToFit+"arms: {control: {}, same: {worlds.epidemic.disease: cold}, milder: {worlds.epidemic.r0: 0}}")
	u.sees(&u.throng(0, "run", "flu.yaml", "--out", "before.throng").err, "has not been calibrated")
	fit := u.calibrated("--trials", "700")
	r0, symptomatic := fit.Parameters[0], fit.Parameters[1]
	if studytest.Near(t, "r0", r0.Estimate, 2, 0.15); r0.Low > 1.95 || r0.High < 2.05 || r0.High-r0.Low > 0.8 || !r0.Identified || symptomatic.Identified {
		t.Errorf("%+v", fit.Parameters)
	}

	const replicates = 40
	p := u.throng(0, "run", "flu.yaml", "--set", fmt.Sprint("replicates=", replicates), "--set", "record=metrics")
	u.sees(&p.err, "draws its fitted values from flu.fit")
	results := u.results("flu.throng")
	levels := results.Analyse().Levels
	studytest.Near(t, "the fitted attack rate", levels[0].Estimate, 0.8, 0.03)
	if !slices.Equal(levels[0].Values, levels[1].Values) {
		t.Error("two arms drew different values under one seed")
	}
	studytest.Near(t, "the attack rate in an arm with its own r0", levels[2].Estimate, 0.02, 1e-9)
	// The observation's own error alone is 0.04 either way, and replicates do not lessen it.
	if half := (*levels[0].High - *levels[0].Low) / 2; half < 0.04 || half > 0.2 {
		t.Errorf("the interval is %.3f either way", half)
	}
	ill := results.Rows("SELECT max(value) FROM metrics JOIN runs USING (run) WHERE name = 'epidemic.cases' AND arm = 'control' GROUP BY run ORDER BY 1")
	if len(ill[0]) >= 3 || ill[replicates-1] <= "300" {
		t.Errorf("replicates do not span the range of a key that was not pinned down: %v", ill)
	}

	u.sees(bytes.NewBuffer(u.read("flu.html")), "Fit to observations", "we fitted worlds.epidemic.r0 (median", "to 1 observation of epidemic.attack_rate")
	u.sees(bytes.NewBuffer(u.read("flu.fit.figures/01-calibration-fit-to-epidemic-attack-rate.svg")), "Fitted runs", "Observed")
	if bytes.Contains(u.read("flu.html"), []byte("NaN")) {
		t.Error("a metric that is the same in every run has no interval")
	}

	if err := os.Remove(u.path("flu.fit")); err != nil {
		t.Fatal(err)
	}
	u.throng(0, "replay", "flu.throng")
}

func TestCalibrateGoesOnFromItsTrials(t *testing.T) {
	u := newUser(t, "flu.yaml", strings.Replace(outbreakToFit, "size: 500", "size: 30", 1))
	u.calibrated("--trials", "400", "--workers", "1")
	whole, log := u.read("flu.fit"), u.read("flu.fit.trials")
	u.write("flu.fit.trials", log[:len(log)*5/8-3]) // as a crash leaves it
	u.sees(&u.throng(0, "calibrate", "flu.yaml", "--trials", "400").err, "Going on from 24")
	if !bytes.Equal(u.read("flu.fit"), whole) || len(u.read("flu.fit.trials")) != len(log) {
		t.Error("going on gave another fit, or made trials again")
	}
	if p := u.throng(0, "calibrate", "flu.yaml", "--trials", "300", "--set", "worlds.epidemic.initial=20"); strings.Contains(p.err.String(), "Going on") {
		t.Error("it took the trials of another study")
	}
	u.sees(&u.throng(0, "check", "flu.yaml").out, "before a change to worlds")
	u.sees(&u.throng(2, "run", "flu.yaml", "--set", "calibrate.targets.0.value=0.5").err, "flu.yaml:", "other parameters or observations")
	u.sees(&u.throng(2, "calibrate", "flu.yaml", "--set", "calibrate.file=study.yaml").err, "study.yaml is not a fit")
	u.write("flu.fit", whole[:len(whole)/2])
	u.sees(&u.throng(2, "run", "flu.yaml").err, "flu.fit is damaged")
}

func TestWhatAFitRestsOnIsWatched(t *testing.T) {
	study := strings.NewReplacer("size: 500}", "size: 4}\nnetwork: {file: ties.csv}\nmetrics: {seen: epidemic.attack_rate / 2}", "initial: 10", "initial: 1, mixing: full",
		"metric: epidemic.attack_rate", "metric: seen").Replace(outbreakToFit)
	u := newUser(t, "flu.yaml", study, "ties.csv", "source,target\n0,1\n", "days.csv", "day,value\n3,0.1\n", "run.fit", "my morning run")
	u.calibrated("--trials", "300")
	for set, want := range map[string]string{
		"metrics.seen=epidemic.attack_rate": "metrics.seen", "steps=20": "steps", "mind={model: compatible/m, temperature: 1}": "mind, mind.temperature",
		"metrics.other=epidemic.peak": "", "replicates=2": "",
	} {
		_, changed, _ := strings.Cut(u.throng(0, "check", "flu.yaml", "--set", set).out.String(), "before a change to ")
		if changed, _, _ = strings.Cut(changed, ", so"); changed != want {
			t.Errorf("after %s, the change is to %q", set, changed)
		}
	}
	u.write("ties.csv", []byte("source,target\n0,2\n"))
	u.sees(&u.throng(0, "check", "flu.yaml").out, "before a change to the file ties.csv")
	u.sees(&u.throng(2, "calibrate", "flu.yaml", "--set", "calibrate.targets=[{metric: seen, file: days.csv}]").err, `the column "day" is not read`)
	u.sees(&u.throng(2, "calibrate", "flu.yaml", "--set", "calibrate.file=run.fit").err, "run.fit is not a fit")
	u.sees(&u.throng(2, "calibrate", "flu.yaml", "--model", "compatible/m", "--base-url", llmtest.New(t, llmtest.Options{}).URL).err, "add --model rules")
}

func TestTwoPilotsOfOneQuestionArePooled(t *testing.T) {
	u := newUser(t, "vote.yaml", `
population: {builtin: us-adults, size: 100}
probes: {vote: {ask: Will you vote?, choices: [yes, no]}}
humans: [{probe: vote, file: few.csv, count: n}, {probe: vote, file: many.csv, count: n}]`, "few.csv", "vote,n\nyes,9\nno,3\n", "many.csv", "vote,n\nyes,200\nno,800\n")
	u.throng(0, "run", "vote.yaml")
	fit := u.results("vote.throng").Analyse().Fits[0]
	if studytest.Near(t, "the pilots' share", fit.Rows[0].Pilot.Mean, 209.0/1012, 1e-9); fit.Gain.N != 1012 {
		t.Errorf("it was fitted to %d people", fit.Gain.N)
	}
}

func TestCalibrateSaysWhenNothingFits(t *testing.T) {
	u := newUser(t, "flu.yaml", strings.NewReplacer("[1, 6]", "[0, 0.6]", "size: 500", "size: 100").Replace(outbreakToFit))
	u.sees(&u.throng(0, "calibrate", "flu.yaml", "--trials", "300").out, "miss most of the observations", "Nothing was held out")
}

// Under the model everyone who has heard stays home, which cuts their contacts. So the same outbreak takes a higher r0 than if nobody did.
func TestCalibrateUnderAModelFitsTheModelsSocietyWithinItsBudget(t *testing.T) {
	t.Parallel()
	study := strings.NewReplacer("behaviour: false", "publish: true, at_home: 0.1", "10d", "1d", "steps: 12", "steps: 4", "size: 500", "size: 25",
		"initial: 10", "initial: 5", "infectious: 3d", "infectious: 2d",
		"value: 0.8", "value: 0.6", "[1, 6]", "[0.5, 6]", ", worlds.epidemic.symptomatic: [0, 1]", "").Replace(outbreakToFit)
	estimates := map[string]float64{}
	for _, choice := range []string{"go_out", "stay_home"} {
		server := llmtest.New(t, llmtest.Options{Answer: func(r llmtest.Request) string {
			if r.IsProbe() {
				return llmtest.Valid(r)
			}
			return fmt.Sprintf(`{"reason": "I will", "fear": 5, "choice": %q}`, choice)
		}})
		u, flags := fresh(t, study), on(server, "--set", "mind.budget.calls=150", "--trials", "300")[2:]
		estimates[choice] = u.calibrated(flags...).Parameters[0].Estimate
		calls := server.Requests()
		if u.calibrated(flags...); calls < 100 || calls > 150 || server.Requests() != calls {
			t.Errorf("%d calls, and %d after a second calibration", calls, server.Requests())
		}
		if p := u.throng(0, append([]string{"run", "flu.yaml"}, on(server)[2:]...)...); strings.Contains(p.err.String(), "before a change") {
			t.Error(p.err.String())
		}
		u.sees(&u.throng(0, "check", "flu.yaml").out, "before a change to mind")
	}
	if estimates["stay_home"] < 1.5*estimates["go_out"] {
		t.Error(estimates)
	}
}

func TestCalibrateKeepsToDollarsAndRunsLearnUnderItsFit(t *testing.T) {
	u := newUser(t, "people.csv", "age\n20\n35\n50\n80\n", "flu.yaml", `
population: {file: people.csv, size: 20}
step_length: 1d
steps: 2
replicates: 2
mind: {learn: true, price: {input: 1, output: 1}, budget: {usd: 0.15}}
worlds: {epidemic: {initial: 5, publish: true, latent: 0h}}
probes: {why: {ask: How are you?, sample: 0.1}}
codes: {tone: {of: why, ask: Is it glum?, choices: [glum, cheerful]}}
calibrate:
  parameters: {worlds.epidemic.r0: [1, 6]}
  targets: [{metric: epidemic.attack_rate, value: 0.3, sd: 0.02}]`)
	server := llmtest.New(t, llmtest.Options{})
	flags := on(server)[2:]
	spent := func() float64 { in, out := server.Tokens(); return float64(in+out) / 1e6 }
	u.sees(&u.throng(2, append([]string{"calibrate", "flu.yaml", "--set", "mind.budget.usd=0.001"}, flags...)...).err, "mind.budget pays for about")
	u.calibrated(append(flags, "--trials", "300")...)
	if t.Logf("$%.4f in %d calls", spent(), server.Requests()); spent() < 0.03 || spent() > 0.15 {
		t.Errorf("it spent $%.3f of $0.15", spent())
	}
	u.sees(&u.throng(0, append([]string{"run", "flu.yaml"}, flags...)...).err, "draws its fitted values")
	if results := u.results("flu.throng"); results.Number("SELECT count(*) FROM codes WHERE status = 'ok'") == 0 || results.Analyse().Plan.Drawn == nil {
		t.Error("the run has no labels, or no fit")
	}
	u.throng(0, "replay", "flu.throng")
}
