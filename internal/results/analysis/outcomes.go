package analysis

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A column is an outcome in one group of one cell, by seed.
type column map[uint64]sample

// A table is one outcome's columns, by cell and group.
type table struct {
	plan       Plan
	outcome    study.Outcome
	metric     sim.Metric
	measure    string
	wording    Wording
	groups     []group
	coded      bool // the first variable's categories are labelled codes
	selects    bool // who is in a group turns on what happens in the run
	columns    []map[group]column
	imitations []imitation // by cell
}

// fewRespondents is how many answers are worth reading just to put an interval
// on an overall mean. Beyond it the interval is too narrow to matter.
const fewRespondents = 200_000

func (res *Results) addOutcomes(r *Reader) error {
	series, err := readSeries(r, r.Plan.Followed())
	if err != nil {
		return err
	}
	if r.Plan.Unchosen { // most of a platform's metrics count actions that nobody took
		r.Plan.Outcomes = slices.DeleteFunc(r.Plan.Outcomes, func(o study.Outcome) bool {
			return !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(series[o.Metric]))...), func(p point) bool { return p.value != 0 })
		})
		res.Plan = r.Plan
	}
	res.addTrajectories(r, series)
	var tables []*table
	res.Sweeps = r.Plan.Sweeps()
	for _, o := range r.Plan.Outcomes {
		m := newMeasurer(r, o, series[o.Metric])
		t, err := tabulate(m)
		if err == nil && o.By.Is(ByPostTreatment) {
			err = res.addPostTrajectories(m, t)
		} else if err == nil && slices.Contains(postColumns, m.metric.Value) && m.metric.Action == "" {
			err = res.warnOfOtherPosts(m)
		}
		if err != nil {
			return err
		}
		res.warnOfMissingRuns(t, r.Finished())
		res.addTable(t)
		tables = append(tables, t)
	}
	for _, family := range res.families() {
		judge(family)
	}
	res.addRobustness(tables)
	return nil
}

// warnOfMissingRuns reports the finished runs in which an outcome has no value.
func (res *Results) warnOfMissingRuns(t *table, finished []Run) {
	missing := Counts{}
	for _, run := range finished {
		if !slices.ContainsFunc(t.groups, func(g group) bool { _, ok := t.columns[run.Cell][g][run.Seed]; return ok }) {
			missing["in "+t.plan.Cells[run.Cell].Label()]++
		}
	}
	switch n := missing.Total(); {
	case n > 0 && n == len(finished):
		res.warn("The outcome %s has no value in any run.", t.measure)
	case n > 0:
		res.warn("The outcome %s leaves out %d of %d runs (%s), which have no value for it at the steps compared.", t.measure, n, len(finished), missing)
	}
}

// byAgent reports whether an outcome is worked out from its agents' rows, and not taken from the table metrics.
func (r *Reader) byAgent(o study.Outcome, m sim.Metric) bool {
	first := r.Plan.Cells[0]
	survey := fromRows(m) && !isCount(m) && !slices.ContainsFunc(r.Plan.Cells, func(c Cell) bool { return c.Interact || c.Record == "metrics" })
	// Runs cannot stand in for respondents if they have the same ones, since they then agree too well.
	recurring := first.Resampled || first.SamePeople && len(r.Runs) > 1
	return o.Split() || m.World == study.CodesKey || survey && (len(r.Plan.Cells) > 1 || recurring || first.Agents*len(r.Runs) <= fewRespondents)
}

func tabulate(m *measurer) (*table, error) {
	o := m.outcome
	t := &table{plan: m.Plan, outcome: o, metric: m.metric, columns: make([]map[group]column, len(m.Plan.Cells))}
	values, per := m.whole, ""
	if m.byAgent(o, m.metric) {
		var err error
		if values, err = m.split(); err != nil {
			return nil, err
		}
		if m.counts() && o.By.Is(ByPostTreatment) {
			per = "per post"
		} else if m.counts() {
			per = "per agent"
		}
	}
	t.wording, o.Metric = m.Plan.outcomeWording(o, per), strings.TrimSpace(o.Metric+" "+per)
	t.measure = o.Label()
	learning, err := m.learning()
	if err != nil {
		return nil, err
	}
	seen := map[group]bool{}
	for i := range t.columns {
		t.columns[i], t.imitations = map[group]column{}, append(t.imitations, learning.imitation(m.Plan, i, m.metric))
	}
	for _, run := range m.Finished() {
		for g, s := range values[run.ID] {
			s.hash = run.Hash
			inner(t.columns[run.Cell], g)[run.Seed], seen[g] = s, true
		}
	}
	t.groups, t.coded, t.selects = slices.SortedFunc(maps.Keys(seen), group.compare), m.coded, m.selects
	return t, nil
}

func (t *table) slice(cell int, g group) Slice {
	c := t.plan.Cells[cell]
	s := Slice{
		Outcome: t.measure, Measure: t.measure, Metric: t.outcome.Metric, By: t.outcome.By.String(), Group: g.name(),
		Factors: json.RawMessage(c.Factors), Mind: c.Mind, Wording: t.wording,
	}
	var parts []string
	for i, by := range t.outcome.By {
		if g[i].name != "" {
			parts = append(parts, by+" = "+g[i].name)
			s.Categories = append(s.Categories, [2]string{by, g[i].name})
		}
	}
	if parts != nil {
		s.Outcome += " [" + strings.Join(parts, ", ") + "]"
	} else if s.By != "" {
		s.Outcome += " [by " + s.By + "]"
	}
	return s
}

// reference is the human value to show beside a group. One that is a ratio
// applies to its own group alone, as that multiple of the cell's control.
func (t *table) reference(cell int, g group) *study.Reference {
	given := t.outcome.Reference
	if given == nil || given.RatioOf == "" {
		return given
	}
	control, values := t.columns[cell][t.groups[0]].mean()
	if g.name() != given.RatioOf || values == nil || t.groups[0][0].order != 0 {
		return nil
	}
	return &study.Reference{Value: given.Value * control.Estimate, Source: fmt.Sprintf("%s, as %g times %s", given.Source, given.Value, t.groups[0].name())}
}

// level estimates a column's mean, within the metric's range.
func (t *table) level(c column, im imitation) (Interval, []float64) {
	in, values := c.mean()
	in = in.within(t.metric.Range)
	// That all answers were alike, or that nobody did a thing, does not make it certain.
	if least, greatest := ends(t.metric.Range); in.certain() && (t.metric.World == probe.Name || in.Estimate == least || in.Estimate == greatest) {
		in = in.asUnanimous(t.metric.Range, c.size())
	}
	in, values = correct(widen(in, term{c, im, 1}), values, []term{{c, im, 1}})
	if t.metric.World == study.CodesKey {
		in = in.clamped(t.metric.Range)
	}
	return in.within(t.metric.Range), values
}

// size is how many people of equal weight a column rests on. Where the run is the unit, they are those of its largest run.
func (c column) size() (size float64) {
	var units []observation
	for _, seed := range slices.Sorted(maps.Keys(c)) {
		units, size = append(units, c[seed].units...), max(size, c[seed].size)
	}
	if units != nil {
		return effectiveSize(units)
	}
	return size
}

// judge gives a family of effects their p-values and verdicts.
func judge(effects []Effect) {
	var tested []*Effect
	var ps []float64
	for i := range effects {
		e := &effects[i]
		if e.Verdict = NoInterval; e.Low == nil {
			continue
		}
		if e.P, e.AdjustedP = new(e.p()), new(e.p()); !e.Placebo {
			tested, ps = append(tested, e), append(ps, *e.P)
		}
	}
	for i, adjusted := range holm(ps) {
		*tested[i].AdjustedP = adjusted
	}
	for i := range effects {
		switch e := &effects[i]; {
		case e.P == nil:
		case e.Placebo:
			e.Verdict = Chance
		case *e.AdjustedP < alpha && e.Estimate > 0:
			e.Verdict = Higher
		case *e.AdjustedP < alpha:
			e.Verdict = Lower
		case *e.P < alpha:
			e.Verdict = Suggestive
		case e.constant:
			e.Verdict, e.Needed = TooFew, signTestNeeds
		default:
			e.Verdict, e.Needed, e.NeedsBudget = Undetectable, e.needed(), e.beyondUnits()
		}
	}
}
