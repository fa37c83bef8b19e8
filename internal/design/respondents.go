package design

import (
	"context"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/internal/study"
)

// SetSize is the override that gives a study so many agents.
func SetSize(agents int) string { return fmt.Sprint("population.size=", agents) }

// Divisible reports whether a study can be run with any number of agents and still measure the same outcomes:
// its respondents are the unit, they are all drawn alike, and nothing in it counts on how many there are.
func Divisible(ctx context.Context, p *runner.Plan, outcomes ...study.Outcome) bool {
	fixed := func(s *study.Study) bool {
		return s.Has("network") || len(s.Population.Add) > 0 ||
			slices.ContainsFunc(s.Probes, func(q study.Probe) bool { return q.Sample != nil }) ||
			slices.ContainsFunc(s.Timeline, func(e study.Entry) bool { return e.Sample != nil })
	}
	if slices.ContainsFunc(p.Studies(), fixed) || slices.ContainsFunc(outcomes, func(o study.Outcome) bool { return !p.Analysis.ByRespondent(o) }) {
		return false
	}
	one, err := p.With(ctx, SetSize(1))
	return err == nil && !slices.ContainsFunc(one.Analysis.Cells, func(c analysis.Cell) bool { return c.Agents != 1 })
}
