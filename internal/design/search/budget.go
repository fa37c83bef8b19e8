package search

import (
	"context"
	"math"
	"slices"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/results/analysis"
)

// Work is counted in units. One is a respondent in one arm if the study is divisible, and otherwise a run.
const (
	lastShare  = 0.2     // of the budget, that is kept for measuring the winner
	fewestLast = 4       // units in each arm of the last round
	mostSeeds  = 100_000 // that a study can have
	rehearsed  = 50      // respondents, to find what one costs
	// margin allows for a round that costs more than those before it.
	margin = 1.1
)

type cost struct{ Calls, USD float64 }

// leastUnits is the least work that takes so many arms to a measured winner.
func leastUnits(arms int) int {
	if arms == 1 {
		return 2 * fewestLast
	}
	return arms + leastUnits(half(arms))
}

// allot is how many units each arm gets in the coming round, if what is left of the budget buys so many in all.
// The rounds that drop arms get equal shares, so an arm's part doubles as the field halves.
// It is rounded up, since one unit matters most while they are few, and an arm that is dropped never returns.
func allot(arms, atFirst int, affordable float64) int {
	if arms == 1 {
		return max(int(affordable/2), fewestLast)
	}
	each := (1 - lastShare) / float64(halvings(atFirst))
	share := each / (each*float64(halvings(arms)) + lastShare)
	spare := affordable - float64(leastUnits(half(arms)))
	return max(int(min(math.Ceil(affordable*share/float64(arms)), spare/float64(arms))), 1)
}

// nextRound sizes the round for the arms that are left. One arm is the winner, and meets the baseline.
func (s *searcher) nextRound(ctx context.Context, left []string) (Round, error) {
	r := Round{Arms: left, Seed: s.plan.Design.Base.Seed, Seeds: 1, Agents: s.plan.Analysis.Cells[0].Agents}
	if len(left) == 1 {
		r.Arms = []string{s.baseline, left[0]}
	}
	for _, earlier := range s.Rounds {
		r.Seed += uint64(earlier.Seeds)
	}
	each, err := s.rehearse(ctx, r)
	if err != nil {
		return r, err
	}
	affordable, err := s.affordable(each)
	if err != nil {
		return r, err
	}
	if units := allot(len(left), len(s.candidates), affordable); s.divisible { // no run is larger than the study's own, which is known to fit
		r.Seeds = min((units+r.Agents-1)/r.Agents, mostSeeds)
		r.Agents = min(units/r.Seeds, r.Agents)
	} else {
		r.Seeds = min(units, mostSeeds)
	}
	s.Foreseen = cost{s.Foreseen.Calls + each.Calls*s.units(r), s.Foreseen.USD + each.USD*s.units(r)}
	return r, nil
}

// unitsPerRun is for a run of so many agents.
func (s *searcher) unitsPerRun(agents int) float64 {
	if s.divisible {
		return float64(agents)
	}
	return 1
}

func (s *searcher) units(r Round) float64 {
	return float64(len(r.Arms)*r.Seeds) * s.unitsPerRun(r.Agents)
}

// rehearse is the most that a unit of a round is likely to cost. That changes from round to round if arms share their past.
func (s *searcher) rehearse(ctx context.Context, r Round) (cost, error) {
	if !slices.ContainsFunc(s.plan.Conditions, (*engine.Condition).CallsModels) {
		return cost{}, nil
	}
	if s.divisible {
		r.Agents = rehearsed
	}
	p, err := s.study(ctx, r)
	if err != nil {
		return cost{}, err
	}
	estimate, err := design.EstimateStudy(ctx, p.Plan, 0)
	each := cost{Calls: estimate.Calls.High / s.units(r)}
	if estimate.CostUSD != nil {
		each.USD = estimate.CostUSD.High / s.units(r)
	}
	return each, err
}

// affordable is how many units the rest of the budget buys. A rehearsal's cost is corrected by what the rounds so far have really taken.
func (s *searcher) affordable(each cost) (float64, error) {
	buys := func(limit, each, spent, foreseen float64) float64 {
		if spent > 0 && foreseen > 0 {
			each *= margin * spent / foreseen
		}
		return (limit - spent) / each
	}
	budget, units := s.plan.Design.Base.Mind.Budget, math.Inf(1)
	if budget.Calls != nil && each.Calls > 0 {
		units = buys(float64(*budget.Calls), each.Calls, s.Spent.Calls, s.Foreseen.Calls)
	}
	if budget.USD != nil && each.USD > 0 {
		units = min(units, buys(*budget.USD, each.USD, s.Spent.USD, s.Foreseen.USD))
	}
	least, first := float64(leastUnits(len(s.candidates))), len(s.Rounds) == 0
	if first && units < least {
		return 0, refuse("mind.budget is too small to search %d arms, which takes up to %s calls at the very least; raise it, or search fewer arms",
			len(s.candidates), analysis.Figure(math.Ceil(least*each.Calls+s.Spent.Calls)))
	}
	runs, perRun := s.options.Runs, s.unitsPerRun(s.plan.Analysis.Cells[0].Agents)
	if runs == 0 && !math.IsInf(units, 1) {
		return units, nil
	} else if runs == 0 {
		runs = len(s.plan.Conditions) * len(s.plan.Analysis.Seeds)
	}
	left := float64(runs) * perRun
	if first && left < least {
		return 0, refuse("%d runs are too few to search %d arms; give --runs %.0f at the very least", runs, len(s.candidates), math.Ceil(least/perRun))
	}
	for _, r := range s.Rounds {
		left -= s.units(r)
	}
	return min(units, left), nil
}
