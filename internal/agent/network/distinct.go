package network

import (
	"math/bits"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng/sim"
)

// distinct sorts ties in place and drops repeats, and if unordered, reversals too.
func distinct(ties [][2]sim.Agent, unordered bool) [][2]sim.Agent {
	var all sim.Agent // has the highest bit of any
	var last uint64
	sorted := true
	for i, tie := range ties {
		if unordered {
			tie = [2]sim.Agent{min(tie[0], tie[1]), max(tie[0], tie[1])}
			ties[i] = tie
		}
		key := order(32).key(tie)
		all, sorted, last = all|tie[0]|tie[1], sorted && last <= key, key
	}
	if !sorted {
		o := order(bits.Len32(uint32(all)))
		o.sort(ties, 2*int(o), len(ties) > 1<<16)
	}
	return slices.Compact(ties)
}

// An order sorts ties between agents whose numbers have so many bits.
type order uint

func (o order) key(tie [2]sim.Agent) uint64 { return uint64(tie[0])<<(o&63) | uint64(tie[1]) }

// sort is a radix sort, from the highest digit down, of ties whose keys differ only in their last bits.
// It needs no second list.
func (o order) sort(ties [][2]sim.Agent, last int, parallel bool) {
	const few, digitBits = 24, 8
	if len(ties) <= few || last == 0 {
		o.insert(ties)
		return
	}
	width := min(digitBits, last, bits.Len(uint(len(ties)))-2)
	shift, mask := uint(last-width)&63, uint8(1<<width-1)
	digit := func(tie [2]sim.Agent) uint8 { return uint8(o.key(tie)>>shift) & mask }
	var next, ends [1 << digitBits]int
	for _, tie := range ties {
		ends[digit(tie)]++
	}
	for d := range int(mask) {
		next[d+1] = ends[d]
		ends[d+1] += ends[d]
	}
	// Each swap puts one tie in its place. A sweep does not wait for the tie that it gets back, so its reads overlap.
	for left := true; left; {
		left = false
		for d := range int(mask) + 1 {
			for i := next[d]; i < ends[d]; i++ {
				to := &next[digit(ties[i])]
				ties[i], ties[*to] = ties[*to], ties[i]
				*to++
			}
			left = left || next[d] < ends[d]
		}
	}
	if parallel {
		o.sortParts(ties, slices.Clone(ends[:int(mask)+1]), int(shift))
		return
	}
	start := 0
	for _, end := range ends[:int(mask)+1] {
		o.sort(ties[start:end], int(shift), false)
		start = end
	}
}

// sortParts sorts, on all cores, the parts of a list that have some ends.
func (o order) sortParts(ties [][2]sim.Agent, ends []int, last int) {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	start := 0
	for _, end := range ends {
		part := ties[start:end]
		workers.Go(func() error { o.sort(part, last, false); return nil })
		start = end
	}
	_ = workers.Wait() // none fails
}

// insert sorts a list that is short, or already in order.
func (o order) insert(ties [][2]sim.Agent) {
	for i, tie := range ties {
		key, at := o.key(tie), i
		for ; at > 0 && o.key(ties[at-1]) > key; at-- {
			ties[at] = ties[at-1]
		}
		ties[at] = tie
	}
}
