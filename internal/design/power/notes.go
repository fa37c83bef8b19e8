package power

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
)

// notes say what a reader must know to use the advice.
func (p *Pilot) notes(a Advice, goal Goal) []string {
	notes := []string{}
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	byRun := slices.ContainsFunc(a.Effects, func(n Need) bool { return n.Pilot.Unit == analysis.UnitRun })
	strictest := a.Effects[0].Alpha
	note(len(goal.Effects) == 0, "This takes each effect to be as large as the pilot's estimate, which is mostly noise in a small pilot. "+
		"Give the smallest difference that matters with --effect.")
	note(strictest < analysis.Alpha,
		"The study tests %.0f effects, so Holm's adjustment may need a p-value below %.2g. Fewer outcomes or arms would need a smaller study.",
		analysis.Alpha/strictest, strictest)
	note(byRun && a.Other == nil, "A whole run is one observation, so add seeds. What more agents would give was not measured: %s.", p.untried)
	note(a.Other != nil, "Each size is planned from its own pilot, and with few seeds one can need several times as many as the other by luck alone. "+
		"Size may also change the effect itself, as it does a count, or a treatment of a fixed number of agents.")
	note(byRun && p.ran.Seeds < 2*pilotSeeds, "A pilot of %d seeds leaves the spread uncertain, and the sizes allow for that. A larger pilot usually lowers them.",
		p.ran.Seeds)
	note(!byRun && p.results.Plan.Cells[0].SamePeople && p.ran.Seeds < fewestToSplit,
		"Further seeds ask the same people again, which only averages out the luck of their replies. "+
			"To measure how far that helps, run %d replicates, and give that results file as the pilot.", fewestToSplit)
	note(p.results.Learned(), "Under mind.learn the budget sets the calls, so they would not grow as is shown here.")
	if p.study != nil && a.Needed != nil {
		budget, needed := p.study.Mind.Budget, a.Needed
		note(budget.Calls != nil && needed.Calls > *budget.Calls || budget.USD != nil && needed.CostUSD != nil && *needed.CostUSD > *budget.USD,
			"That is more than mind.budget allows, so the study would pause.")
	}
	return notes
}
