package opinion

import (
	"slices"

	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/sim"
)

// A meeting is a listener, the speaker who addresses it, and a packed number: four
// times the speaker's profile, plus its stance from 0 to 2.
type meeting = [3]sim.Agent

const (
	// meetingsAtOnce bounds, roughly, those that are listed before any is decided.
	meetingsAtOnce    = 1 << 24
	meetingPartitions = 64
	// How many meetings are decided together.
	smallWave, largeWave = 512, 1 << 15
)

// play has the round's speakers address their audiences. Meetings are listed by
// speaker and then decided by bucket of listeners, so that no two cores touch the
// same memory. A listener whom several reach hears them in order of id, each time
// from where the last one left it.
func (w *World) play(s *sim.Step) error {
	draws, groups := drawsFor(w.roles.count), 1+int(w.Activation*w.heard())/meetingsAtOnce
	perPartition := (draws + groups*meetingPartitions - 1) / (groups * meetingPartitions)
	shift := bucketShift(w.society.People.Len(), 18)
	for first := 0; first < draws; first += perPartition * meetingPartitions {
		partitions := w.partitions[:min(meetingPartitions, (draws-first+perPartition-1)/perPartition)]
		s.Tasks(len(partitions), func(i int) {
			d := w.buffers.take()
			defer d.release()
			d.meetings = d.meetings[:0]
			for draw := first + i*perPartition; draw < min(first+(i+1)*perPartition, draws); draw++ {
				w.listMeetings(s, d, draw)
			}
			vec.Claim(partitions[i].items)
			partitions[i].sort(d.meetings, shift)
		})
		if err := w.decideAll(s, partitions, shift); err != nil {
			return err
		}
	}
	return nil
}

// A speech is a speaker, what its meetings say of it, and where its audience lies.
type speech struct {
	speaker, said    sim.Agent
	section          *section
	number, from, to int // in the section
}

// listMeetings draws the speakers among one range of ranks, and adds their meetings to the buffer's.
func (w *World) listMeetings(s *sim.Step, d *buffer, draw int) {
	ranks := drawSpeakers(s, draw, w.roles.count, w.Activation)
	for ranks := range slices.Chunk(ranks, len(d.speeches)) {
		speeches := d.speeches[:len(ranks)]
		w.findSpeeches(speeches, ranks)
		for i := range speeches {
			if !w.uninformed(speeches[i].speaker) {
				d.meetings = speeches[i].appendMeetings(d.meetings)
				d.speakers++
			}
		}
	}
}

// findSpeeches has each loop start to fetch what the next will read.
func (w *World) findSpeeches(speeches []speech, ranks []sim.Agent) {
	for _, rank := range ranks {
		block := w.roles.index[rank/indexEvery]
		vec.Prefetch(&w.roles.set[block])
		vec.Prefetch(&w.stances[block])
	}
	for i, rank := range ranks {
		p := &speeches[i]
		p.speaker = w.roles.find(uint32(rank))
		p.section, p.number = w.audiences.place(p.speaker, rank)
		vec.Prefetch(p.section.words.at(p.number))
	}
	for i := range speeches {
		p := &speeches[i]
		p.said = sim.Agent(4*w.society.People.Profile(p.speaker) + int(w.stances.get(p.speaker)+1))
		if p.from, p.to = p.section.audience(p.number); p.from < p.to {
			vec.Prefetch(p.section.words.at(p.from))
			vec.Prefetch(p.section.words.at(p.to - 1))
		}
	}
}

func (p *speech) appendMeetings(meetings []meeting) []meeting {
	for from, speaker, said := p.from, p.speaker, p.said; from < p.to; {
		audience := p.section.words.run(from, p.to)
		meetings, from = resize(meetings, len(meetings)+len(audience)), from+len(audience)
		added := meetings[len(meetings)-len(audience):][:len(audience)]
		for j, listener := range audience {
			added[j][0], added[j][1], added[j][2] = listener, speaker, said
		}
	}
	return meetings
}

// decideAll takes the buckets on several cores if it can. A model instead gets
// them in turn, in waves large enough to keep its server busy.
func (w *World) decideAll(s *sim.Step, partitions []partition[meeting], shift uint) error {
	used := (w.society.People.Len()-1)>>shift + 1
	errs := make([]error, used)
	// A formula for force may read a stance in another core's bucket.
	parallel := w.kind.Instant(s) && !s.Detailed() && w.Rules.Force == "" && !w.spreading && !w.society.Psyche.Attentive()
	var chooser *sim.Chooser
	if parallel && !w.rule.varies && !w.weighted() {
		chooser = w.kind.Chooser(s)
	}
	decideOne := func(bucket, wave int) {
		d := w.buffers.take()
		defer d.release()
		d.meetings = gather(d.meetings[:0], partitions, bucket)
		if s.HasBots() { // nobody persuades an automated account
			d.meetings = slices.DeleteFunc(d.meetings, func(m meeting) bool { return s.IsBot(m[0]) })
		}
		fetch := func(reads int) { w.stances.fetch(bucket<<shift, (bucket+1)<<shift, reads) }
		if fetch(len(d.meetings)); chooser != nil {
			w.choose(chooser, d, fetch)
		} else {
			errs[bucket] = w.decide(s, d, wave)
		}
	}
	if parallel {
		s.Tasks(used, func(bucket int) { decideOne(bucket, smallWave) })
	} else {
		for bucket := 0; bucket < used && errs[max(bucket-1, 0)] == nil; bucket++ {
			decideOne(bucket, largeWave)
		}
	}
	return errs[max(slices.IndexFunc(errs, func(err error) bool { return err != nil }), 0)]
}

// decide works through the buffer's meetings, a wave at a time.
func (w *World) decide(s *sim.Step, d *buffer, wave int) error {
	for queue := d.meetings; len(queue) > 0; {
		taken := min(len(queue), wave)
		waiting := w.fillWave(s, d, queue[:taken])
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
// two have one listener, and returns the rest. Here and in apply, each loop does
// one thing, so that its values stay in registers and its waits for memory overlap.
func (w *World) fillWave(s *sim.Step, d *buffer, meetings []meeting) (waiting []meeting) {
	d.waiting = resize(d.waiting, len(meetings))
	taken := separate(meetings, d.waiting)
	d.decisions = resize(d.decisions, taken)
	decisions, people := d.decisions, w.society.People
	fillViews(decisions, meetings, w.stances)
	for i := range decisions {
		decisions[i].View.ListenerProfile = uint32(people.Profile(decisions[i].Agent))
	}
	if w.spreading {
		w.inform(s, decisions)
	}
	w.rule.setChances(decisions)
	return d.waiting[:len(meetings)-taken]
}

// separate keeps each listener's first meeting in place, moves the rest to
// waiting, and returns how many it kept.
func separate(meetings, waiting []meeting) (kept int) {
	// A mark stands for several listeners, so a few wait who need not. That changes nothing.
	var busy [1 << 13]bool
	for i := range meetings {
		listener, speaker, said := meetings[i][0], meetings[i][1], meetings[i][2]
		if mark := &busy[int(listener)%len(busy)]; *mark {
			waiting[i-kept] = meetings[i]
		} else {
			meetings[kept][0], meetings[kept][1], meetings[kept][2], *mark = listener, speaker, said, true
			kept++
		}
	}
	return kept
}

func fillViews(decisions []sim.Decision[view, answer], meetings []meeting, stances stances) {
	meetings = meetings[:len(decisions)]
	for i := range decisions {
		next, listener, speaker, said := &decisions[i], meetings[i][0], meetings[i][1], meetings[i][2]
		next.Agent, next.N, next.Status = listener, uint32(speaker), sim.Unasked
		v := &next.View
		v.Chance, v.Speaker, v.SpeakerProfile = usualOpenness*usualForce, speaker, uint32(said/4)
		v.Held, v.Heard = stances.get(listener), sim.Stance(said%4)-1
	}
}

// apply moves the listeners who have answered, and counts and records the meetings.
func (w *World) apply(s *sim.Step, d *buffer) {
	answered := d.decisions
	if w.society.Psyche.Attentive() {
		w.experience(s, answered)
	}
	if w.spreading {
		w.countFromNeutral(answered)
	}
	for i := range answered {
		if answered[i].Status != sim.OK || i == 0 && s.Detailed() {
			answered = w.record(s, answered)
			break
		}
	}
	w.stances.follow(answered)
	d.count(answered)
	if m := &w.measures; m.missed > 0 || m.changes != nil {
		m.countChanges(s, answered)
	}
}

func unanswered(d sim.Decision[view, answer]) bool { return d.Status != sim.OK }

// record gives each decision its event, and returns those that were answered.
func (w *World) record(s *sim.Step, decisions []sim.Decision[view, answer]) []sim.Decision[view, answer] {
	for _, d := range decisions {
		if v, after := &d.View, sim.Stance(d.Answer.Stance); unanswered(d) {
			s.NoAnswer(d.Agent, d.Status, d.Call)
		} else if s.Detailed() {
			s.Detail(sim.Event{
				Agent: d.Agent, Action: listenName, Target: int64(v.Speaker), Value: float64(after), Call: d.Call, Data: outcomeData[outcomeOf(v, after)],
			})
		}
	}
	return slices.DeleteFunc(decisions, unanswered)
}

func (ss stances) follow(decisions []sim.Decision[view, answer]) {
	for i := range decisions {
		ss.move(decisions[i].Agent, decisions[i].View.Held, sim.Stance(decisions[i].Answer.Stance))
	}
}
