package epidemic

import "github.com/throng/throng/sim"

func rule(v *view, _ sim.Rand) answer { return answer{Choice: v.pull() > v.nerve} }

// pull is the share of agents that rules keep home in a situation. It is an
// assumption, fitted to no data, and docs/epidemic.md states it.
func (v *view) pull() float32 {
	worry := 0.4 * (v.risk + v.fear)
	if v.recovered {
		worry /= 4
	}
	pull := 1 - (1-worry)*(1-0.7*flag(v.ill))*(1-max(v.attitude, 0)/2)
	pull *= 1 + min(v.attitude, 0)/2
	if v.works {
		pull *= 0.4 + 0.6*min(v.money/30, 1)
	}
	return pull
}
