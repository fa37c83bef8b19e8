package network

import (
	"slices"

	"github.com/throng/throng/sim"
)

// smallWorld is the Watts-Strogatz model: a ring on which each agent follows
// the next k/2, with some ties moved to agents beyond its neighbours.
func smallWorld(c Config) (generator, error) {
	if k := or(c.K, 2); k < 2 || k%2 != 0 {
		return nil, sim.BadSetting("k", "is %d, but an agent has as many neighbours on each side; use an even number from 2", k)
	}
	rewire := or(c.Rewire, 0.1)
	return func(draws sim.Draws, people People) (source, error) {
		n := people.Len()
		k := or(c.K, min(6, max(2, (n-1)/2*2)))
		if k >= n {
			return source{}, sim.BadSetting("k", "%d neighbours need more than the %d agents; lower k, or add agents", k, n)
		}
		half, strangers := k/2, n-1-k
		around := func(place int) int { return place - n*sim.Class(place >= n) }
		// moved returns where an agent's jth tie is moved to, if it is.
		moved := func(agent, j int) (int, bool) {
			r := draws.For(sim.Agent(agent), uint32(j))
			if r.Float64() >= rewire || strangers == 0 {
				return 0, false
			}
			return around(agent + half + 1 + r.IntN(strangers)), true
		}
		// movesTo reports whether one of an agent's ties is moved to another.
		movesTo := func(agent, other int) bool {
			for j := 1; j <= half; j++ {
				if to, ok := moved(agent, j); ok && to == other {
					return true
				}
			}
			return false
		}
		return source{items: n, size: float64(n) * float64(half), add: oneByOne(func(ties [][2]sim.Agent, agent int) [][2]sim.Agent {
			for j := 1; j <= half; j++ {
				to, ok := moved(agent, j)
				repeats := ok && slices.Contains(ties[len(ties)-(j-1):], [2]sim.Agent{sim.Agent(agent), sim.Agent(to)})
				if !ok || repeats || to < agent && movesTo(to, agent) { // no pair is tied twice
					to = around(agent + j)
				}
				ties = append(ties, [2]sim.Agent{sim.Agent(agent), sim.Agent(to)})
			}
			return ties
		})}, nil
	}, nil
}
