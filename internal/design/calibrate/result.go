package calibrate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/engine"
)

// A Result is what a calibration found. As JSON, it is the study's fit.
type Result struct {
	Parameters []Estimate `json:"parameters"`
	Targets    []Score    `json:"targets"`
	Trials     int        `json:"trials"`
	Warnings   []string   `json:"warnings"`
	engine.Fit
}

// An Estimate is the median of a parameter's values that fit, and the range that holds 90% of them.
type Estimate struct {
	Key      string  `json:"key"`
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Unit     string  `json:"unit,omitempty"` // "seconds", for a length of time
	// Identified says that the range is much narrower than the one that the study gave.
	Identified bool `json:"identified"`
	// TradesWith lists the parameters that can make up for it.
	TradesWith []string `json:"trades_with,omitempty"`
	AtEdge     bool     `json:"at_edge"`   // the values that fit crowd at an end of the study's range
	Narrowing  bool     `json:"narrowing"` // the later half of the trials still narrowed it
}

// A Score holds fresh runs with fitted values against a target. Errors are root mean squares, of the runs' median.
type Score struct {
	Name    string  `json:"name"`
	Fitted  *Errors `json:"fitted"`   // nil if all is held out
	HeldOut *Errors `json:"held_out"` // nil if nothing is
	Points  []Point `json:"points"`
}

// Errors are those on some observations.
type Errors struct {
	Observations int     `json:"observations"`
	Error        float64 `json:"error"`
	Before       float64 `json:"before"` // with values from all over the ranges
	Inside       int     `json:"inside"` // how many lie within their Point's limits
}

// A Point is an observation, with the median of the runs that have a value for it, and the limits of 90% of them.
type Point struct {
	Metric   string  `json:"metric"`
	Step     int     `json:"step"`
	Observed float64 `json:"observed"`
	HeldOut  bool    `json:"held_out"`
	Median   float64 `json:"median"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

const (
	tail = 0.05
	// These are shares of the range that the study gave.
	widestIdentified, edge = 0.6, 0.05
	// tradeOff is the least correlation at which two parameters are said to make up for each other.
	tradeOff = 0.8
	// stillNarrowing is the share of its width halfway that a range must have fallen under.
	stillNarrowing = 0.75
)

func (c *Calibration) estimates(best, halfway *posterior) (all []Estimate) {
	spread := best.covariance()
	for d, p := range c.parameters {
		low, median, high := best.quantile(d, tail), best.quantile(d, 0.5), best.quantile(d, 1-tail)
		e := Estimate{Key: p.Key, Estimate: valueAt(p, median), Low: valueAt(p, low), High: valueAt(p, high), Identified: high-low < widestIdentified}
		e.AtEdge = min(median, 1-median) < edge && min(low, 1-high) < (high-low)/10
		e.Narrowing = high-low < stillNarrowing*(halfway.quantile(d, 1-tail)-halfway.quantile(d, tail))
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

func (c *Calibration) scores(unfitted, fitted []trial) []Score {
	_, before := c.pointsOf(unfitted)
	points, after := c.pointsOf(fitted)
	scores := make([]Score, len(c.targets))
	for i, p := range points {
		target := c.observations[i].target
		s := &scores[target]
		part := &s.Fitted
		if p.HeldOut {
			part = &s.HeldOut
		}
		if *part == nil {
			*part = &Errors{Error: c.errorsOf(after, p.HeldOut)[target], Before: c.errorsOf(before, p.HeldOut)[target]}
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
		warn(!e.Identified, "The observations do not pin down %s: most of its range fits.", e.Key)
		warn(e.AtEdge, "The values of %s that fit lie at an end of its range. Widen the range, if it can go further.", e.Key)
		for _, later := range r.Parameters[i+1:] {
			warn(slices.Contains(e.TradesWith, later.Key), "%s and %s can make up for each other, so the observations say more of the pair than of either.", e.Key, later.Key)
		}
	}
	for _, s := range r.Targets {
		warn(s.Fitted != nil && 2*s.Fitted.Inside < s.Fitted.Observations,
			"Fitted runs miss most of the observations of %s. The ranges show which values miss least, and may be too narrow.", s.Name)
		warn(s.HeldOut != nil && s.HeldOut.Error > s.HeldOut.Before, "On what was held out of %s, the fit does worse than no fit.", s.Name)
	}
	warn(!slices.ContainsFunc(r.Targets, func(s Score) bool { return s.HeldOut != nil }),
		"Nothing was held out, so the fit is untested. Give another target with hold_out: true, or a series.")
	warn(slices.ContainsFunc(r.Parameters, func(e Estimate) bool { return e.Narrowing }), "The ranges were still narrowing, so more trials would narrow them further.")
	return all
}
