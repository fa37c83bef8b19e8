package opinion

import (
	"context"
	"math/bits"
	"sync"

	"github.com/throng/throng/sim"
)

// A sweeper passes over a network that is too large to hold. Each tie leads to
// a random place in gigabytes of memory, which is slow to reach. So ties are taken
// millions at a time, and sorted by where they lead before any is followed.
type sweeper struct {
	s       *sim.Step
	network sim.Network
	shift   uint // an agent's id, shifted right, is its bucket
	lots    []lot
	scratch sync.Pool
}

const (
	buckets     = 1024
	partsPerLot = 64
	lotsAtOnce  = 256
	// sweepTies is about how many ties those lots hold.
	sweepTies = 1 << 25
)

// A note is a number that is to be delivered to an agent: the agent, then the number.
type note = [2]sim.Agent

// A lot is the notes from some parts of the network, sorted by bucket.
type lot struct {
	notes  []note
	starts [buckets + 2]uint32
}

func newSweeper(s *sim.Step, network sim.Network, agents int) *sweeper {
	return &sweeper{
		s: s, network: network, shift: uint(max(bits.Len(uint(agents))-bits.Len(buckets-1), 14)),
		lots:    make([]lot, min(lotsAtOnce, (network.Parts+partsPerLot-1)/partsPerLot)),
		scratch: sync.Pool{New: func() any { return new([2][]note) }},
	}
}

// sweep has write append the notes that some ties give rise to, and passes the
// notes to deliver. Each agent's come in the network's order, and one at a time.
// report is told the share that is done.
func (w *sweeper) sweep(write func(notes []note, ties [][2]sim.Agent) []note, deliver func([]note), report func(float64)) error {
	parts := w.network.Parts
	for first := 0; first < parts; first += lotsAtOnce * partsPerLot {
		if ctx := w.s.Context(); ctx.Err() != nil {
			return context.Cause(ctx)
		}
		report(float64(first) / float64(parts))
		lots := w.lots[:min(lotsAtOnce, (parts-first+partsPerLot-1)/partsPerLot)]
		w.s.Tasks(len(lots), func(i int) {
			buffers := w.scratch.Get().(*[2][]note)
			defer w.scratch.Put(buffers)
			ties, notes := buffers[0], buffers[1][:0]
			for part := first + i*partsPerLot; part < min(first+(i+1)*partsPerLot, parts); part++ {
				ties = w.network.Part(ties[:0], part)
				notes = write(notes, ties)
			}
			lots[i].sort(notes, w.shift)
			buffers[0], buffers[1] = ties, notes
		})
		w.s.Tasks(buckets, func(bucket int) {
			for i := range lots {
				deliver(lots[i].notes[lots[i].starts[bucket]:lots[i].starts[bucket+1]])
			}
		})
	}
	return nil
}

// sort is a counting sort, which keeps each bucket's order.
func (l *lot) sort(notes []note, shift uint) {
	l.notes, l.starts = resize(l.notes[:0], len(notes)), [buckets + 2]uint32{}
	sorted, next := l.notes, (*[buckets]uint32)(l.starts[1:])
	shift %= 32
	for _, n := range notes {
		l.starts[n[0]>>shift%buckets+2]++
	}
	for bucket := range buckets {
		l.starts[bucket+2] += l.starts[bucket+1]
	}
	for _, n := range notes {
		place := &next[n[0]>>shift%buckets]
		sorted[*place] = n
		*place++
	}
}
