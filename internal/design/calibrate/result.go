package calibrate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/results/analysis"
)

// A Result is what a calibration found. As JSON, it is the study's fit.
type Result = engine.Fit

// A Point is an observation beside the fitted runs.
type Point = analysis.FitPoint

const (
	tail = 0.05
	// These are shares of the range that the study gave.
	widestIdentified, edge = 0.6, 0.05
	// tradeOff is the least correlation at which two parameters are said to make up for each other.
	tradeOff = 0.8
	// mostAccepted is the share of the last round that may be among the closest trials, in a fit that has settled (Lenormand and others 2013).
	mostAccepted = 0.15
)

func (c *Calibration) estimates(best *posterior) (all []analysis.FitEstimate) {
	spread := best.covariance()
	for d, p := range c.parameters {
		low, median, high := best.quantile(d, tail), best.quantile(d, 0.5), best.quantile(d, 1-tail)
		e := analysis.FitEstimate{Key: p.Key, Estimate: valueAt(p, median), Low: valueAt(p, low), High: valueAt(p, high), Identified: high-low < widestIdentified}
		e.AtEdge = min(median, 1-median) < edge && min(low, 1-high) < (high-low)/10
		if p.Duration {
			e.Unit = "seconds"
		}
		for other, q := range c.parameters {
			if other != d && math.Abs(spread.At(d, other)) > tradeOff*math.Sqrt(spread.At(d, d)*spread.At(other, other)) {
				e.TradesWith = append(e.TradesWith, q.Key)
			}
		}
		all = append(all, e)
	}
	return all
}

// pointsOf sums up some runs at each observation. Where none has a value, it is taken to be 0.
func (c *Calibration) pointsOf(runs []trial) (points []Point, medians []float64) {
	for i, o := range c.observations {
		var values []float64
		for _, run := range runs {
			if value := run.simulated[i]; !math.IsNaN(value) && !math.IsInf(value, 0) {
				values = append(values, value)
			}
		}
		p := Point{Metric: o.metric, Step: o.step, Observed: o.value, HeldOut: o.heldOut}
		if slices.Sort(values); len(values) > 0 {
			at := func(share float64) float64 { return stat.Quantile(share, stat.Empirical, values, nil) }
			p.Low, p.Median, p.High = at(tail), at(0.5), at(1-tail)
		}
		points, medians = append(points, p), append(medians, p.Median)
	}
	return points, medians
}

func (c *Calibration) scores(unfitted, fitted []trial) []analysis.FitScore {
	_, before := c.pointsOf(unfitted)
	points, after := c.pointsOf(fitted)
	scores := make([]analysis.FitScore, len(c.targets))
	for i, p := range points {
		target := c.observations[i].target
		s := &scores[target]
		part := &s.Fitted
		if p.HeldOut {
			part = &s.HeldOut
		}
		if *part == nil {
			*part = &analysis.FitErrors{Error: c.errorsOf(after, p.HeldOut)[target], Before: c.errorsOf(before, p.HeldOut)[target]}
		}
		if (*part).Observations++; p.Low <= p.Observed && p.Observed <= p.High {
			(*part).Inside++
		}
		s.Name, s.Points = c.targets[target], append(s.Points, p)
	}
	return scores
}

func warnings(r *Result) []string {
	all := []string{}
	warn := func(applies bool, format string, args ...any) {
		if applies {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	for i, e := range r.Parameters {
		warn(!e.Identified && r.Settled, "The observations do not pin down %s: most of its range fits.", e.Key)
		warn(e.AtEdge, "The values of %s that fit lie at an end of its range. Widen the range, if it can go further.", e.Key)
		for _, later := range r.Parameters[i+1:] {
			warn(slices.Contains(e.TradesWith, later.Key),
				"%s and %s can make up for each other, so the observations say more of the pair than of either.", e.Key, later.Key)
		}
	}
	for _, s := range r.Targets {
		warn(s.Fitted != nil && 2*s.Fitted.Inside < s.Fitted.Observations,
			"Fitted runs miss most of the observations of %s. The ranges show which values miss least, and may be too narrow.", s.Name)
		warn(s.HeldOut != nil && s.HeldOut.Error > s.HeldOut.Before, "On what was held out of %s, the fit does worse than no fit.", s.Name)
	}
	warn(!slices.ContainsFunc(r.Targets, func(s analysis.FitScore) bool { return s.HeldOut != nil }),
		"Nothing was held out, so the fit is untested. Give another target with hold_out: true, or a series.")
	warn(!r.Settled, "The fit has not settled, so its ranges may be wider than they need be; give more trials.")
	return all
}
