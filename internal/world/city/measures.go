package city

import (
	"math"
	"sync/atomic"

	"github.com/throng/throng/internal/world/city/mobility"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

type measures struct {
	world            string
	driving, clear   float64 // seconds that trips by road took so far, and would have on empty roads
	vehicles, riders int
	trips            sim.Table[tripRow]
	residents        sim.Table[residentRow]
	places           sim.Table[placeRow]
	flows            sim.Table[flowRow]
	frames           frames
	visited          map[int32]bool
}

type tripRow struct {
	Agent               sim.Agent
	DepartS, ArriveS    float64
	Mode                string
	Metres              float64
	Purpose             string
	Origin, Destination int32
	DelayS, Paid        float64
}

type residentRow struct {
	Agent           sim.Agent
	Household, Home int32
	Job             int32 `table:"null"`
	Student         bool
	Car, Bicycle    bool
	Income          float32
}

type placeRow struct {
	Place          int
	Name, Category string
	Lat, Lon       float64
}

type flowRow struct {
	Mode, Street           string
	Lat1, Lon1, Lat2, Lon2 float64
	Trips                  uint32
}

func newMeasures(env *sim.Env) measures {
	declare := func(m sim.Metric) {
		m.Name = env.World + "." + m.Name
		env.Metric(m)
	}
	for _, m := range []sim.Metric{
		{Name: "asleep", About: "share of residents who are asleep"},
		{Name: "at_home", About: "share of residents who are at home"},
		{Name: "travelling", About: "share of residents who are under way"},
		{Name: "sheltered", About: "share of residents who are in a shelter"},
		{Name: "congestion", About: "time that trips by road have taken so far, over what they would on empty roads"},
		{Name: "vehicle_km", About: "kilometres driven so far by cars, taxis and shared rides, for each resident"},
		{Name: "occupancy", About: "residents in each vehicle that has ended its trip"},
		{Name: "talks", About: "number of conversations so far", Action: "talk"},
		{Name: "meetings", About: "number of arranged meetings so far", Action: "meet"},
		{Name: "new_ties", About: "number of friendships made so far", Action: "befriend"},
		{Name: "replans", About: "number of times so far that a resident has thought again", Action: "replan"},
		{Name: "informed", About: "number of times so far that a resident has first heard of a warning or a gathering", Action: "learn"},
		{Name: "attended", About: "number of arrivals at gatherings so far", Action: "attend"},
		{Name: "signs_seen", About: "number of first sights of a sign so far", Action: "see_sign"},
		{Name: "casualties", About: "number harmed by hazards so far", Action: "harmed"},
	} {
		declare(m)
	}
	for _, fate := range [][2]string{{"warned", "had been warned by its onset"}, {"left", "were outside it or sheltered at its onset"}, {"harmed", "were harmed"}} {
		declare(sim.Metric{Name: fate[0], About: "share of those whose homes a hazard covered who " + fate[1], Action: "at_risk", Mean: true, Value: fate[0], By: []string{"connectedness"}})
	}
	for _, need := range needNames {
		declare(sim.Metric{Name: "needs." + need, About: "mean of how well the need for " + need + " is met, from 0 to 1"})
	}
	return measures{
		world: env.World, visited: map[int32]bool{}, frames: newFrames(env),
		trips: sim.NewTable[tripRow](env, "trips", sim.RecordEvents), residents: sim.NewTable[residentRow](env, "residents", sim.RecordEvents),
		places: sim.NewDetail[placeRow](env, "places", sim.RecordEvents), flows: sim.NewDetail[flowRow](env, "street_flows", sim.RecordEvents),
	}
}

func round(x, parts float64) float64 { return math.Round(x*parts) / parts }

func (c *city) recordTrip(s *sim.Step, j *journey, t float64) {
	m, to := &c.measures, j.entry.where
	m.trips.Add(s, tripRow{
		j.agent, round(j.depart, 10), round(t, 10), modeNames[j.mode], round(j.metres, 10), activityNames[j.entry.do], j.from.place, to.place, round(max(t-j.clear, 0), 10), round(j.price, 100),
	})
	if m.visited[to.place] = true; j.mode == car || j.mode == taxi || j.mode == shared {
		m.driving, m.clear, m.riders = m.driving+t-j.depart, m.clear+j.clear-j.depart, m.riders+1
	}
	c.diary.Add(mobility.Trip{
		Agent: j.agent, From: c.number(j.from), To: c.number(to), FromAt: c.pointOf(j.from), ToAt: c.pointOf(to), Depart: j.depart, Arrive: t, Metres: j.metres, Mode: int(j.mode),
	})
}

func (c *city) measure(s *sim.Step, now float64) {
	const unit = 1 << 20 // of a need, so that sums are whole and their order does not matter
	names := append([]string{"asleep", "at_home", "travelling", "sheltered"}, needNames[:]...)
	totals := make([]atomic.Int64, len(names))
	s.Parallel(len(c.residents), func(from, to int) {
		sums := make([]int64, len(names))
		for a := sim.Agent(from); int(a) < to; a++ {
			res := &c.residents[a]
			for i, holds := range [...]bool{c.asleep(a, now), c.atHome(a), res.journey != nil, res.journey == nil && res.doing.do == shelter} {
				if holds {
					sums[i] += unit
				}
			}
			for need, level := range res.levels {
				sums[len(names)-needCount+need] += int64(level * unit)
			}
		}
		for i, sum := range sums {
			totals[i].Add(sum)
		}
	})
	put, residents := func(name string, value float64) { s.Measure(s.World+"."+name, value) }, float64(len(c.residents))
	for i, name := range names {
		if i >= len(names)-needCount {
			name = "needs." + name
		}
		put(name, float64(totals[i].Load())/unit/residents)
	}
	m, metres := &c.measures, 0.0
	for i, trips := range c.streets.flows[town.Car] {
		metres += float64(trips) * float64(c.town.Streets[town.Car].Edges[i].Metres)
	}
	put("congestion", m.driving/m.clear)
	put("occupancy", float64(m.riders)/float64(m.vehicles))
	put("vehicle_km", metres/1000/residents)
	c.recordFrame(s, now)
	if c.diary.Step(s); s.Index == 0 {
		c.recordResidents(s)
	}
	if s.Index == s.Clock.Steps-1 && m.places.Stored() {
		c.recordTown(s)
	}
}

func (c *city) recordResidents(s *sim.Step) {
	for a := range sim.Agent(len(c.residents)) {
		res, home := &c.residents[a], c.home(a).place
		c.measures.residents.Add(s, residentRow{a, res.household, home, res.job, res.student, res.drives, res.cycles, c.purse.income[a]})
		c.measures.visited[home], c.measures.visited[res.job] = true, true
	}
}

// recordTown stores the places and streets that were used. The trips stand for them in the hash.
func (c *city) recordTown(s *sim.Step) {
	const digits = 1e6
	for i, p := range c.town.Places {
		if lat, lon := c.town.Degrees(p.At); c.measures.visited[int32(i)] {
			c.measures.places.Add(s, placeRow{i, p.Name, p.Category.String(), round(lat, digits), round(lon, digits)})
		}
	}
	for m, net := range c.town.Streets {
		for i, trips := range c.streets.flows[m] {
			if e := net.Edges[i]; trips > 0 {
				lat1, lon1 := c.town.Degrees(net.Nodes[e.From])
				lat2, lon2 := c.town.Degrees(net.Nodes[e.To])
				c.measures.flows.Add(s, flowRow{modeNames[m], c.town.Ways[e.Way].Name, round(lat1, digits), round(lon1, digits), round(lat2, digits), round(lon2, digits), trips})
			}
		}
	}
}
