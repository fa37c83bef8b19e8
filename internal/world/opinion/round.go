package opinion

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/sim"
)

// A speaker is an influencer who is active in this round.
type speaker struct {
	agent    sim.Agent
	profile  uint32
	rank     uint32
	audience uint32 // its size
	first    uint32 // its first meeting's place among those of its group
	stance   sim.Stance
}

// A meeting is a listener, and the index of the speaker who addresses it.
type meeting struct {
	listener sim.Agent
	speaker  uint32
}

type decision = sim.Decision[view, answer]

const (
	groupSize = 1 << 18 // about how many meetings are listed at once
	waveSize  = 1 << 15 // the most that are decided at once
	busyBits  = 1 << 20
)

// round is the lists that rounds reuse.
type round struct {
	speakers                []speaker
	meetings, wave, waiting []meeting
	busy                    []uint64 // listeners in this wave, by id modulo its length
	decisions               []decision
}

// resize keeps what a list holds, and clears nothing.
func resize[T any](list []T, n int) []T { return slices.Grow(list, max(n-len(list), 0))[:n] }

// drawSpeakers returns the round's speakers in order of id, as they stand before it.
func (w *World) drawSpeakers(s *sim.Step) []speaker {
	ranks := s.Draws("speakers").Sample(w.influencers(), w.Activation, nil)
	speakers := resize(w.round.speakers, len(ranks))
	s.Parallel(len(ranks), func(from, to int) {
		var a sim.Agent
		for i := from; i < to; i++ {
			a = w.audiences.roles.find(uint32(ranks[i]), a)
			speakers[i] = speaker{agent: a, rank: uint32(ranks[i]), profile: uint32(w.society.People.Profile(a))}
		}
		for i := from; i < to; i++ {
			speakers[i].stance, speakers[i].audience = w.stances.get(speakers[i].agent), uint32(len(w.audiences.of(speakers[i].rank)))
		}
	})
	w.round.speakers = speakers
	return speakers
}

// play has every speaker address its audience. A listener whom several reach
// hears them in order of id, each time from where the last one left it.
func (w *World) play(s *sim.Step, speakers []speaker) error {
	r := &w.round
	for next := 0; next < len(speakers) || len(r.waiting) > 0; {
		next = w.listMeetings(s, speakers, next)
		for queue := r.meetings; len(queue) > 0 || next == len(speakers) && len(r.waiting) > 0; {
			taken := min(len(queue), max(waveSize-len(r.waiting), 0))
			r.nextWave(queue[:taken], w.society.People.Len())
			if err := w.decide(s, speakers, r.wave); err != nil {
				return err
			}
			queue = queue[taken:]
		}
	}
	return nil
}

// listMeetings lists those of a group of speakers from first on, and returns where the next group starts.
func (w *World) listMeetings(s *sim.Step, speakers []speaker, first int) (next int) {
	count := uint32(0)
	for next = first; next < len(speakers) && count < groupSize; next++ {
		speakers[next].first, count = count, count+speakers[next].audience
	}
	meetings := resize(w.round.meetings, int(count))
	s.Parallel(next-first, func(from, to int) {
		for i := first + from; i < first+to; i++ {
			own := meetings[speakers[i].first:]
			for j, listener := range w.audiences.of(speakers[i].rank) {
				own[j] = meeting{listener, uint32(i)}
			}
		}
	})
	w.round.meetings = meetings
	return next
}

// nextWave takes meetings that can be decided together, as no two have one
// listener, from those that wait and then from fresh. The rest wait.
func (r *round) nextWave(fresh []meeting, agents int) {
	r.busy = resize(r.busy, max(min(1<<bits.Len(uint(agents)), busyBits)/64, 1))
	clear(r.busy)
	busy, wave, waiting := r.busy, resize(r.wave, len(r.waiting)+len(fresh)), r.waiting[:0]
	taken := 0
	for _, meetings := range [...][]meeting{r.waiting, fresh} {
		for _, m := range meetings {
			word, bit := &busy[int(m.listener/64)&(len(busy)-1)], uint64(1)<<(m.listener%64)
			if *word&bit != 0 {
				waiting = append(waiting, m)
				continue
			}
			*word |= bit
			wave[taken] = m
			taken++
		}
	}
	r.wave, r.waiting = wave[:taken], waiting
}

func (w *World) decide(s *sim.Step, speakers []speaker, wave []meeting) error {
	decisions := resize(w.round.decisions, len(wave))
	w.round.decisions = decisions
	s.Parallel(len(wave), func(from, to int) {
		people := w.society.People
		for i, m := range wave[from:to] {
			d, by := &decisions[from+i], &speakers[m.speaker]
			d.Agent, d.N, d.Status = m.listener, uint32(by.agent), sim.Unasked
			d.View = view{m.listener, by.agent, uint32(people.Profile(m.listener)), by.profile, 0, by.stance}
		}
		// In a loop of their own, the waits for memory overlap.
		for i, m := range wave[from:to] {
			decisions[from+i].View.held = w.stances.get(m.listener)
		}
	})
	if err := w.kind.Ask(s, decisions); err != nil {
		return err
	}
	s.Parallel(len(decisions), func(from, to int) { w.apply(decisions[from:to]) })
	w.record(s, decisions)
	return nil
}

// apply moves the listeners who have answered. It may run for several at once.
func (w *World) apply(decisions []decision) {
	t := w.measures.borrow()
	defer w.measures.giveBack(t)
	for i := range decisions {
		if d := &decisions[i]; d.Status == sim.OK {
			t.add(&d.View, sim.Stance(d.Answer.Stance))
		} else {
			t.missing++
		}
	}
	for i := range decisions {
		if d := &decisions[i]; d.Status == sim.OK && sim.Stance(d.Answer.Stance) != d.View.held {
			w.stances.move(d.Agent, d.View.held, sim.Stance(d.Answer.Stance))
		}
	}
}
