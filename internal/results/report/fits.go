package report

import (
	"fmt"

	"github.com/throng/throng/internal/results/analysis"
)

func (r *Report) fitTable() Table {
	t := newTable("Condition", "#People", "#Error of the pilot alone", "#Error when fitted", "The fit is")
	for _, f := range r.results.Fits {
		t.add(r.cellWords(r.cellOf(f.Arm, f.Factors)), whole(f.Gain.N), fmt.Sprintf("%.4f", f.PilotError), fmt.Sprintf("%.4f", f.FittedError), f.Verdict)
	}
	return t
}

func (r *Report) fittedTable() Table {
	t := newTable("Outcome", "Condition", "#Agents", "#Pilot", "#Fitted", "#Agents’ SD", "#Pilot’s SD", "#Fitted SD")
	for _, f := range r.results.Fits {
		for _, row := range f.Rows {
			spread := func(m analysis.Moments) string { return when(!row.Share, number(m.SD)) }
			pilot, pilotSpread := "not asked", ""
			if row.Pilot != nil {
				pilot, pilotSpread = number(row.Pilot.Mean), spread(*row.Pilot)
			}
			t.add(row.Metric, r.cellWords(r.cellOf(f.Arm, f.Factors)), number(row.Agents.Mean), pilot, number(row.Fitted.Mean),
				spread(row.Agents), pilotSpread, spread(row.Fitted))
		}
	}
	return t
}
