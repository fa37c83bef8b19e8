package graph

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/sim"
)

// barabasiAlbert starts from a clique of m+1 agents, and has each later agent
// follow m distinct earlier ones, chosen in proportion to their degree.
func barabasiAlbert(c Config) (generator, error) {
	m := or(c.M, 3)
	if m < 1 {
		return nil, sim.BadSetting("m", "is %d; use at least 1", m)
	}
	return func(draws sim.Draws, people sim.People) (source, error) {
		n := people.Len()
		clique := min(n, m+1)
		size := float64(clique*(clique-1)/2) + float64(n-clique)*float64(m)
		return source{items: n, size: size, add: attachment{draws, uint64(m)}.addMany}, nil
	}, nil
}

// attachment works out any agent's ties without storing the others'. An end of a
// random earlier tie is an agent chosen by degree, and if it is that tie's target
// it can be worked out in the same way, in two hops on average (Sanders and
// Schulz, arXiv:1602.07106).
type attachment struct {
	draws sim.Draws
	m     uint64
}

// hop picks an end for the jth tie of an agent beyond the clique. It is the agent
// to, or if further is 1, the target of that agent's tie number next.
func (at attachment) hop(agent sim.Agent, j uint32) (to sim.Agent, next uint32, further uint64) {
	// Ends come m at a time: one lot for each member of the clique, then two for
	// each later agent, its own and its targets'.
	lot, rest := bits.Mul64(at.draws.Bits(agent, j), 2*uint64(agent)-at.m-1)
	if lot <= at.m {
		return sim.Agent(lot), 0, 0
	}
	lot += at.m + 1
	return sim.Agent(lot / 2), uint32(rest >> 32 * at.m >> 32), lot % 2
}

// addOne is the plain way to append an agent's ties.
func (at attachment) addOne(ties [][2]sim.Agent, agent sim.Agent) [][2]sim.Agent {
	first := len(ties)
	for try := uint32(0); len(ties)-first < min(int(at.m), int(agent)); try++ {
		tie := [2]sim.Agent{agent, sim.Agent(try)}
		for to, j, further := agent, try, uint64(1); further == 1 && uint64(agent) > at.m; tie[1] = to {
			to, j, further = at.hop(to, j)
		}
		if !slices.Contains(ties[first:], tie) {
			ties = append(ties, tie)
		}
	}
	return ties
}

// addMany gives what addOne does for the agents in [from, to), four times as fast.
// All ties take a hop at a time, so that no branch depends on chance.
func (at attachment) addMany(ties [][2]sim.Agent, from, to int) [][2]sim.Agent {
	m := int(at.m)
	for ; from < min(to, m+1); from++ {
		ties = at.addOne(ties, sim.Agent(from))
	}
	var room [partSize]openTie
	for agents := len(room) / m; from < to; from += agents {
		first, count := len(ties), min(agents, to-from)*m
		ties = slices.Grow(ties, count)[:first+count]
		made, open := ties[first:], room[:count]
		for i, agent, j := 0, sim.Agent(from), 0; i < count; i++ {
			made[i], open[i] = [2]sim.Agent{agent, agent}, openTie{uint16(i), uint16(j)}
			if j++; j == m {
				agent, j = agent+1, 0
			}
		}
		for len(open) > 0 {
			open = at.hopAll(made, open)
		}
		at.redoRepeats(made)
	}
	return ties
}

// An openTie's target is that of the jth tie of the agent that it points to now.
type openTie struct{ index, j uint16 }

// hopAll returns the ties that are still open after one more hop.
func (at attachment) hopAll(ties [][2]sim.Agent, open []openTie) []openTie {
	kept := uint64(0)
	for _, o := range open {
		target := &ties[o.index][1]
		to, j, further := at.hop(*target, uint32(o.j))
		*target, open[kept] = to, openTie{o.index, uint16(j)}
		kept += further
	}
	return open[:kept]
}

// redoRepeats draws again the ties of the rare agents who chose a target twice.
func (at attachment) redoRepeats(ties [][2]sim.Agent) {
	for m := int(at.m); len(ties) > 0; ties = ties[m:] {
		own, repeated := ties[:m], false
		for i := 1; i < len(own); i++ {
			for _, earlier := range own[:i] {
				repeated = repeated || earlier[1] == own[i][1]
			}
		}
		if repeated {
			at.addOne(own[:0], own[0][0])
		}
	}
}
