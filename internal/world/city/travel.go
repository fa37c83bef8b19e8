package city

import (
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// A journey is one resident's trip.
type journey struct {
	agent    sim.Agent
	entry    entry // with its venue
	planned  bool  // it is the plan's first entry, rather than the way home
	refusal  string
	from     venue
	mode     mode
	depart   float64
	expected float64 // the arrival, if the streets are as they seemed
	clear    float64 // and if they were empty
	metres   float64
	bill     bill
	areas    areaSet         // whose charges it pays
	path     []int32         // that is still to be driven, or was taken otherwise
	ride     transit.Journey // if it is by public transport
	pickUp   float64         // when its car moves off
	egress   float64         // seconds from the path's end

	riders     int       // in its vehicle; 0 if it has none, or is in another's
	sharedWith sim.Agent // the other in a lift, or Nobody
	passenger  *journey  // who gets out at the end of path
	onward     []int32   // the path after that

	// As they were on setting off.
	countsFor float64
	needs     [needCount]float32
	due       float64 // when it is expected there, or 0
	choices   int
	reason    string
	call      sim.Call
}

func (j *journey) moves() bool { return j.refusal == "" && j.entry.where.Place != j.from.Place }

// book takes the household's car or a seat, and reports false if that is no longer to be had.
// One whose vehicle has filled takes a later one, if that makes little difference.
func (c *city) book(j *journey) bool {
	res := &c.residents[j.agent]
	if j.mode.public() && !c.fleet.Take(j.ride) {
		from, to := c.ends(j)
		ride, runs := c.fleet.Plan(j.ride.Mode, from.At, to.At, j.depart)
		if !runs || ride.Arrive > j.expected+5*minute {
			return false
		}
		j.ride, j.expected, j.clear, j.metres = ride, ride.Arrive, ride.Arrive, ride.Metres
		return c.fleet.Take(ride)
	}
	if res.at != c.home(j.agent) || j.mode != car && j.mode != bike {
		return true
	}
	if cars := &c.households[res.household].cars; j.mode == car {
		if *cars <= 0 {
			return false
		}
		*cars--
	}
	res.brought = j.mode
	return true
}

// stranded is how long a resident waits before it tries again to get home.
const stranded = 30 * minute

// begin starts a journey that has been booked, or records why there is none.
func (c *city) begin(s *sim.Step, j *journey) {
	res := &c.residents[j.agent]
	j.due = c.dueAt(j.agent, &j.entry)
	if res.trips++; j.planned {
		res.plan = res.plan[1:]
	}
	if j.refusal != "" {
		c.refuse(s, j.agent, &j.entry, j.depart, j.refusal)
		c.schedule(j.agent, j.depart+either(j.planned, minute, stranded))
		return
	}
	if j.planned {
		res.attempts = append(res.attempts, attempt{do: j.entry.do, where: j.entry.where, at: j.depart})
	}
	if c.endStay(j.agent, j.depart); !j.moves() {
		c.settleIn(s, j, j.depart)
		return
	}
	res.journey, j.countsFor, j.needs = j, res.countsFor, res.levels
	c.pay(j)
	switch {
	case j.mode == lift: // its driver brings it
	case j.mode == car || j.mode == taxi || j.mode == shared && !c.joinPool(j):
		j.riders, c.journeys[j.agent] = 1, j
		c.streets.traffic.Enter(int32(j.agent), j.pickUp, j.path)
	default:
		c.arriving.Push(duration(j.expected), 0, j)
	}
}

// count notes what a journey passed that had no vehicle of its own, and the streets that it walked or cycled along.
func (c *city) count(j *journey) {
	for ride := range c.fleet.Rides(j.ride) {
		c.signs.passByTransit(j.agent, ride)
	}
	if c.signs.passAlong(j.agent, streetsOf(j.mode), j.path); j.mode < car {
		c.streets.tally(streetsOf(j.mode), j.path, c.weightOf(j))
	}
}

// lateness is how far behind a journey must fall for the resident to think again.
const lateness = 15 * minute

func (c *city) arrive(s *sim.Step, j *journey, t float64) {
	res := &c.residents[j.agent]
	if c.keepRides(j, t); j.riders == 0 {
		c.count(j)
	}
	if res.journey = nil; t > j.expected+lateness && (len(res.plan) > 0 || j.entry.do != stayHome) {
		res.interrupt(interruption{cause: byDelay, late: t - j.expected})
		c.Psyche.Notice(s, sim.Experience{
			Agent: j.agent, Other: sim.Nobody, Own: true, Valence: -0.4, Importance: 0.3, Claim: noClaim,
			Text: "You were held up in traffic.", Tell: "Stuck in traffic again, and late.",
		})
	}
	c.recordTrip(s, j, t)
	c.settleIn(s, j, t)
}
