package opinion

import (
	"math/bits"

	"github.com/throng/throng/sim"
)

// roles says who is an influencer, and ranks those from 0 in order of id.
type roles struct {
	set
	count int
	index []uint32 // the block of every indexEvery'th rank
}

const indexEvery = 16

func findRoles(s *sim.Step, society sim.Society, count int, report func(float64)) (roles, error) {
	degrees, err := countDegrees(newSweeper(s, society.Network, society.People.Len(), whenRanking), report)
	if err != nil {
		return roles{}, err
	}
	r := roles{chooseInfluencers(s, degrees, count), count, make([]uint32, 0, count/indexEvery+1)}
	for i, b := range r.set {
		for len(r.index)*indexEvery < int(b.before)+bits.OnesCount32(b.members) {
			r.index = append(r.index, uint32(i))
		}
	}
	return r, nil
}

// find returns the influencer of a rank.
func (r *roles) find(rank uint32) sim.Agent {
	i := int(r.index[rank/indexEvery])
	for i+1 < len(r.set) && r.set[i+1].before <= rank {
		i++
	}
	return sim.Agent(i*perWord + nthBit(r.set[i].members, rank-r.set[i].before))
}

// nthBit is the place of the set bit that has n others below it.
func nthBit(word, n uint32) int {
	// Byte i of below counts the bits in the bytes under i, and those that n reaches say which byte it is in.
	below := uint32(bits.OnesCount32(word<<24)<<8 | bits.OnesCount32(word<<16)<<16 | bits.OnesCount32(word<<8)<<24)
	shift := 8 * bits.OnesCount32((n*0x01010100+0x80808000-below)&0x80808000) % 32
	return shift + int(nthInByte[uint8(word>>shift)][(n-below>>shift)%8])
}

var nthInByte = func() (places [256][8]uint8) {
	for b := range places {
		for n, left := 0, uint(b); left != 0; n, left = n+1, left&(left-1) {
			places[b][n] = uint8(bits.TrailingZeros(left))
		}
	}
	return places
}()

// chooseInfluencers takes those of highest degree. Of the many who have the least
// degree that qualifies, it takes evenly spaced ones, so that no range of ids is favoured.
func chooseInfluencers(s *sim.Step, degrees *degrees, count int) set {
	least, wanted, tied := degrees.cutOff(s, count)
	r := newSet(len(degrees.low))
	s.Parallel(len(r), func(from, to int) {
		for i := from; i < to; i++ {
			var above, below uint32
			some := degrees.low[i*perWord : min(i*perWord+perWord, len(degrees.low))]
			for j, d := range some {
				above |= (least - uint32(d)) >> 31 << (j % perWord)
				below |= (uint32(d) - least) >> 31 << (j % perWord)
			}
			r[i] = block{above, (1<<len(some) - 1) &^ (above | below)} // for now, before holds the tied
		}
	})
	for hub := range degrees.excess { // whose low parts said too little
		degree, b := degrees.of(hub), &r[hub/perWord]
		b.members, b.before = b.members&^(1<<(hub%perWord)), b.before&^(1<<(hub%perWord))
		if degree > least {
			b.members |= 1 << (hub % perWord)
		} else if degree == least {
			b.before |= 1 << (hub % perWord)
		}
	}
	start := s.Draws("influencers").For(0, 0)
	credit := start.IntN(tied)
	for i := range r {
		for ties := r[i].before; ties != 0; ties &= ties - 1 {
			if credit += wanted; credit >= tied {
				r[i].members, credit = r[i].members|ties&-ties, credit-tied
			}
		}
	}
	r.number()
	return r
}
