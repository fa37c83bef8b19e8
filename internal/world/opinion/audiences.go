package opinion

import (
	"runtime/debug"
	"slices"

	"github.com/throng/throng/sim"
)

// audiences is who hears each influencer: its neighbours, or where ties are
// one-way its followers, apart from other influencers.
type audiences struct {
	roles     roles
	starts    []uint32 // by rank: where its audience begins in listeners, and then the end
	listeners []sim.Agent
}

func (au *audiences) of(rank uint32) []sim.Agent {
	return au.listeners[au.starts[rank]:au.starts[rank+1]]
}

// findAudiences passes over the network three times, and never holds more of it
// than the audiences: to find degrees, to size the audiences, and to fill them.
func findAudiences(s *sim.Step, society sim.Society, influencers int) (*audiences, error) {
	const passes = 3
	pass := func(n float64) func(float64) {
		return func(done float64) { s.Report("building the network", (n+done)/passes) }
	}
	w := newSweeper(s, society.Network, society.People.Len())
	degrees, err := countDegrees(w, society.People.Len(), pass(0))
	if err != nil {
		return nil, err
	}
	r, large := chooseInfluencers(s, degrees, influencers), len(degrees) > 1<<26
	if large {
		debug.FreeOSMemory() // of the degrees, which would otherwise add to the peak
	}

	// starts is one place late until the audiences are filled, which moves each on to the next.
	starts := make([]uint32, influencers+2)
	write := func(notes []note, ties [][2]sim.Agent) []note { return r.hearings(notes, ties, society.Network.Mutual) }
	if err := w.sweep(write, func(notes []note) {
		for _, n := range r.toInfluencers(notes) {
			starts[n[0]+2]++
		}
	}, pass(1)); err != nil {
		return nil, err
	}
	for rank := range influencers {
		starts[rank+2] += starts[rank+1]
	}
	listeners := make([]sim.Agent, starts[influencers+1])
	if err := w.sweep(write, func(notes []note) {
		for _, n := range r.toInfluencers(notes) {
			next := &starts[n[0]+1]
			listeners[*next] = n[1]
			*next++
		}
	}, pass(2)); err != nil {
		return nil, err
	}
	if large {
		debug.FreeOSMemory()
	}
	pass(2)(1)
	return &audiences{r, starts, listeners}, nil
}

// hearings appends a note of (speaker, listener) for each tie in which that
// listener would hear that speaker, if it is an influencer. Most are not yet
// looked up, since that is quicker once the notes are sorted.
func (r roles) hearings(notes []note, ties [][2]sim.Agent, mutual bool) []note {
	n, led := len(notes), 0
	notes = slices.Grow(notes, len(ties))[:n+len(ties)]
	for _, tie := range ties {
		influencer := r.bit(tie[0])
		notes[n], ties[led] = note{tie[1], tie[0]}, tie
		n, led = n+1-influencer, led+influencer
	}
	if !mutual {
		return notes[:n]
	}
	// Looking these up first, with nothing waiting on the answers, lets the lookups overlap.
	influencers := make([]uint8, 0, 4096)
	for _, tie := range ties[:led] {
		influencers = append(influencers, uint8(r.bit(tie[1])))
	}
	for i, tie := range ties[:led] {
		notes[n] = tie
		n += 1 - int(influencers[i])
	}
	return notes[:n]
}

// toInfluencers keeps the notes that are to influencers, and addresses them by rank.
func (r roles) toInfluencers(notes []note) []note {
	kept := 0
	for _, n := range notes {
		notes[kept] = note{sim.Agent(r.rank(n[0])), n[1]}
		kept += r.bit(n[0])
	}
	return notes[:kept]
}
