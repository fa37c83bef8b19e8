package analysis

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/sim"
)

// An imitation is the error that a learned surrogate adds to one metric in one cell. The zero value adds none.
type imitation struct {
	metric sim.Metric
	// ofSpread is the part of the variance between seeds that may be the surrogate's. Each seed's surrogate is fitted
	// to its own resample of the model's answers, but all resample the same ones, so that part does not average out.
	ofSpread float64
	// perPerson turns the variance of one person's value into that of the error in everyone's mean. It is about one over the examples.
	perPerson float64
	// perEvent turns a run's count of events into the variance of its error. It is about the decisions that one example stands for.
	perEvent float64
	// feedback is how many times more of that error agents' influence on each other is taken to add.
	feedback float64
	// drawn is set if seeds differ in their fitted values too. The variance that those cause is doubt about them, which does not average out.
	drawn FittedValues
}

// betweenCells is the error in a difference from another cell. Trees understate what sets an arm apart, and where agents
// interact, what they miss would have spread. Doubling the standard error for that is a rule of thumb, from runs on fake teachers.
func (im imitation) betweenCells(c Cell) imitation {
	if c.Interact {
		im.feedback = 3
	}
	return im
}

// imitation takes the worst of the worlds' kinds of decision, and adds the metric's own probe. Other probes change nothing.
func (all learned) imitation(p Plan, cell int, m sim.Metric) imitation {
	im, ofProbe := imitation{metric: m, drawn: p.Drawn}, 0.0
	for _, l := range all {
		asked := m.World == probe.Name && l.measuredBy(m)
		unrelated := strings.HasPrefix(l.Purpose, probe.Name+".") && !asked && !mayReadProbes(m, p.Cells[cell])
		if l.Cell != cell || l.BySurrogate == 0 || unrelated {
			continue
		}
		runs := float64(l.runs)
		inRun, examples := float64(l.BySurrogate)/runs, l.ownWorth
		if runs > 1 { // resampling adds an error of its own, which does average out
			examples /= 1 + 1/runs
		}
		im.ofSpread = max(im.ofSpread, min(1, 2*inRun/(inRun+l.worth)))
		im.perEvent = max(im.perEvent, inRun/examples)
		if share := float64(l.BySurrogate) / float64(l.Decisions); asked {
			ofProbe = share/examples + share/float64(l.Decisions) // the fit, and the draws from it
		} else { // a kind that few agents meet can move only those few
			im.perPerson = max(im.perPerson, min(share, inRun/float64(p.Cells[cell].Agents))/examples)
		}
	}
	im.perPerson += ofProbe
	return im
}

// mayReadProbes reports whether a metric is one of the study's own, which can be made of any other.
func mayReadProbes(m sim.Metric, c Cell) bool {
	return m.World != probe.Name && m.World != attitude.Name && !slices.Contains(c.Worlds, m.World)
}

// variance is the error of having only a sample of the model's answers, for the mean of a column. The spread between seeds can
// miss it: if the examples are too few to show that a group or an arm differs, then every seed's surrogate agrees that it does not.
// known is false if nothing tells how far people's values spread, so that only the least error is allowed for.
func (im imitation) variance(c column) (_ float64, known bool) {
	if im.ofSpread == 0 {
		return 0, true
	}
	var mean sample
	for _, seed := range slices.Sorted(maps.Keys(c)) {
		s, n := c[seed], float64(len(c))
		mean.value, mean.spread, mean.outside, mean.per = mean.value+s.value/n, mean.spread+s.spread/n, mean.outside+s.outside/n, mean.per+s.per/n
	}
	least, greatest := ends(im.metric.Range)
	scale, width, spread := im.perPerson/max(1-mean.outside, 1e-9), greatest-least, mean.spread
	widest := max((greatest-mean.value)*(mean.value-least), 0) // if everyone were at one end or the other
	switch {
	case isCount(im.metric):
		scale, width, spread = im.perEvent/max(mean.per, 1), 1, math.Abs(mean.value)
	case math.IsInf(width, 0):
		if width = math.Abs(mean.value); width == 0 {
			width = 1
		}
	case im.metric.Unit == sim.Share && spread == 0:
		spread = widest
	case (im.metric.Mean || im.metric.World == probe.Name) && spread == 0:
		spread = widest / 3 // as if values were spread evenly
	}
	// Two more examples at the far end of the range keep answers that were all alike from being certain.
	return (1 + im.feedback) * (spread + 2*width*width*scale) * scale, spread > 0 || im.metric.Unit == sim.Share || im.metric.World == probe.Name
}

// widen adds the error of each term's surrogate to an estimate of their sum. Their errors are not paired.
func widen(in Interval, terms ...term) Interval {
	ofSpread, least, known := 0.0, 0.0, true
	for _, t := range terms {
		variance, isKnown := t.variance(t.column)
		ofSpread, least, known = max(ofSpread, t.ofSpread), least+t.weight*t.weight*variance, known && isKnown
	}
	if drawn := terms[0].drawn; drawn != nil && in.Low != nil {
		_, values := combine(terms...)
		ofSpread = min(ofSpread+drawn.explain(sharedSeeds(terms), values), 1)
	}
	if in.Low == nil || ofSpread == 0 {
		return in
	}
	n, chance := float64(in.N), in.standardError*in.standardError
	if in.constant && len(terms) > 1 && !known { // equal differences then count for about what they do in the sign test
		chance = in.Estimate * in.Estimate / n
	}
	if chance+least == 0 { // as when all of a calibrated study's runs agree
		return in
	}
	// Of the two measures of the surrogate's error, the one that gives the wider interval is taken.
	// The least error is not estimated from the units, so it adds degrees of freedom (Satterthwaite).
	growth := 1 + least/chance
	wider := in.plus(chance, least, min((n-1)*growth*growth, manyDegrees))
	if bySeeds := in.plus(chance, ofSpread*n*chance, n-1); in.Unit == UnitRun && *bySeeds.High > *wider.High {
		wider = bySeeds
	}
	wider.Low, wider.High = new(min(*wider.Low, *in.Low)), new(max(*wider.High, *in.High))
	return wider
}

// manyDegrees of freedom make Student's distribution as good as normal.
const manyDegrees = 1000

// plus gives an estimate the limits of two variances: one that more units would shrink, and one that they would not.
func (in Interval) plus(chance, lasting, degrees float64) Interval {
	out := Interval{Estimate: in.Estimate, Unit: in.Unit, N: in.N, standardError: math.Sqrt(chance + lasting), lasting: lasting, degrees: degrees}
	return out.withLimits()
}

// perPost is the error in a count that is divided among the posts of a column.
func (im imitation) perPost(c column) imitation {
	posts := 0.0
	for _, s := range c {
		posts += s.per
	}
	im.perEvent /= max(posts/float64(max(len(c), 1)), 1)
	return im
}

// overRuns is the interval for a metric's mean, from its value in each run.
func (im imitation) overRuns(values []float64) Interval {
	in := overRuns(values)
	return widen(in, term{column{0: {value: in.Estimate}}, im, 1}).within(im.metric.Range)
}
