package opinion

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// degrees counts neighbours or, where ties are one-way, followers. Nearly all
// counts fit in a byte.
type degrees struct {
	low    []uint8
	mu     sync.Mutex
	excess map[sim.Agent]uint32 // of hubs, whose low parts stay at or above hubFloor
}

const hubFloor = 128

func (d *degrees) of(a sim.Agent) uint32 {
	if d.low[a] < hubFloor {
		return uint32(d.low[a])
	}
	return uint32(d.low[a]) + d.excess[a]
}

func countDegrees(w *sweeper, report func(float64)) (*degrees, error) {
	d := &degrees{low: make([]uint8, w.agents), excess: map[sim.Agent]uint32{}}
	write := func(updates []update, ties [][2]sim.Agent) []update {
		if updates = appendFollowees(updates, ties); w.network.Mutual && len(ties) > 0 {
			updates = appendFollowers(updates, ties)
		}
		return updates
	}
	return d, w.sweep(pass{write, func(from, to int) { vec.Claim(d.low[from:to]) }, d.add}, report)
}

func appendFollowees(updates []update, ties [][2]sim.Agent) []update {
	updates = resize(updates, len(updates)+len(ties))
	added := updates[len(updates)-len(ties):][:len(ties)]
	for i, tie := range ties {
		added[i] = update{tie[1], 1}
	}
	return updates
}

// appendFollowers gives one update to the ties of a follower that come together.
func appendFollowers(updates []update, ties [][2]sim.Agent) []update {
	follower, first := ties[0][0], 0
	for i, tie := range ties {
		if tie[0] != follower {
			updates, follower, first = append(updates, update{follower, sim.Agent(i - first)}), tie[0], i
		}
	}
	return append(updates, update{follower, sim.Agent(len(ties) - first)})
}

func (d *degrees) add(updates []update) {
	low := d.low
	for _, n := range updates {
		sum := uint32(low[n[0]]) + uint32(n[1])
		if low[n[0]] = uint8(sum); sum > math.MaxUint8 {
			d.carry(n[0], sum)
		}
	}
}

func (d *degrees) carry(hub sim.Agent, sum uint32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.low[hub] = hubFloor
	d.excess[hub] += sum - hubFloor
}

// cutOff returns the least degree among the top count, how many of those have
// it, and how many agents do.
func (d *degrees) cutOff(s *sim.Step, count int) (least uint32, wanted, tied int) {
	having := map[uint32]int{}
	s.Parallel(len(d.low), func(from, to int) {
		var own [math.MaxUint8 + 1]int
		for _, degree := range d.low[from:to] {
			own[degree]++
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		for degree, n := range own {
			having[uint32(degree)] += n
		}
	})
	for hub := range d.excess {
		having[uint32(d.low[hub])]--
		having[d.of(hub)]++
	}
	for _, least = range slices.Backward(slices.Sorted(maps.Keys(having))) {
		if having[least] >= count {
			break
		}
		count -= having[least]
	}
	return least, count, having[least]
}
