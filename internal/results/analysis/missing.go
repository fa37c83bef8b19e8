package analysis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/study"
)

// An Answering counts the decisions of one kind, and those with no answer.
type Answering struct {
	Decisions int    `json:"decisions"`
	Missing   Counts `json:"missing"` // by reason

	learned                        bool // a learned surrogate answered some
	bySurrogate, missedBySurrogate int
	world                          string
	minds                          Counts
	first                          int // the first step with a missing answer
}

// judged gives the missing answers, and the decisions that they are a share of. A learned surrogate is left out, unless it misses
// more: it answers nearly all that it is given, which would hide how often the model, whose answers it learns from, does not.
func (a Answering) judged() (missing, of int) {
	missing, of = a.Missing.Total()-a.missedBySurrogate, a.Decisions-a.bySurrogate
	if a.learned && missing*a.Decisions >= a.Missing.Total()*of && of > 0 {
		return missing, of
	}
	return a.Missing.Total(), a.Decisions
}

// MissingShare is the share of the kind's decisions that have no answer, of those that [Answering.Whose] names.
func (a Answering) MissingShare() float64 {
	missing, of := a.judged()
	return float64(missing) / float64(of)
}

// Whose goes before the kind's name if its missing answers are judged among the model's decisions alone, and is otherwise empty.
func (a Answering) Whose() string {
	if _, of := a.judged(); of < a.Decisions {
		return "the model's "
	}
	return ""
}

func (a *Answering) add(step int, mind, status string, count int) {
	if a.minds[mind] += count; IsSurrogate(mind) {
		a.bySurrogate += count
	}
	if a.Decisions += count; status == "ok" {
		return
	}
	if len(a.Missing) == 0 || step < a.first {
		a.first = step
	}
	if a.Missing[status] += count; IsSurrogate(mind) {
		a.missedBySurrogate += count
	}
}

// manyMissing is the share of a kind's decisions above which missing answers are worth a warning.
const manyMissing = 0.05

// warnOfMissing judges each kind of decision alone, since a rare one can carry a whole outcome.
func (res *Results) warnOfMissing(cell int) {
	const leftOut = "They are left out, which biases results if they are not missing at random."
	c, baseline := res.Plan.Cells[cell], res.Plan.baseline(cell)
	for _, purpose := range slices.Sorted(maps.Keys(res.Health[cell].Kinds)) {
		own, other := res.Health[cell].Kinds[purpose], res.Health[baseline].Kinds[purpose]
		switch share := own.MissingShare(); {
		case share > manyMissing:
			res.warn("%.0f%% of %s decisions%s have no answer (%s). %s", 100*share, own.Whose()+purpose, res.inCell(c), own.Missing, leftOut)
		case other != nil && other.MissingShare() <= manyMissing && missDifferently(*own, *other):
			res.warn("%s of %s decisions%s have no answer, against %s%s. %s",
				Percent(share), own.Whose()+purpose, res.inCell(c), Percent(other.MissingShare()), res.inCell(res.Plan.Cells[baseline]), leftOut)
		}
	}
}

// missDifferently reports whether two shares of missing answers are a point or more apart, and three standard errors.
func missDifferently(a, b Answering) bool {
	missingA, ofA := a.judged()
	missingB, ofB := b.judged()
	pooled := float64(missingA+missingB) / float64(ofA+ofB)
	gap, variance := a.MissingShare()-b.MissingShare(), pooled*(1-pooled)*(1/float64(ofA)+1/float64(ofB))
	return gap*gap >= 0.01*0.01 && gap*gap > 9*variance
}

// Fallbacks is the [Slice.Caution] of a metric over a cell's whole runs.
func (res *Results) Fallbacks(cell int) string { return res.fallbacks(study.Outcome{}, cell) }

// fallbacks words the missing answers that can reach an outcome in some cells, or is empty if none can.
// A world has to go on without an answer, and where agents interact, whatever follows can depend on that.
// Probes change nothing, and a world whose agents act alone leaves their missing answers out of its metrics.
func (res *Results) fallbacks(o study.Outcome, cells ...int) string {
	var parts []string
	for _, cell := range cells {
		for _, purpose := range res.Health[cell].incomplete {
			c, a := res.Plan.Cells[cell], res.Health[cell].Kinds[purpose]
			leftOut := a.world == probe.Name || !c.Interact && slices.Contains(c.Worlds, a.world)
			if !leftOut && (o.To == nil || a.first <= *o.To) {
				parts = append(parts, fmt.Sprintf("%s of %s%s", Percent(a.MissingShare()), a.Whose()+purpose, res.inCell(c)))
			}
		}
	}
	if parts == nil {
		return ""
	}
	return "may be moved by missing answers that the run went on without: " + english.WordSeries(parts, "and")
}
