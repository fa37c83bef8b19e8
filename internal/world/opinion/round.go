package opinion

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/throng/throng/internal/vec"
	"github.com/throng/throng/sim"
)

// A meeting is a listener, the speaker who addresses it, and four times that
// one's profile plus its stance from 0 to 2.
type meeting = [3]sim.Agent

const (
	// ranksPerDraw is how many influencers one family of draws covers.
	ranksPerDraw = 1 << 16
	// meetingsAtOnce bounds, roughly, those that are listed before any is decided.
	meetingsAtOnce = 1 << 24
	lotsOfMeetings = 64
)

// play has the round's speakers address their audiences. Meetings are listed by
// speaker and then decided by bucket of listeners, so that no two cores touch the
// same memory. A listener whom several reach hears them in order of id, each time
// from where the last one left it.
func (w *World) play(s *sim.Step) error {
	draws := (w.influencers() + ranksPerDraw - 1) / ranksPerDraw
	expected := w.Activation * float64(len(w.audiences.listeners))
	groups := 1 + int(expected)/meetingsAtOnce
	perLot := (draws + groups*lotsOfMeetings - 1) / (groups * lotsOfMeetings)
	shift := bucketShift(w.society.People.Len(), 18)
	for first := 0; first < draws; first += perLot * lotsOfMeetings {
		lots := w.lots[:min(lotsOfMeetings, (draws-first+perLot-1)/perLot)]
		s.Tasks(len(lots), func(i int) {
			d := w.desks.take()
			defer w.desks.leave(d)
			d.meetings = d.meetings[:0]
			for draw := first + i*perLot; draw < min(first+(i+1)*perLot, draws); draw++ {
				w.listMeetings(s, d, draw)
			}
			lots[i].sort(d.meetings, shift)
		})
		if err := w.decideAll(s, lots, shift); err != nil {
			return err
		}
	}
	return nil
}

// listMeetings draws the speakers among one range of ranks, and adds their meetings to the desk's.
func (w *World) listMeetings(s *sim.Step, d *desk, draw int) {
	const ahead = 8 // speakers whose memory is on its way
	au, first := w.audiences, draw*ranksPerDraw
	drawn := s.Draws("speakers "+strconv.Itoa(draw)).Sample(min(ranksPerDraw, w.influencers()-first), w.Activation, nil)
	d.speakers += len(drawn)
	rank := func(i int) uint32 { return uint32(first) + uint32(drawn[min(i, len(drawn)-1)]) }
	d.agents = resize(d.agents, len(drawn))
	for i, a := 0, sim.Agent(0); i < len(drawn); i++ {
		a = au.roles.find(rank(i), a)
		d.agents[i] = a
	}
	for i, speaker := range d.agents {
		vec.Prefetch(&au.starts[rank(i+2*ahead)])
		vec.Prefetch(&w.stances[d.agents[min(i+ahead, len(drawn)-1)]/perWord])
		if soon := au.of(rank(i + ahead)); len(soon) > 0 {
			vec.Prefetch(&soon[0])
			vec.Prefetch(&soon[len(soon)-1])
		}
		said, audience := sim.Agent(4*w.society.People.Profile(speaker)+int(w.stances.get(speaker)+1)), au.of(rank(i))
		d.meetings = resize(d.meetings, len(d.meetings)+len(audience))
		added := d.meetings[len(d.meetings)-len(audience):][:len(audience)]
		for j, listener := range audience {
			added[j][0], added[j][1], added[j][2] = listener, speaker, said
		}
	}
}

// decideAll takes the buckets on several cores if it can. A model instead gets
// them in turn, in waves large enough to keep its server busy.
func (w *World) decideAll(s *sim.Step, lots []lot[meeting], shift uint) error {
	const smallWave, largeWave = 2048, 1 << 15
	used := (w.society.People.Len()-1)>>shift + 1
	errs := make([]error, used)
	decideOne := func(bucket, wave int) {
		d := w.desks.take()
		defer w.desks.leave(d)
		d.meetings = gather(d.meetings[:0], lots, bucket)
		w.stances.fetch(bucket<<shift, (bucket+1)<<shift, len(d.meetings))
		errs[bucket] = w.decide(s, d, wave)
	}
	// A formula for force may read a stance in another core's bucket.
	if w.kind.Instant(s) && !s.Detailed() && w.Rules.Force == "" {
		s.Tasks(used, func(bucket int) { decideOne(bucket, smallWave) })
	} else {
		for bucket := 0; bucket < used && errs[max(bucket-1, 0)] == nil; bucket++ {
			decideOne(bucket, largeWave)
		}
	}
	return errs[max(slices.IndexFunc(errs, func(err error) bool { return err != nil }), 0)]
}

// decide works through the desk's meetings, a wave at a time.
func (w *World) decide(s *sim.Step, d *desk, wave int) error {
	for queue := d.meetings; len(queue) > 0; {
		taken := min(len(queue), wave)
		waiting := w.fillWave(d, queue[:taken])
		if err := w.kind.Ask(s, d.decisions); err != nil {
			return err
		}
		w.apply(s, d)
		queue = queue[taken-len(waiting):]
		copy(queue, waiting)
	}
	return nil
}

// fillWave makes decisions of the meetings that can be decided together, as no
// two have one listener, and returns the rest.
func (w *World) fillWave(d *desk, meetings []meeting) (waiting []meeting) {
	// A bit stands for several listeners, so a few wait who need not. That changes nothing.
	busy := resize(d.busy, 1<<bits.Len(uint(len(meetings))))
	clear(busy)
	decisions, taken, people := resize(d.decisions, len(meetings)), 0, w.society.People
	waiting = meetings[:0]
	for i := range meetings {
		listener, speaker, said := meetings[i][0], meetings[i][1], meetings[i][2]
		word, bit := &busy[int(listener/64)&(len(busy)-1)], uint64(1)<<(listener%64)
		if *word&bit != 0 {
			waiting = append(waiting, meetings[i])
			continue
		}
		*word |= bit
		next := &decisions[taken]
		next.Agent, next.N, next.Status = listener, uint32(speaker), sim.Unasked
		v := &next.View
		v.listener, v.speaker, v.speakerProfile, v.heard = listener, speaker, uint32(said/4), sim.Stance(said%4)-1
		taken++
	}
	d.busy, d.decisions = busy, decisions[:taken]
	// In loops of their own, the waits for memory overlap.
	for i, stances := 0, w.stances; i < taken; i++ {
		decisions[i].View.held = stances.get(decisions[i].Agent)
	}
	for i := range decisions[:taken] {
		decisions[i].View.listenerProfile = uint32(people.Profile(decisions[i].Agent))
	}
	return waiting
}

// apply moves the listeners who have answered, and counts and records the meetings.
func (w *World) apply(s *sim.Step, d *desk) {
	stances, detailed := w.stances, s.Detailed()
	for i := range d.decisions {
		decision := &d.decisions[i]
		if decision.Status != sim.OK {
			s.NoAnswer(decision.Agent, decision.Status, decision.Call)
			continue
		}
		v, after := &decision.View, sim.Stance(decision.Answer.Stance)
		outcome := outcomeOf(v, after)
		stances.move(v.listener, v.held, after)
		if d.count(v, outcome); detailed {
			s.Detail(sim.Event{Agent: v.listener, Action: "listen", Target: int64(v.speaker), Value: float64(after), Call: decision.Call, Data: outcomeData[outcome]})
		}
	}
}
