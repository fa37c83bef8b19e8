package calibrate

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/sim"
)

// A trial is one run. It has a value for each observation, as that would have been measured; NaN if the metric had none.
type trial struct {
	at        point
	simulated []float64
}

const (
	// checks is how many fresh runs score a fit.
	checks = 50
	// firstCheck numbers them apart from the trials, whose seeds were picked for their luck too.
	firstCheck = 1 << 30
)

// try runs each point on all cores, or has them all run elsewhere. A trial's number gives its seed. log may be nil.
func (c *Calibration) try(ctx context.Context, points []point, first int, log *Log) ([]trial, error) {
	trials := make([]trial, len(points))
	group, ctx := errgroup.WithContext(ctx)
	if c.Delegate == nil {
		group.SetLimit(int(min(int64(c.Plan.Options.Workers), c.Plan.RunsThatFit())))
	}
	for i, at := range points {
		group.Go(func() (err error) {
			trials[i] = trial{at, log.find(first+i, at)}
			if trials[i].simulated == nil {
				if trials[i].simulated, err = c.simulate(ctx, at, first+i); err == nil {
					err = log.add(first+i, trials[i])
				}
			}
			if err == nil {
				c.done.Add(1)
			}
			return err
		})
	}
	return trials, group.Wait()
}

func (c *Calibration) simulate(ctx context.Context, at point, number int) ([]float64, error) {
	draws, try := sim.NewDraws(c.Plan.Design.Base.Seed, "trial").For(0, uint32(number)), c.Delegate
	if try == nil {
		try = c.Plan.Try
	}
	t := engine.Trial{Values: c.values(at), Seed: draws.Uint64() >> 11}
	for _, o := range c.observations {
		t.Readings = append(t.Readings, engine.Reading{Metric: o.metric, Step: o.step})
	}
	simulated, err := try(ctx, t)
	for i := range simulated {
		simulated[i] += c.observations[i].sd * draws.Normal()
	}
	return simulated, err
}

// errorsOf is the root mean square error of some values in each target, on the observations that are held out or on the others. It is NaN if there are none.
func (c *Calibration) errorsOf(simulated []float64, heldOut bool) []float64 {
	sums, counts := make([]float64, len(c.targets)), make([]float64, len(c.targets))
	for i, o := range c.observations {
		if gap := simulated[i] - o.value; o.heldOut == heldOut {
			if math.IsNaN(gap) {
				gap = math.Inf(1)
			}
			sums[o.target], counts[o.target] = sums[o.target]+gap*gap, counts[o.target]+1
		}
	}
	for t := range sums {
		sums[t] = math.Sqrt(sums[t] / counts[t])
	}
	return sums
}

// distances says how far each trial is from the observations. A target's error counts as a multiple of its usual
// error in the latest round, so that targets weigh alike whatever their units, and however well each is fitted by now (Prangle 2017).
func (c *Calibration) distances(trials []trial, latest int) []float64 {
	errors := make([][]float64, len(trials))
	for i, t := range trials {
		errors[i] = c.errorsOf(t.simulated, false)
	}
	distances := make([]float64, len(trials))
	for target := range c.targets {
		var misses []float64
		for _, e := range errors[len(trials)-latest:] {
			if e[target] > 0 && !math.IsInf(e[target], 0) {
				misses = append(misses, e[target])
			}
		}
		usual := 1.0
		if slices.Sort(misses); len(misses) > 0 {
			usual = misses[len(misses)/2]
		}
		for i, e := range errors {
			if scaled := e[target] / usual; !math.IsNaN(scaled) {
				distances[i] += scaled * scaled
			}
		}
	}
	return distances
}
