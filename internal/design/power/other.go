package power

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/runner"
)

// What another number of agents does for a study whose unit is the run cannot be worked out, since a run shares some luck
// however large it is. So it is measured, by a second pilot of that size, and nothing is said of any third size.

// Other is the plan for a study at another number of agents.
type Other struct {
	File  string `json:"file"`
	Pilot Size   `json:"pilot"`
	// Effects are as in [Advice], for the study's own number of seeds.
	Effects []Need `json:"effects"`
	Needed  *Size  `json:"needed"`
}

// CheckAgents says why a study can have no second pilot of so many agents, if it cannot.
func CheckAgents(ctx context.Context, p *runner.Plan, agents int) error {
	first := p.Analysis.Cells[0]
	switch {
	case !slices.ContainsFunc(p.Analysis.Outcomes, byRun(p.Analysis)):
		return refuse("each respondent is an observation here, so one pilot shows what more agents give")
	case agents == first.Agents:
		return refuse("the study already has %d agents", agents)
	case first.SamePeople || first.Added == first.Agents:
		return refuse("the agents are the people that the study lists, so more would be copies of them")
	}
	resized, err := p.With(ctx, design.SetSize(agents-first.Added))
	if err != nil {
		return refuse("the study cannot run with %d agents: %w", agents, err)
	} else if slices.ContainsFunc(resized.Analysis.Cells, func(c analysis.Cell) bool { return c.Agents != agents }) {
		return refuse("the study's arms or factors set their own sizes")
	}
	return nil
}

// TryAgents makes a second pilot of the plan that the first was run from, with so many agents, in a file beside it and with what is left of the budget.
// With 0 it tries twice as many if that is free and can be done, and otherwise notes why not.
func (p *Pilot) TryAgents(ctx context.Context, plan *runner.Plan, agents int, drive runner.Driver) error {
	if agents == 0 {
		agents = 2 * p.ran.Agents
		if err := CheckAgents(ctx, plan, agents); err != nil {
			p.untried = err.Error()
			return ctx.Err()
		} else if slices.ContainsFunc(plan.Conditions, (*engine.Condition).CallsModels) {
			p.untried = fmt.Sprintf("that takes a second pilot, which costs calls. --agents %d runs one, for about twice what this one cost", agents)
			return nil
		}
	}
	size := design.SetSize(agents - plan.Analysis.Cells[0].Added)
	sets, budget := []string{size}, plan.Design.Base.Mind.Budget
	if budget.Calls != nil {
		sets = append(sets, fmt.Sprint("mind.budget.calls=", max(*budget.Calls-p.spent.Calls, 0)))
	}
	if budget.USD != nil {
		sets = append(sets, fmt.Sprint("mind.budget.usd=", max(*budget.USD-p.spent.CostUSD, 0)))
	}
	resized, err := plan.Into(fmt.Sprintf("%s-%d-agents.throng", strings.TrimSuffix(plan.Out(), ".throng"), agents)).With(ctx, sets...)
	if err != nil {
		return err
	}
	if p.other, err = Run(ctx, resized, p.ran.Seeds, drive); err == nil {
		p.other.sets = []string{size}
	}
	return err
}
