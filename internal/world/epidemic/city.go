package epidemic

import (
	"time"

	"github.com/throng/throng/sim"
)

// Contacts is a city, which steps before the epidemic.
type Contacts interface {
	// Stays yields each place or vehicle that two or more were in during this step, with
	// who was there from when to when, in seconds since the run's start. setting is
	// "home", "work", another category of place, or a mode such as "bus". The slices are valid
	// only during the call.
	Stays(yield func(setting string, who []sim.Agent, from, to []float64))
	// KeepHome has a resident go home, and stay there until a time since the run's start.
	KeepHome(a sim.Agent, until time.Duration)
	// DaysOfMoney is how long its household's savings would last without its work;
	// works says whether it has a job to lose pay from.
	DaysOfMoney(a sim.Agent) (days float64, works bool)
}

// keepHome tells the city, if any, how long an agent stays home. A choice lasts
// until the city can next be told: the end of the step that midnight falls in.
func (w *World) keepHome(a sim.Agent) {
	if w.city == nil {
		return
	}
	until := w.people[a].isolatedUntil
	if w.people[a].choseToStayIn {
		until = max(until, (w.midnight + w.stepLength - 1).Truncate(w.stepLength))
	}
	w.city.KeepHome(a, until)
}

// cityMixing is mixing in a city: a contact is with one of those who are in the
// same place at that moment, so a crowd shares the risk and does not multiply it.
type cityMixing struct {
	w       *World
	perHour float64

	step   int // that the rest is of
	rooms  []room
	stays  []stay
	latest []int32 // by agent, its last stay, counting from 1
	found  []sim.Agent
}

type room struct {
	setting  string
	from, to int // its stays
}

type stay struct {
	from, to      float64
	agent         sim.Agent
	room, earlier int32 // earlier is the agent's stay before, counting from 1
}

func (p *cityMixing) rate(sim.Agent) float64 { return p.perHour }

func (p *cityMixing) meet(s *sim.Step, a sim.Agent, now time.Duration, r *sim.Rand) (sim.Agent, string) {
	others, setting := p.company(s, a, now)
	if len(others) == 0 || setting == atHome && r.Float64() >= p.w.AtHome {
		return sim.Nobody, ""
	}
	return others[r.IntN(len(others))], setting
}

// company lists who is with an agent at a moment of this step, until it is next called.
func (p *cityMixing) company(s *sim.Step, a sim.Agent, now time.Duration) (others []sim.Agent, setting string) {
	if p.step != s.Index {
		p.load(s)
	}
	at := now.Seconds()
	for i := p.latest[a]; i > 0; i = p.stays[i-1].earlier {
		if own := p.stays[i-1]; own.from <= at && at < own.to {
			in := p.rooms[own.room]
			p.found = p.found[:0]
			for _, other := range p.stays[in.from:in.to] {
				if other.agent != a && other.from <= at && at < other.to {
					p.found = append(p.found, other.agent)
				}
			}
			return p.found, in.setting
		}
	}
	return nil, ""
}

func (p *cityMixing) load(s *sim.Step) {
	if p.latest == nil {
		p.latest = make([]int32, len(p.w.people))
	}
	clear(p.latest)
	p.step, p.rooms, p.stays = s.Index, p.rooms[:0], p.stays[:0]
	p.w.city.Stays(func(setting string, who []sim.Agent, from, to []float64) {
		for i, a := range who {
			p.stays = append(p.stays, stay{from[i], to[i], a, int32(len(p.rooms)), p.latest[a]})
			p.latest[a] = int32(len(p.stays))
		}
		p.rooms = append(p.rooms, room{setting, len(p.stays) - len(who), len(p.stays)})
	})
}
