package benchmarks

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/design/calibrate"
	"github.com/throng/throng/internal/engine"
	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/test/studytest"
	"github.com/throng/throng/sim"
)

func orFatal[T any](b *testing.B) func(T, error) T {
	return func(value T, err error) T {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
		return value
	}
}

func loadCalibration(b *testing.B, study, observed string, sets ...string) *calibrate.Calibration {
	design, err := engine.Load(studytest.Write(b, study, "observed.csv", observed), sets...)
	if err != nil {
		b.Fatal(err)
	}
	return orFatal[*calibrate.Calibration](b)(calibrate.Load(b.Context(), design, engine.FromDisk(design, nil), engine.Options{}))
}

func fitted(b *testing.B, trials int, study, observed string, sets ...string) *calibrate.Result {
	return orFatal[*calibrate.Result](b)(loadCalibration(b, study, observed, sets...).Fit(b.Context(), trials, nil))
}

// BenchmarkPlantedParameters draws each study's true values from its ranges, observes one run with a seed that no trial has, and fits that.
func BenchmarkPlantedParameters(b *testing.B) {
	const studies = 100
	for _, world := range []struct {
		name, study string
		metrics     []string
		trials      int
	}{
		{"epidemic", `
population: {builtin: us-adults, size: 300}
step_length: 3d
steps: 12
worlds: {epidemic: {initial: 10, behaviour: false}}
calibrate:
  parameters: {worlds.epidemic.r0: [1.5, 6], worlds.epidemic.infectious: [2d, 8d]}`, []string{"epidemic.infectious"}, 600},
		{"platform", `
population: {builtin: us-adults, size: 100}
network: {generate: barabasi-albert, m: 3}
steps: 6
topics: {tax: {statement: Taxes should rise, initial: "2 * random() - 1"}}
worlds: {twitter: {}}
calibrate:
  parameters: {worlds.twitter.activation: [0.05, 0.6], worlds.twitter.bias.repost: [0, 0.5]}`, []string{"twitter.impressions", "twitter.reposts"}, 500},
		{"city", `
population: {builtin: us-adults, size: 60}
start: 2026-01-06 06:00
steps: 5
worlds: {city: {talk: 0}}
calibrate:
  parameters: {worlds.city.rules.reluctance.car: [-10, 30], worlds.city.rules.reluctance.bike: [-10, 30]}`, []string{"city.share.car", "city.share.bike"}, 400},
	} {
		b.Run(world.name, func(b *testing.B) {
			study := world.study + "\n  targets:"
			for _, metric := range world.metrics {
				study += fmt.Sprintf("\n    - {metric: %s, value: 0}", metric)
			}
			truth := loadCalibration(b, study, "").Plan
			parameters := truth.Design.Parameters
			inside, widths := make([]float64, len(parameters)), make([]float64, len(parameters))
			for n := range uint64(studies) {
				r := sim.NewDraws(n, "planted").For(0, 0)
				var planted []float64
				var texts []string
				for i, p := range parameters {
					planted = append(planted, p.Low+r.Float64()*(p.High-p.Low))
					texts = append(texts, p.Text(planted[i]))
				}
				condition := orFatal[*engine.Condition](b)(truth.Conditions[0].With(texts))
				targets, files := observe(b, condition, n, world.metrics)
				design, err := engine.Load(studytest.Write(b, world.study+targets, files...), fmt.Sprint("seed=", n))
				if err != nil {
					b.Fatal(err)
				}
				job := orFatal[*calibrate.Calibration](b)(calibrate.Load(b.Context(), design, engine.FromDisk(design, nil), engine.Options{}))
				for i, e := range orFatal[*calibrate.Result](b)(job.Fit(b.Context(), world.trials, nil)).Parameters {
					inside[i] += float64(sim.Class(e.Low <= planted[i] && planted[i] <= e.High))
					widths[i] += (e.High - e.Low) / (parameters[i].High - parameters[i].Low) / studies
				}
			}
			b.Logf("inside: %v; mean widths, as shares of the ranges: %.2f", inside, widths)
			atLeast(b, slices.Min(inside), 85, "inside")
		})
	}
}

// observe makes one run, and returns a target and a file for each metric's course.
func observe(b *testing.B, c *engine.Condition, seed uint64, metrics []string) (targets string, files []string) {
	run := orFatal[*engine.Run](b)(c.Build(b.Context(), seed, engine.Mind{}, engine.Sink{}))
	rows := slices.Repeat([]string{"step,value\n"}, len(metrics))
	for step := range c.Study.Steps {
		if err := run.Step(b.Context()); err != nil {
			b.Fatal(err)
		}
		for i, metric := range metrics {
			if value := run.Latest(metric); !math.IsNaN(value) && step > 1 {
				rows[i] += fmt.Sprintf("%d,%f\n", step, value)
			}
		}
	}
	targets = "\n  targets:"
	for i, metric := range metrics {
		targets, files = targets+fmt.Sprintf("\n    - {metric: %s, file: %[1]s.csv}", metric), append(files, metric+".csv", rows[i])
	}
	return targets, files
}

// BenchmarkSchoolOutbreak fits the boys in bed at an English boarding school in 1978.
func BenchmarkSchoolOutbreak(b *testing.B) {
	path := shareddata.Path(b, "human/flu_school_1978.csv")
	days := orFatal[*tables.Table](b)(tables.Read(path, orFatal[[]byte](b)(os.ReadFile(path))))
	observed := "step,value\n"
	for day, row := range days.Rows {
		observed += fmt.Sprintf("%d,%s\n", day, row[days.Column("in_bed")])
	}
	score := fitted(b, 2000, `
population: {builtin: us-adults, size: 763}
step_length: 1d
steps: 14
worlds: {epidemic: {behaviour: false}}
metrics: {in_bed: epidemic.infectious * 763}
calibrate:
  parameters: {worlds.epidemic.r0: [1, 20], worlds.epidemic.latent: [0h, 3d], worlds.epidemic.infectious: [1d, 6d], worlds.epidemic.initial: [1, 6]}
  targets: [{metric: in_bed, file: observed.csv}]`, observed).Targets[0]
	squares, peak := 0.0, 0.0
	for _, p := range score.Points {
		squares, peak = squares+(p.Median-p.Observed)*(p.Median-p.Observed), max(peak, p.Observed)
	}
	b.ReportMetric(100*score.HeldOut.Error/peak, "%-held-out")
	atMost(b, 100*math.Sqrt(squares/float64(len(score.Points)))/peak, 10, "%-of-peak")
}

// BenchmarkNewportShares fits a day in Newport to a table of mode shares, which is invented.
// Drivers and passengers are one mode, as in most tables: lifts are between those who know each other, and no reluctance brings them past 2%.
func BenchmarkNewportShares(b *testing.B) {
	const observed = "metric,value\ncity.share.walk,0.25\ncity.share.bike,0.02\nby_car,0.66\ncity.share.bus,0.05\ncity.share.taxi,0.02\n"
	result := fitted(b, 2000, fmt.Sprintf(`
population: {builtin: us-adults, size: 300}
start: 2023-06-13 05:00
steps: 18
worlds: {city: {map: %q, gtfs: %q}}
metrics: {by_car: city.share.car + city.share.lift}
calibrate:
  parameters:
    worlds.city.residents.car: [0.4, 1]
    worlds.city.rules.reluctance.bike: [0, 60]
    worlds.city.rules.reluctance.car: [-30, 30]
    worlds.city.rules.reluctance.bus: [-40, 40]
    worlds.city.rules.reluctance.taxi: [-10, 60]
  targets: [{file: observed.csv}]`, shareddata.Path(b, "maps/newport/newport-2023-06-13.osm.pbf"), shareddata.Path(b, "maps/newport/newport-20230613_gtfs.zip")), observed)
	gap := func(p calibrate.Point) float64 { return math.Abs(p.Median - p.Observed) }
	points := result.Targets[0].Points
	b.Logf("%+v\n%+v", result.Parameters, points)
	atMost(b, 100*gap(slices.MaxFunc(points, func(p, q calibrate.Point) int { return cmp.Compare(gap(p), gap(q)) })), 2, "points")
}

// BenchmarkBesideCovasim has each fit one rate to 60 days of infections among 20,000 people with 20 contacts, on all cores.
func BenchmarkBesideCovasim(b *testing.B) {
	observed := "step,value\n"
	for day := range 60 {
		observed += fmt.Sprintf("%d,%.0f\n", day, 15000/(1+750*math.Exp(-0.15*float64(day))))
	}
	start := time.Now()
	fitted(b, calibrate.FewestTrials, `
population: {builtin: us-adults, size: 20000}
network: {generate: small-world, k: 20, rewire: 1}
step_length: 1d
steps: 60
worlds: {epidemic: {initial: 20, behaviour: false}}
calibrate:
  parameters: {worlds.epidemic.r0: [1, 6]}
  targets: [{metric: epidemic.infections, file: observed.csv}]`, observed)
	ours := float64(calibrate.Runs(calibrate.FewestTrials)) / time.Since(start).Seconds()
	b.ReportMetric(ours, "trials/s")
	python := os.Getenv("THRONG_COVASIM_PYTHON")
	if python == "" {
		b.Log("THRONG_COVASIM_PYTHON does not name a Python that has covasim and optuna, so Throng runs alone")
		return
	}
	command := exec.CommandContext(b.Context(), python, "testdata/covasim_benchmark.py", b.TempDir())
	command.Stdin = strings.NewReader(observed)
	lines := strings.Fields(string(orFatal[[]byte](b)(command.Output())))
	theirs := orFatal[float64](b)(strconv.ParseFloat(lines[len(lines)-1], 64))
	b.ReportMetric(theirs, "covasim-trials/s")
	atLeast(b, ours/theirs, 10, "x-speed")
}
