// Package calibrate fits a study's numeric keys to observations, by approximate Bayesian computation.
//
// Trials are runs of the baseline in memory, each with other values. Round by round, new values are proposed near
// the trials that came closest. Those trials, weighted, stand for all the values that fit.
package calibrate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// FewestTrials is the first round and one more.
const FewestTrials = firstRound + laterRound

// A Calibration is a checked study with its observations.
type Calibration struct {
	Plan *engine.Plan
	// Surrogate is the file that answers in trials, or nil.
	Surrogate []byte
	// Delegate, if set, has a trial made elsewhere. A whole round is given to it at once.
	Delegate func(context.Context, engine.Trial) ([]float64, error)

	parameters   []study.Parameter
	observations []observation // in the order of their steps
	targets      []string      // their names
	blank        engine.Fit
	done         atomic.Int64 // trials and checks
}

// Load reads and checks a study. Any fit that it has is ignored.
func Load(ctx context.Context, design *study.Design, fetch func(string) ([]byte, error), options engine.Options) (_ *Calibration, err error) {
	defer study.BlameInput(ctx, &err)
	if design.Base.Calibrate == nil {
		return nil, fmt.Errorf("%s has nothing to fit; give it people's answers under humans, or add:\n"+
			"calibrate:\n  parameters: {worlds.WORLD.KEY: [1, 6]}\n  targets: [{metric: METRIC, value: 0.67, sd: 0.02}]", design.Source.Name)
	}
	c := &Calibration{parameters: slices.Clone(design.Parameters)}
	if c.Plan, err = engine.CheckTrials(ctx, design, fetch, nil, options); err != nil {
		return nil, err
	}
	if c.blank, err = c.Plan.NewFit(); err != nil {
		return nil, err
	}
	if err := c.checkModels(); err != nil {
		return nil, err
	}
	metrics, err := c.tryRanges(ctx)
	if err != nil {
		return nil, err
	}
	return c, c.readTargets(metrics)
}

// checkModels refuses the calls that no surrogate would stand in for, since trials call no model.
func (c *Calibration) checkModels() error {
	design, baseline := c.Plan.Design, c.Plan.Conditions[0]
	for _, code := range baseline.LiveCodes() {
		if _, on := design.Coder(code); on.Model != study.Rules {
			return design.Base.Blame(code.Key(), sim.BadSetting("", "the baseline reads this code as it runs, so %s would have to label the texts "+
				"of every trial; move what reads it to a later arm, or give the code model: rules", on.Model))
		}
	}
	if model := baseline.Study.Mind.Embeddings; model != "" && !baseline.CallsModels() {
		return baseline.Study.Blame("mind", sim.BadSetting("embeddings", "trials call no model, so they cannot use %s; calibrate without this key", model))
	}
	return nil
}

// tryRanges builds runs across the ranges, which finds a key that is unknown, out of bounds or whole. It returns their metrics.
func (c *Calibration) tryRanges(ctx context.Context) (metrics []sim.Metric, _ error) {
	build := func(values []string) error {
		condition, err := c.Plan.Conditions[0].With(values)
		if err != nil {
			return err
		}
		run, err := condition.WithRecord(sim.RecordMetrics).Build(ctx, c.Plan.Design.Base.Seed, engine.Mind{Clients: c.Plan.NewClients()}, engine.Sink{})
		if err == nil {
			metrics = run.Catalog().Metrics
		}
		return err
	}
	var lows, highs []string
	for _, p := range c.parameters {
		lows, highs = append(lows, p.Text(p.Low)), append(highs, p.Text(p.High))
	}
	for _, ends := range [][]string{lows, highs} {
		if err := build(ends); err != nil {
			return nil, err
		}
	}
	for i, p := range c.parameters {
		if p.Duration || p.Low != math.Trunc(p.Low) || p.High != math.Trunc(p.High) {
			continue
		}
		between := slices.Clone(lows)
		between[i] = p.Text(p.Low + 0.5)
		c.parameters[i].Whole = errors.Is(build(between), study.ErrFraction)
	}
	return metrics, nil
}

// A point gives each parameter a place in its range, from 0 to 1.
type point []float64

// valueAt gives every whole number an equal part of the range, and keeps six figures of other numbers' ranges.
func valueAt(p study.Parameter, place float64) float64 {
	if p.Whole {
		return min(p.Low+math.Floor(place*(p.High-p.Low+1)), p.High)
	}
	parts := math.Pow10(6 - int(math.Ceil(math.Log10(p.High-p.Low))))
	return min(max(math.Round((p.Low+place*(p.High-p.Low))*parts)/parts, p.Low), p.High)
}

func (c *Calibration) values(at point) []string {
	values := make([]string, len(at))
	for i, p := range c.parameters {
		values[i] = p.Text(valueAt(p, at[i]))
	}
	return values
}

// Spread returns values from all over the ranges, in which a surrogate can learn the situations that trials will reach.
func (c *Calibration) Spread() (draws [][]string) {
	for _, at := range newSampler(len(c.parameters), c.Plan.Design.Base.Seed).propose(nil) {
		draws = append(draws, c.values(at))
	}
	return draws
}

// Done is how many runs have been made or read back so far. It is safe to call during [Calibration.Fit].
func (c *Calibration) Done() int { return int(c.done.Load()) }

// Runs is how many runs a fit with so many trials takes, with those that check it.
func Runs(trials int) int { return trials/laterRound*laterRound + checks }

// Fit makes as many whole rounds as there are trials for. The log has the trials that were made before, and takes new ones.
func (c *Calibration) Fit(ctx context.Context, trials int, log *Log) (*Result, error) {
	s := newSampler(len(c.parameters), c.Plan.Design.Base.Seed)
	var made []trial
	var best *posterior
	for len(made)+laterRound <= trials {
		round, err := c.try(ctx, s.propose(best), len(made), log)
		if err != nil {
			return nil, err
		}
		made = append(made, round...)
		if best, err = s.closest(made, c.distances(made, len(round))); err != nil {
			return nil, &study.InputError{Err: err}
		}
	}
	draws := best.resample(s.draws("draws"))
	fresh, err := c.try(ctx, draws[:checks], firstCheck, nil)
	if err != nil {
		return nil, err
	}
	result := new(c.blank)
	result.Trials, result.Parameters, result.Targets = len(made), c.estimates(best), c.scores(made[:firstRound], fresh)
	result.Settled = float64(best.fromLatest) <= mostAccepted*laterRound
	for _, at := range draws {
		result.Draws = append(result.Draws, c.values(at))
	}
	result.Warnings = warnings(result)
	return result, nil
}
