package opinion

import (
	"math/bits"
	"sync"

	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// perWord is how many agents share a word of stances, or a block of a set.
const perWord = 32

// stances holds two bits for each agent: one in the low half of a word if it
// agrees, and one in the high half if it disagrees.
type stances []uint64

func (ss stances) get(a sim.Agent) sim.Stance {
	word := ss[a/perWord] >> (a % perWord)
	return sim.Stance(word&1 - word>>perWord&1)
}

// fetch brings the stances of the agents in [from, to) into the cache, if that is
// quicker than so many reads at random.
func (ss stances) fetch(from, to, reads int) {
	const perLine = 8 // words
	if reads*perLine*perWord > to-from {
		vec.Claim(ss[from/perWord : min(to/perWord, len(ss))])
	}
}

// bitsOf places a stance for the first agent of a word.
func bitsOf(stance sim.Stance) uint64 { return stanceBits[stance&3] }

var stanceBits = [4]uint64{sim.Agree: 1, sim.Disagree & 3: 1 << perWord}

func (ss stances) move(a sim.Agent, from, to sim.Stance) {
	ss[a/perWord] += (bitsOf(to) - bitsOf(from)) << (a % perWord)
}

// HeldTopic is the study's topic whose stances this world holds, or sim.NoTopic.
// With the three methods below and Purpose, it lets agents' attitudes be read from them.
func (w *World) HeldTopic() int { return w.topic }

// Stance is the side that an agent takes.
func (w *World) Stance(a sim.Agent) sim.Stance { return w.stances.get(a) }

// SetStance moves an agent whose attitude has changed elsewhere.
func (w *World) SetStance(a sim.Agent, to sim.Stance) {
	from := w.stances.get(a)
	w.stances.move(a, from, to)
	w.measures.census.move(w.roles.has(a), from, to, w.society.People.Weight(a))
}

// Shares are those of everyone who disagree and agree, by survey weights.
func (w *World) Shares() (disagree, agree float64) {
	disagree, all := w.measures.census.weights(sim.Disagree, true)
	agree, _ = w.measures.census.weights(sim.Agree, true)
	return disagree / all, agree / all
}

// seed gives everyone a first stance.
func (w *World) seed(s *sim.Step) {
	agents, draws := w.society.People.Len(), s.Draws("start")
	side := map[string]sim.Stance{"agree": sim.Agree, "disagree": sim.Disagree}[w.Seeding]
	w.stances = make(stances, len(w.roles.set))
	s.Parallel(len(w.stances), func(from, to int) {
		for i := from; i < to; i++ {
			first, word := sim.Agent(i*perWord), uint64(0)
			for j := range sim.Agent(min(perWord, agents-i*perWord)) {
				stance := sim.Stance(draws.Bits(first+j, 0)>>32*3>>32) - 1
				if w.initial != nil {
					stance = w.initial(first + j)
				} else if w.uninformed(first + j) {
					stance = sim.Neutral
				}
				word |= bitsOf(stance) << j
			}
			if side != sim.Neutral {
				influencers, half := uint64(w.roles.set[i].members), draws.Bits(first, 1)
				word = word&^(influencers<<perWord|influencers) | (influencers&half)*bitsOf(side)
			}
			w.stances[i] = word
		}
	})
	w.measures.census = w.takeCensus(s)
}

// A census is the weight of those who hold each stance, from disagree to agree.
type census struct{ listeners, influencers [3]float64 }

func (c *census) of(influencer bool) *[3]float64 {
	if influencer {
		return &c.influencers
	}
	return &c.listeners
}

func (c *census) move(influencer bool, from, to sim.Stance, weight float64) {
	c.of(influencer)[from+1] -= weight
	c.of(influencer)[to+1] += weight
}

// weights gives that of those who hold a stance, and that of all.
func (c *census) weights(stance sim.Stance, withInfluencers bool) (holders, all float64) {
	counts := c.listeners
	for i := 0; withInfluencers && i < len(counts); i++ {
		counts[i] += c.influencers[i]
	}
	return max(counts[stance+1], 0), counts[0] + counts[1] + counts[2]
}

// weighted reports whether agents may have survey weights. Those who share
// profiles were drawn by weight, and have none.
func (w *World) weighted() bool { return w.society.People.Len() <= w.society.People.Profiles() }

func (w *World) takeCensus(s *sim.Step) (c census) {
	people, roles := w.society.People, w.roles.set
	if w.weighted() {
		for a := range sim.Agent(people.Len()) {
			c.of(roles.has(a))[w.stances.get(a)+1] += people.Weight(a)
		}
		return c
	}
	c.listeners[1], c.influencers[1] = float64(people.Len()-w.influencers()), float64(w.influencers())
	var mu sync.Mutex
	s.Parallel(len(roles), func(from, to int) {
		var agree, disagree [2]int // listeners, then influencers
		for i := from; i < to; i++ {
			word := w.stances[i]
			for role, members := range [...]uint32{^roles[i].members, roles[i].members} {
				agree[role] += bits.OnesCount32(uint32(word) & members)
				disagree[role] += bits.OnesCount32(uint32(word>>perWord) & members)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for role := range agree { // whole numbers, so their order does not matter
			c.move(role == 1, sim.Neutral, sim.Agree, float64(agree[role]))
			c.move(role == 1, sim.Neutral, sim.Disagree, float64(disagree[role]))
		}
	})
	return c
}
