package calibrate_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/internal/design/calibrate"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/test/studytest"
	"github.com/throng/throng/sim"
)

const outbreak = `
population: {builtin: us-adults, size: 50}
step_length: 10d
steps: 12
worlds: {epidemic: {initial: 10, latent: 0h, infectious: 3d, behaviour: false}}
outcomes: [epidemic.attack_rate]
calibrate:
  parameters: {worlds.epidemic.r0: [1, 6], worlds.epidemic.symptomatic: [0, 1]}
  targets: [{metric: epidemic.attack_rate, value: 0.8, sd: 0.02}]
`

// A pond is an outside world, whose stock grows at a fixed rate.
type pond struct {
	Growth float64 `min:"0"`
}

func (*pond) Start(env *sim.Env) error {
	env.Metric(sim.Metric{Name: "pond.stock", Label: "the stock", Unit: "tonnes", Range: sim.AtLeast(0), About: "fish"})
	return nil
}

func (p *pond) Step(s *sim.Step) error {
	s.Measure("pond.stock", math.Pow(1+p.Growth, float64(s.Index+1)))
	return nil
}

func load(t *testing.T, study string, files ...string) (*calibrate.Calibration, error) {
	design, err := engine.Load(studytest.Write(t, study, files...))
	if err != nil {
		return nil, err
	}
	worlds := map[string]func() sim.World{"pond": func() sim.World { return &pond{} }}
	return calibrate.Load(t.Context(), design, engine.FromDisk(design, nil), engine.Options{Worlds: worlds})
}

func fitted(t *testing.T, trials int, study string, files ...string) *calibrate.Result {
	t.Helper()
	job, err := load(t, study, files...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := job.Fit(t.Context(), trials, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestItFitsAnOutsideWorldOfPeopleFromAFile(t *testing.T) {
	t.Parallel()
	fit := fitted(t, 600, `
population: {file: people.csv}
steps: 3
worlds: {pond: {}}
calibrate:
  parameters: {worlds.pond.growth: [0, 1]}
  targets: [{metric: pond.stock, step: 1, value: 1.69, sd: 0.01}, {metric: pond.stock, value: 2.197, hold_out: true}]`, "people.csv", "age\n30\n60\n")
	studytest.Near(t, "the growth", fit.Parameters[0].Estimate, 0.3, 0.01)
	studytest.Near(t, "the error on what was held out", fit.Targets[1].HeldOut.Error, 0, 0.05)
}

func TestItFitsWholeNumbersAndTimesAndNeverWhatIsHeldOut(t *testing.T) {
	t.Parallel()
	// 40 cases who infect nobody recover at a rate of one in 4 days.
	series := func(later float64) string {
		rows := "step,value\n"
		for step := range 10 {
			share := 0.4 * math.Exp(-float64(step+1)/4)
			if step > 5 {
				share += later
			}
			rows += fmt.Sprintf("%d,%.4f\n", step, share)
		}
		return rows
	}
	const study = `
population: {builtin: us-adults, size: 100}
step_length: 1d
steps: 10
worlds: {epidemic: {r0: 0, behaviour: false}}
calibrate:
  parameters: {worlds.epidemic.initial: [1, 100], worlds.epidemic.infectious: [12h, 2w]}
  targets: [{metric: epidemic.infectious, file: ill.csv, until: 5}]`
	fit := fitted(t, 800, study, "ill.csv", series(0))
	initial, infectious, score := fit.Parameters[0], fit.Parameters[1], fit.Targets[0]
	studytest.Near(t, "the first cases", initial.Estimate, 40, 6)
	studytest.Near(t, "the days infectious", infectious.Estimate/86400, 4, 1)
	if initial.Estimate != math.Trunc(initial.Estimate) || score.HeldOut.Observations != 4 || score.HeldOut.Error > score.HeldOut.Before/3 {
		t.Errorf("%+v, %+v", initial, score.HeldOut)
	}
	other := fitted(t, 800, study, "ill.csv", series(0.5))
	if studytest.Near(t, "the error on other held-out rows", other.Targets[0].HeldOut.Error, 0.5, 0.03); fmt.Sprint(other.Draws) != fmt.Sprint(fit.Draws) {
		t.Error("rows that were held out changed the fit")
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	const r0, target = "worlds.epidemic.r0: [1, 6]", "metric: epidemic.attack_rate, value: 0.8, sd: 0.02"
	const coded = "\nprobes: {why: {ask: Why?}}\ncodes: {tone: {of: why, ask: Is it hostile?, choices: [hostile, civil], model: compatible/fake}}"
	for _, c := range []struct{ from, to, table, says string }{
		{r0, "worlds.epidemic.r0: [6, 1]", "", "study.yaml:8: calibrate.parameters.worlds.epidemic.r0: expected the least"},
		{r0, "worlds.epidemic.r0: [1, 600]", "", "study.yaml:8: worlds.epidemic.r0: 600 is too large"},
		{r0, "worlds.epidemic.ro: [1, 6]", "", `unknown key "ro"`},
		{r0, "worlds.epidemic.latent: [1, 6]", "", "not a length of time"},
		{r0, "population.size: [10, 60]", "", "cannot be fitted"},
		{"outcomes:", "arms: {a: {worlds.epidemic.r0: 2}}\noutcomes:", "", "calibrate fits this key"},
		{"outcomes:", "mind: {embeddings: compatible/vectors}\noutcomes:", "", "trials call no model"},
		{"attack_rate, value", "atack_rate, value", "", "epidemic.attack_rate"},
		{"value: 0.8", "value: 80", "", "is a share, so it cannot be 80"},
		{"sd: 0.02", "hold_out: true", "", "every observation is held out"},
		{target, "file: t.csv", "step,value\n1,0.2\n", "t.csv:1: nothing says what was measured"},
		{target, "file: t.csv", "metric,step,value\nepidemic.peak,12,0.2\n", "t.csv:2: there is no step 12"},
		{target, "file: t.csv, metric: epidemic.peak", "value\n0.2\n0.3\n", "t.csv:3: epidemic.peak is given twice"},
		{target, "file: gone.csv", "", "there is no file"},
		{"epidemic.attack_rate, value: 0.8, sd: 0.02}]", "tone.civil, value: 0.8}]" + coded, "", "tone.civil comes from a code"},
		{"sd: 0.02}]", "sd: 0.02}]" + coded + "\nmetrics: {rude: 2 * tone.hostile}", "", "compatible/fake would have to label the texts of every trial"},
	} {
		if _, err := load(t, strings.Replace(outbreak, c.from, c.to, 1), "t.csv", c.table); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
	}
}
