package city

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// presence is who is where.
type presence struct {
	starts []int32 // by venue's number
	agents []sim.Agent
}

// groupPresent sorts those who are not under way by venue.
func (c *city) groupPresent() {
	cr := &c.presence
	if cr.starts == nil {
		cr.starts, cr.agents = make([]int32, len(c.town.Places)+len(c.households)+2), make([]sim.Agent, len(c.residents))
	}
	clear(cr.starts)
	for a := range c.residents {
		if res := &c.residents[a]; res.journey == nil {
			cr.starts[c.number(res.at)+2]++
		}
	}
	for i := 2; i < len(cr.starts); i++ {
		cr.starts[i] += cr.starts[i-1]
	}
	for a := range c.residents {
		if res := &c.residents[a]; res.journey == nil {
			next := &cr.starts[c.number(res.at)+1]
			cr.agents[*next], *next = sim.Agent(a), *next+1
		}
	}
}

func (c *city) present(at venue) []sim.Agent {
	return c.presence.agents[c.presence.starts[c.number(at)]:c.presence.starts[c.number(at)+1]]
}

// A stay is time spent in a venue or, if place is nowhere, in a vehicle of public transport.
type stay struct {
	venue    int64
	place    int32
	agent    sim.Agent
	from, to float64
	mode     transit.Mode // of the vehicle
}

// keepStay keeps a resident's time in its venue, between this step's start and a time.
func (c *city) keepStay(a sim.Agent, end float64) {
	res := &c.residents[a]
	c.stays = append(c.stays, stay{venue: int64(c.number(res.at)), place: res.at.Place, agent: a, from: max(res.since, c.stepsStart), to: end})
}

// keepRides keeps the parts of a journey's rides that fall between this step's start and a time.
func (c *city) keepRides(j *journey, end float64) {
	for ride := range c.fleet.Rides(j.ride) {
		if ride.Board < end && ride.Alight > c.stepsStart {
			c.stays = append(c.stays, stay{ride.Vehicle, nowhere, j.agent, max(ride.Board, c.stepsStart), min(ride.Alight, end), ride.Line.Mode})
		}
	}
}

// Stays yields each place or vehicle that two or more were in during this step, with who
// was there from when to when. The slices are valid only during the call.
func (w *World) Stays(yield func(setting string, who []sim.Agent, from, to []float64)) {
	c, end := w.city, w.stepsStart+w.clock.StepLength.Seconds()
	ended := len(c.stays)
	for a := range sim.Agent(len(c.residents)) {
		if res := &c.residents[a]; res.journey == nil {
			c.keepStay(a, end)
		} else {
			c.keepRides(res.journey, end)
		}
	}
	stays := slices.Clone(c.stays)
	c.stays = c.stays[:ended]
	slices.SortFunc(stays, func(a, b stay) int {
		return cmp.Or(cmp.Compare(a.venue, b.venue), cmp.Compare(a.place, b.place), cmp.Compare(a.agent, b.agent), cmp.Compare(a.from, b.from))
	})
	var who []sim.Agent
	var from, to []float64
	for i, s := range stays {
		who, from, to = append(who, s.agent), append(from, s.from), append(to, s.to)
		if i+1 < len(stays) && stays[i+1].venue == s.venue && stays[i+1].place == s.place {
			continue
		}
		if len(who) > 1 && s.place == nowhere {
			yield(modeNames[modeOf[transitWay(s.mode)]], who, from, to)
		} else if len(who) > 1 {
			yield(c.town.Places[s.place].Category.String(), who, from, to)
		}
		who, from, to = who[:0], from[:0], to[:0]
	}
}

// KeepHome has a resident drop its plan, go home, and stay there until a time since the run's start.
func (w *World) KeepHome(a sim.Agent, until time.Duration) {
	res, now := &w.residents[a], w.stepsStart
	if res.keptIn = max(res.keptIn, until.Seconds()); !w.sheltering(a, now) {
		res.plan = slices.DeleteFunc(res.plan, func(e entry) bool { return e.leave < res.keptIn })
		res.until = min(res.until, now)
		w.schedule(a, now)
	}
}
