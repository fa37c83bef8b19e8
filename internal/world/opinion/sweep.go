package opinion

import (
	"context"
	"sync"

	"github.com/throng/throng/sim"
)

// A sweeper passes over a network that is too large to hold. It takes ties
// millions at a time, and sorts them into lots before it follows any.
type sweeper struct {
	s       *sim.Step
	network sim.Network
	shift   uint
	lots    []lot[note]
	scratch *sync.Pool // apart, since the runtime holds on to a pool, and so to all that it is part of
}

const (
	partsPerLot = 64
	tiesPerLot  = 2048 * partsPerLot // about
)

// How many agents there are to each tie that a sweep holds. More ties use more of
// the memory that a bucket brings into the cache, but need room beside the audiences.
const roomy, cramped = 4, 32

func lotsFor(agents, agentsPerTie int) int { return max(agents/agentsPerTie/tiesPerLot, 16) }

// A note is a number that is to be delivered to an agent: the agent, then the number.
type note = [2]sim.Agent

func newSweeper(s *sim.Step, network sim.Network, agents, agentsPerTie int) *sweeper {
	return &sweeper{
		s: s, network: network, shift: bucketShift(agents, 16),
		lots:    make([]lot[note], lotsFor(agents, agentsPerTie)),
		scratch: &sync.Pool{New: func() any { return new([2][]note) }},
	}
}

// sweep has write append the notes that some ties give rise to, and passes the
// notes to deliver. Each agent's come in the network's order, and one at a time.
// report is told the share that is done.
func (w *sweeper) sweep(write func(notes []note, ties [][2]sim.Agent) []note, deliver func([]note), report func(float64)) error {
	parts := w.network.Parts
	for first := 0; first < parts; first += len(w.lots) * partsPerLot {
		if ctx := w.s.Context(); ctx.Err() != nil {
			return context.Cause(ctx)
		}
		report(float64(first) / float64(parts))
		lots := w.lots[:min(len(w.lots), (parts-first+partsPerLot-1)/partsPerLot)]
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
				deliver(lots[i].bucket(bucket))
			}
		})
	}
	return nil
}
