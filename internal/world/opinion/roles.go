package opinion

import (
	"math"
	"math/bits"
	"sort"
	"sync"

	"github.com/throng/throng/sim"
)

// roles says who is an influencer, and ranks those from 0 in order of id.
type roles []block

type block struct {
	members uint32 // a bit for each of perWord agents
	before  uint32 // influencers in earlier blocks
}

// bit is 1 for an influencer, and else 0.
func (r roles) bit(a sim.Agent) int  { return int(r[a/perWord].members >> (a % perWord) & 1) }
func (r roles) has(a sim.Agent) bool { return r.bit(a) == 1 }

// rank counts the influencers with lower ids.
func (r roles) rank(a sim.Agent) uint32 {
	b := r[a/perWord]
	return b.before + uint32(bits.OnesCount32(b.members&(1<<(a%perWord)-1)))
}

// find returns the influencer of a rank. It is quick if that is soon after from.
func (r roles) find(rank uint32, from sim.Agent) sim.Agent {
	const near = 256
	i := int(from / perWord)
	if i+near < len(r) && r[i+near].before <= rank {
		i = sort.Search(len(r), func(i int) bool { return r[i].before > rank }) - 1
	}
	for i+1 < len(r) && r[i+1].before <= rank {
		i++
	}
	members := r[i].members
	for range rank - r[i].before {
		members &= members - 1
	}
	return sim.Agent(i*perWord + bits.TrailingZeros32(members))
}

// A degree stops at 65,535, so the few hubs above that count as equals.
type degree = uint16

const degreeBytes = 2

// countDegrees counts neighbours or, where ties are one-way, followers.
func countDegrees(w *sweeper, agents int, report func(float64)) ([]degree, error) {
	degrees := make([]degree, agents)
	return degrees, w.sweep(func(notes []note, ties [][2]sim.Agent) []note {
		for _, tie := range ties {
			notes = append(notes, note{tie[1], 1})
		}
		// A follower's ties tend to come together, and then share a note.
		for i, first := 0, 0; w.network.Mutual && i < len(ties); i++ {
			if i+1 == len(ties) || ties[i+1][0] != ties[i][0] {
				notes, first = append(notes, note{ties[i][0], sim.Agent(i + 1 - first)}), i+1
			}
		}
		return notes
	}, func(notes []note) {
		for _, n := range notes {
			degrees[n[0]] = degree(min(sim.Agent(degrees[n[0]])+n[1], math.MaxUint16))
		}
	}, report)
}

// chooseInfluencers takes those of highest degree. Of the many who have the least
// degree that qualifies, it takes evenly spaced ones, so that no range of ids is favoured.
func chooseInfluencers(s *sim.Step, degrees []degree, count int) roles {
	least, wanted, tied := cutOff(s, degrees, count)
	r := make(roles, (len(degrees)+perWord-1)/perWord)
	s.Parallel(len(r), func(from, to int) {
		for i := from; i < to; i++ {
			var above, below uint32
			some := degrees[i*perWord : min(i*perWord+perWord, len(degrees))]
			for j, d := range some {
				above |= (least - uint32(d)) >> 31 << (j % perWord)
				below |= (uint32(d) - least) >> 31 << (j % perWord)
			}
			r[i] = block{above, (1<<len(some) - 1) &^ (above | below)} // for now, before holds the tied
		}
	})
	start := s.Draws("influencers").For(0, 0)
	credit, before := start.IntN(tied), 0
	for i := range r {
		for ties := r[i].before; ties != 0; ties &= ties - 1 {
			if credit += wanted; credit >= tied {
				r[i].members, credit = r[i].members|ties&-ties, credit-tied
			}
		}
		r[i].before = uint32(before)
		before += bits.OnesCount32(r[i].members)
	}
	return r
}

// cutOff returns the least degree among the top count, how many of those have
// it, and how many agents do.
func cutOff(s *sim.Step, degrees []degree, count int) (least uint32, wanted, tied int) {
	const piece = 1 << 24
	var mu sync.Mutex
	having := make([]int, math.MaxUint16+1)
	s.Tasks((len(degrees)+piece-1)/piece, func(i int) {
		own := new([math.MaxUint16 + 1]uint32)
		for _, d := range degrees[i*piece : min(i*piece+piece, len(degrees))] {
			own[d]++
		}
		mu.Lock()
		defer mu.Unlock()
		for d, n := range own {
			having[d] += int(n)
		}
	})
	for least = math.MaxUint16; having[least] < count; least-- {
		count -= having[least]
	}
	return least, count, having[least]
}
