package opinion

import (
	"math/bits"
	"runtime/debug"
	"slices"

	"github.com/throng/throng/sim"
)

// audiences is who hears each influencer: its neighbours, or where ties are
// one-way its followers, apart from other influencers.
type audiences struct {
	roles     roles
	signposts []uint32
	starts    []uint32 // by rank: where its audience begins in listeners, and then the end
	listeners []sim.Agent
}

func (au *audiences) of(rank uint32) []sim.Agent {
	return au.listeners[au.starts[rank]:au.starts[rank+1]]
}

// findAudiences passes over the network three times, and never holds more of it
// than the audiences: to find degrees, to size the audiences, and to fill them.
func findAudiences(s *sim.Step, society sim.Society, influencers int) (*audiences, error) {
	// between reports a pass as its usual part of the whole time.
	between := func(from, to float64) func(float64) {
		return func(done float64) { s.Report("building the network", from+done*(to-from)) }
	}
	agents, mutual := society.People.Len(), society.Network.Mutual
	w := newSweeper(s, society.Network, agents, roomy)
	degrees, err := countDegrees(w, agents, between(0, 0.25))
	if err != nil {
		return nil, err
	}
	r := chooseInfluencers(s, degrees, influencers)
	// Each size is two places late. Summed they are starts one place late, and
	// filling an audience moves its start on to that of the next.
	starts := make([]uint32, influencers+2)
	s.Parallel(len(r), func(from, to int) {
		for i := from; i < to; i++ {
			for members, rank := r[i].members, r[i].before; members != 0; members, rank = members&(members-1), rank+1 {
				starts[rank+2] = degrees.of(sim.Agent(i*perWord + bits.TrailingZeros32(members)))
			}
		}
	})
	err = w.sweep(func(notes []note, ties [][2]sim.Agent) []note {
		ties = r.keepTo(1, r.keepFrom(ties))
		if notes = appendReversed(notes, ties); mutual {
			notes = append(notes, ties...)
		}
		return notes
	}, func(notes []note) { r.discount(notes, starts[2:]) }, between(0.25, 0.45))
	if err != nil {
		return nil, err
	}
	for rank := range influencers {
		starts[rank+2] += starts[rank+1]
	}
	w = newSweeper(s, society.Network, agents, cramped)
	tidy(agents)
	listeners := make([]sim.Agent, starts[influencers+1])
	err = w.sweep(func(notes []note, ties [][2]sim.Agent) []note {
		// Whether a listener's followee is an influencer is quicker to look up once sorted.
		if notes, ties = r.split(notes, ties); mutual {
			notes = append(notes, r.keepTo(0, ties)...)
		}
		return notes
	}, func(notes []note) { r.enrol(notes, starts[1:], listeners) }, between(0.45, 1))
	tidy(agents)
	between(1, 1)(1)
	return &audiences{r, r.signposts(influencers), starts, listeners}, err
}

// tidy frees garbage in a very large run. Go would wait until there was as much
// of it as of all else.
func tidy(agents int) {
	if agents > 1<<26 {
		debug.FreeOSMemory()
	}
}

// The functions below take most of a large network's time. They filter by
// arithmetic, since a branch on a role would be mispredicted.

// keepFrom keeps, in place, the ties whose follower is an influencer.
func (r roles) keepFrom(ties [][2]sim.Agent) [][2]sim.Agent {
	kept := 0
	for _, tie := range ties {
		ties[kept] = tie
		kept += r.bit(tie[0])
	}
	return ties[:kept]
}

// keepTo keeps those whose followee's [roles.bit] is as given. Followees lie far apart,
// so they are looked up in a loop of their own, where the waits for memory overlap.
func (r roles) keepTo(bit int, ties [][2]sim.Agent) [][2]sim.Agent {
	var members [256]uint32
	kept := 0
	for some := range slices.Chunk(ties, len(members)) {
		for i, tie := range some {
			members[i] = r[tie[1]/perWord].members
		}
		for i, tie := range some {
			ties[kept] = tie
			kept += 1 ^ bit ^ int(members[i]>>(tie[1]%perWord)&1)
		}
	}
	return ties[:kept]
}

// split appends listeners' ties to notes, reversed, and keeps influencers' in place.
func (r roles) split(notes []note, ties [][2]sim.Agent) (_ []note, kept [][2]sim.Agent) {
	added, influencers := resize(notes, len(notes)+len(ties)), 0
	for i, tie := range ties {
		added[len(notes)+i-influencers], ties[influencers] = note{tie[1], tie[0]}, tie
		influencers += r.bit(tie[0])
	}
	return added[:len(added)-influencers], ties[:influencers]
}

func appendReversed(notes []note, ties [][2]sim.Agent) []note {
	for _, tie := range ties {
		notes = append(notes, note{tie[1], tie[0]})
	}
	return notes
}

// discount takes one from the size of each influencer that a note is to.
func (r roles) discount(notes []note, sizes []uint32) {
	for _, n := range notes {
		sizes[r.rank(n[0])]--
	}
}

// enrol adds each note's listener to the audience of the one it is to, if that is
// an influencer. next holds where each audience's next listener goes.
func (r roles) enrol(notes []note, next []uint32, listeners []sim.Agent) {
	kept := 0
	for _, n := range notes {
		notes[kept] = note{sim.Agent(r.rank(n[0])), n[1]}
		kept += r.bit(n[0])
	}
	for i, n := range notes[:kept] {
		notes[i][0] = sim.Agent(next[n[0]])
		next[n[0]]++
	}
	for _, n := range notes[:kept] {
		listeners[n[0]] = n[1]
	}
}
