package sim

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Draws is a family of random streams, one for each agent and decision number.
// No stream depends on which others are used, or in what order.
type Draws struct{ key uint64 }

// NewDraws keys a family by a seed and names. It is for what precedes a run,
// such as drawing people; a world uses [Step.Draws].
func NewDraws(seed uint64, names ...string) Draws {
	d := Draws{mix(seed + golden)}
	for _, name := range names {
		d = d.named(name)
	}
	return d
}

func (d Draws) named(name string) Draws {
	for i := range len(name) {
		d.key = mix(d.key + golden + uint64(name[i]))
	}
	return d.numbered(uint64(len(name)))
}

func (d Draws) numbered(n uint64) Draws { return Draws{mix(d.key ^ mix(n+golden))} }

// For returns the stream of an agent's nth decision.
func (d Draws) For(a Agent, n uint32) Rand {
	return Rand{mix(d.key + golden*(uint64(n)<<32|uint64(a)))}
}

// Bits returns 64 random bits for an agent and a number, sooner than a stream can.
func (d Draws) Bits(a Agent, n uint32) uint64 { return d.For(a, n).state }

// Rand is one random stream (SplitMix64). A copy repeats the original's draws.
// A *Rand is a math/rand/v2 Source.
type Rand struct{ state uint64 }

const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += golden
	return mix(r.state)
}

// Float64 is uniform on [0, 1).
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// IntN is uniform on [0, n), for n > 0.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Normal has mean 0 and standard deviation 1.
func (r *Rand) Normal() float64 {
	return math.Sqrt(2*r.exponential()) * math.Cos(2*math.Pi*r.Float64())
}

func (r *Rand) exponential() float64 { return -math.Log(1 - r.Float64()) }

// Pick returns an index with probability proportional to its weight. Weights
// are not negative, and at least one is positive.
func (r *Rand) Pick(weights []float64) int {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	left, picked := r.Float64()*total, 0
	for i, w := range weights {
		if w > 0 {
			picked = i
			if left -= w; left < 0 {
				break
			}
		}
	}
	return picked
}

// Shuffle orders agents at random, by their [Draws.Bits] for 0.
// Any two keep their order whoever else is there.
func (d Draws) Shuffle(agents []Agent) {
	slices.SortFunc(agents, func(a, b Agent) int { return cmp.Compare(d.For(a, 0).state, d.For(b, 0).state) })
}

// Sample returns, in order, the agents below n that are drawn, each
// independently with probability chance(a). No chance may exceed most, and a nil
// chance is most for all. The cost follows n*most, so idle agents take no time. An agent
// that is drawn would also be drawn with a higher chance, which keeps the arms of a study paired.
func (d Draws) Sample(n int, most float64, chance func(Agent) float64) []Agent {
	// Each agent has an exponential clock and is drawn if that rings before
	// -ln(1-chance). The rings of a block come in time order from one stream.
	const block = 4096
	horizon := -math.Log1p(-min(most, 1))
	var drawn []Agent
	if expected := float64(n) * min(most, 1); chance == nil && expected > 64 {
		drawn = make([]Agent, 0, min(int(expected+4*math.Sqrt(expected)), n))
	}
	for first := 0; first < n && most > 0; first += block {
		var rung, chosen [block / 64]uint64
		size := min(block, n-first)
		ring := func(i int, at float64) {
			if rung[i/64]&(1<<(i%64)) != 0 {
				return
			}
			rung[i/64] |= 1 << (i % 64)
			if chance == nil && at < horizon || chance != nil && -math.Expm1(-at) < chance(Agent(first+i)) {
				chosen[i/64] |= 1 << (i % 64)
			}
		}
		r := d.For(Agent(first), 0)
		for at := r.exponential() / block; at < min(horizon, 1); at += r.exponential() / block {
			if i := r.IntN(block); i < size {
				ring(i, at)
			}
		}
		// Past time 1 most rings would be repeats. Clocks have no memory, so
		// the rest can be wound afresh, one by one.
		for i := 0; horizon > 1 && i < size; i++ {
			own := d.For(Agent(first+i), 1)
			ring(i, 1+own.exponential())
		}
		for w, word := range chosen {
			for ; word != 0; word &= word - 1 {
				drawn = append(drawn, Agent(first+w*64+bits.TrailingZeros64(word)))
			}
		}
	}
	return drawn
}
