package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
)

// A Standing is how an arm did in the rounds that chose the winner.
type Standing struct {
	Arm    string `json:"arm"`
	Rounds int    `json:"rounds"` // that it took part in
	// Mean is its outcome over those rounds, or nil if it had none. An arm lasted partly by luck, so this flatters the leaders.
	Mean *float64 `json:"mean"`
}

// halvings is how many rounds leave one of so many arms.
func halvings(arms int) int { return bits.Len(uint(arms - 1)) }

func half(arms int) int { return (arms + 1) / 2 }

// ranking orders the candidates after so many rounds: by how long they lasted, and then by their mean over all that they ran.
// Those that lasted equally ran under the same seeds, so the luck of a seed favours none of them.
func (s *searcher) ranking(rounds int) []Standing {
	standings := make([]Standing, len(s.candidates))
	for i, arm := range s.candidates {
		var sum, weight float64
		standings[i].Arm = arm
		for _, r := range s.Rounds[:rounds] {
			if slices.Contains(r.Arms, arm) {
				standings[i].Rounds++
			}
			if mean, has := r.Means[arm]; has {
				sum, weight = sum+mean*float64(r.Seeds*r.Agents), weight+float64(r.Seeds*r.Agents)
			}
		}
		if weight > 0 {
			standings[i].Mean = new(sum / weight)
		}
	}
	merit := func(st Standing) float64 {
		switch {
		case st.Mean == nil:
			return math.Inf(-1)
		case s.outcome.Better == analysis.Lower:
			return -*st.Mean
		}
		return *st.Mean
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Or(b.Rounds-a.Rounds, cmp.Compare(merit(b), merit(a))) })
	return standings
}

// survivors lists the arms that are left after so many rounds, in the study's order.
func (s *searcher) survivors(rounds int) []string {
	left := len(s.candidates)
	for range rounds {
		left = half(left)
	}
	best := s.ranking(rounds)[:left]
	return slices.DeleteFunc(slices.Clone(s.candidates), func(arm string) bool {
		return !slices.ContainsFunc(best, func(st Standing) bool { return st.Arm == arm })
	})
}
