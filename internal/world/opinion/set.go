package opinion

import (
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/sim"
)

// A set holds some agents, or some ranks of influencers, and numbers its members from 0 in order.
type set []block

type block struct {
	members uint32 // a bit for each of perWord
	before  uint32 // members in earlier blocks
}

func newSet(among int) set { return make(set, (among+perWord-1)/perWord) }

// number makes ranks right, once the members are known.
func (r set) number() {
	before := 0
	for i := range r {
		r[i].before = uint32(before)
		before += bits.OnesCount32(r[i].members)
	}
}

// bit is 1 for a member, and else 0.
func (r set) bit(a sim.Agent) int  { return int(r[a/perWord].members >> (a % perWord) & 1) }
func (r set) has(a sim.Agent) bool { return r.bit(a) == 1 }

// rank counts the members below a.
func (r set) rank(a sim.Agent) uint32 {
	b := r[a/perWord]
	return b.before + uint32(bits.OnesCount32(b.members&(1<<(a%perWord)-1)))
}

// subset has the members whose ranks are in another set.
func (r set) subset(s *sim.Step, ranks set) set {
	sub := make(set, len(r))
	s.Parallel(len(r), func(from, to int) {
		for i := from; i < to; i++ {
			for left, rank := r[i].members, sim.Agent(r[i].before); left != 0; left, rank = left&(left-1), rank+1 {
				sub[i].members |= left & -left * uint32(ranks.bit(rank))
			}
		}
	})
	sub.number()
	return sub
}

// The ends of a tie, and what turns a mask of members into one of those in a set or out of it.
const (
	follower, followee = 0, 1
	inside, outside    = 0, math.MaxUint64
)

// match has a bit for each of up to 64 pairs, which is set if the agent at one end is on a side. The functions
// below, which take most of a large network's time, filter by it: a branch would be mispredicted,
// and in a loop that writes nothing the waits for memory overlap.
func (r set) match(pairs [][2]sim.Agent, end int, side uint64) (mask uint64) {
	for i := len(pairs) - 1; i >= 0; i-- {
		mask = 2*mask + uint64(r.bit(pairs[i][end&1]))
	}
	return mask ^ side>>(64-len(pairs))
}

// keep keeps, in place, the pairs that match.
func (r set) keep(pairs [][2]sim.Agent, end int, side uint64) [][2]sim.Agent {
	kept := 0
	for some := range slices.Chunk(pairs, 64) {
		kept += pick(pairs[kept:], some, r.match(some, end, side))
	}
	return pairs[:kept]
}

func pick(into, pairs [][2]sim.Agent, mask uint64) (picked int) {
	for ; mask != 0; mask &= mask - 1 {
		into[picked] = pairs[bits.TrailingZeros64(mask)]
		picked++
	}
	return picked
}

// split appends the ties of followers outside the set to updates, reversed, and keeps members' in place.
func (r set) split(updates []update, ties [][2]sim.Agent) (_ []update, kept [][2]sim.Agent) {
	added, members := len(updates), 0
	updates = resize(updates, added+len(ties))
	for some := range slices.Chunk(ties, 64) {
		mask := r.match(some, follower, outside)
		added += pickReversed(updates[added:], some, mask)
		members += pick(ties[members:], some, mask^uint64(outside)>>(64-len(some)))
	}
	return updates[:added], ties[:members]
}

func pickReversed(into, pairs [][2]sim.Agent, mask uint64) (picked int) {
	for ; mask != 0; mask &= mask - 1 {
		pair := &pairs[bits.TrailingZeros64(mask)]
		into[picked][0], into[picked][1] = pair[1], pair[0]
		picked++
	}
	return picked
}
