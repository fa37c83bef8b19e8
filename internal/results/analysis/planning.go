package analysis

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/study"
)

// This file is what planning a study needs to know of how it will be analysed.

// Alpha is the level of every test, before Holm's adjustment.
const Alpha = alpha

// Variance splits an estimate's variance into the part that more units would shrink, and that of a surrogate or a coder, which they would not.
func (in Interval) Variance() (shrinking, lasting float64) {
	if in.constant {
		return 0, in.lasting
	}
	return max(in.standardError*in.standardError-in.lasting, 0), in.lasting
}

// ByRespondent reports whether an outcome's effects take the respondent as the unit, and not the run.
func (p Plan) ByRespondent(o study.Outcome) bool {
	m := p.Metric(o.Metric)
	return fromRows(m) && (o.Split() || !isCount(m)) && !slices.ContainsFunc(p.Cells, func(c Cell) bool { return c.Interact || c.Record == "metrics" })
}

// Measures reports whether the slice is of an outcome, in any of its groups.
func (s Slice) Measures(o study.Outcome) bool {
	return s.Metric == o.Metric && len(o.By) == 0 == (s.By == "") && (s.Measure == o.Label() || strings.Replace(s.Measure, " per agent", "", 1) == o.Label())
}
