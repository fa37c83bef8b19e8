package epidemic

import (
	"math"
	"time"

	"github.com/throng/throng/sim"
)

type stage uint8

const (
	susceptible stage = iota
	exposed
	infectious
	recovered
	immune // by a vaccine
	stages
)

// A person is one agent's part in the outbreak.
type person struct {
	illSince, recovers, isolatedUntil time.Duration
	weight                            weight
	contacts                          uint32 // made so far, which numbers its draws
	generation                        int32
	// Uniform draws. It is isolated if isolate_ill exceeds the first, and protected if an efficacy exceeds the second.
	isolationDraw, vaccineDraw float32
	efficacy                   float32 // of its best vaccine

	reply                   reply // today
	ill, wasIll, vaccinated bool
	isolated, choseToStayIn bool
}

func (b *person) home() bool { return b.isolated || b.choseToStayIn }

// A scheduled event is something that is due to happen to an agent. It holds no pointer, which keeps the queue quick.
type scheduled struct {
	what  happening
	agent sim.Agent
}

type happening uint8

const (
	onset happening = iota
	contact
	symptoms
	recovery
	release
	homecoming // of someone who fell ill that day
)

func (w *World) schedule(at time.Duration, a sim.Agent, what happening) {
	w.queue.Push(at, 0, scheduled{what, a})
}

func (w *World) happen(s *sim.Step, due scheduled, now time.Duration) {
	switch a := due.agent; due.what {
	case onset:
		w.turnInfectious(s, a, now)
	case contact:
		w.contact(s, a, now)
	case symptoms:
		w.fallIll(s, a, now)
	case recovery:
		w.recover(s, a, now)
	case release:
		w.release(a, now)
	case homecoming:
		w.tellCompany(s, a, now, atHome)
	}
}

// exponentialTime draws an exponential time, of at most some decades.
func exponentialTime(r *sim.Rand, meanHours float64) time.Duration {
	return time.Duration(min(-math.Log(1-r.Float64())*meanHours*float64(time.Hour), 1e18))
}

// seed infects the first cases, whom a larger number includes.
func (w *World) seed(s *sim.Step) {
	agents := make([]sim.Agent, 0, len(w.people))
	for a := range w.people {
		if w.stages[a] == susceptible {
			agents = append(agents, sim.Agent(a))
		}
	}
	s.Draws("seed").Shuffle(agents)
	for _, a := range agents[:min(w.Initial, len(agents))] {
		w.infect(s, a, sim.Nobody, fromOutside, 0)
	}
}

// infect exposes a susceptible agent. One infected from outside is infectious at once.
func (w *World) infect(s *sim.Step, a, source sim.Agent, setting string, now time.Duration) {
	latentUntil := now
	if source != sim.Nobody {
		r := s.Draws("latent").For(a, 0)
		latentUntil += exponentialTime(&r, w.Latent.Hours())
		w.people[a].generation = w.people[source].generation + 1
	}
	w.move(a, exposed, now)
	w.recordInfection(s, a, source, setting, now)
	w.schedule(latentUntil, a, onset)
}

func (w *World) turnInfectious(s *sim.Step, a sim.Agent, now time.Duration) {
	r := s.Draws("course").For(a, 0)
	period := exponentialTime(&r, w.Infectious.Hours())
	w.people[a].recovers = now + period
	w.move(a, infectious, now)
	if r.Float64() < w.Symptomatic && w.Presymptomatic < 1 {
		w.schedule(now+time.Duration(w.Presymptomatic*float64(period)), a, symptoms)
	}
	w.schedule(now+period, a, recovery)
	w.planContact(a, now, &r)
}

func (w *World) planContact(a sim.Agent, now time.Duration, r *sim.Rand) {
	if rate := w.mix.rate(a); rate > 0 {
		if at := now + exponentialTime(r, 1/rate); at < w.people[a].recovers {
			w.schedule(at, a, contact)
		}
	}
}

// contact is a moment at which an agent infects whoever it meets.
func (w *World) contact(s *sim.Step, a sim.Agent, now time.Duration) {
	r := w.contactDraws.For(a, w.people[a].contacts)
	w.people[a].contacts++
	w.planContact(a, now, &r)
	if other, setting := w.mix.meet(s, a, now, &r); other != sim.Nobody && w.stages[other] == susceptible {
		w.infect(s, other, a, setting, now)
	}
}

func (w *World) fallIll(s *sim.Step, a sim.Agent, now time.Duration) {
	b := &w.people[a]
	b.ill, b.wasIll, b.illSince = true, true, now
	s.Event(sim.Event{Agent: a, Action: fellIll, Target: sim.NoTarget})
	w.spreadWord(s, a, now)
	if float64(b.isolationDraw) < w.IsolateIll {
		w.confine(s, a)
	}
}

func (w *World) recover(s *sim.Step, a sim.Agent, now time.Duration) {
	if w.people[a].ill {
		s.Event(sim.Event{Agent: a, Action: gotWell, Target: sim.NoTarget})
		w.society.Psyche.Remember(s, a, "You recovered from "+w.Disease+".")
	}
	w.people[a].ill = false
	w.move(a, recovered, now)
}

// applyPolicies tells everyone of those that have changed. It isolates those who are already ill, when more of the ill are to be.
func (w *World) applyPolicies(s *sim.Step) {
	if w.Closed != w.closing {
		w.announce(s, w.closureWords(w.Closed))
	}
	if w.IsolateIll != w.isolating {
		w.announce(s, w.isolationWords(w.IsolateIll))
	}
	for a := 0; w.IsolateIll > w.isolating && a < len(w.people); a++ {
		if b := &w.people[a]; b.ill && float64(b.isolationDraw) < w.IsolateIll {
			w.confine(s, sim.Agent(a))
		}
	}
	w.closing, w.isolating = w.Closed, w.IsolateIll
}

// confine isolates an ill agent until it recovers.
func (w *World) confine(s *sim.Step, a sim.Agent) {
	if b := &w.people[a]; b.recovers > b.isolatedUntil {
		s.Event(sim.Event{Agent: a, Action: confined, Target: sim.NoTarget})
		w.society.Psyche.Remember(s, a, "You were made to stay home until you recover.")
		w.isolate(a, b.recovers)
	}
}

func (w *World) isolate(a sim.Agent, until time.Duration) {
	if b := &w.people[a]; until > b.isolatedUntil {
		b.isolatedUntil = until
		w.setHome(a, &b.isolated, true)
		w.schedule(until, a, release)
		w.keepHome(a)
	}
}

func (w *World) release(a sim.Agent, now time.Duration) {
	if b := &w.people[a]; now >= b.isolatedUntil {
		w.setHome(a, &b.isolated, false)
	}
}
