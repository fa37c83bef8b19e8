package city

import (
	"math"
	"sync/atomic"

	"github.com/throng/throng/internal/world/city/mobility"
	"github.com/throng/throng/sim"
)

// Sums in measures are weighted.
type measures struct {
	world                string
	driving, clear       float64                    // seconds that trips by road took so far, and would have on empty roads
	vehicles, riders     float64                    // that have ended their trips
	stepMetres           float64                    // driven in this step
	vehicleKm            float64                    // so far, for each resident
	stepRevenue, revenue [len(revenueNames)]float64 // likewise
	stepPaid, paid       float64                    // likewise, for all that trips cost
	usage                []usage                    // by resident
	now                  float64                    // seconds at the end of the latest step
	jobs                 []int32                    // by resident, as last recorded
	trips                sim.Table[tripRow]
	residents            sim.Table[residentRow]
	places               sim.Table[placeRow]
	flows                sim.Table[flowRow]
	frames               frames
	visited              map[int32]bool
}

var revenueNames = [...]string{"fares", "parking", "tolls", "area_charge"}

// A tripRow is a trip, which is added when it ends.
type tripRow struct {
	Agent               sim.Agent
	DepartS, ArriveS    float64 // seconds since the start
	Mode                string
	Metres              float64 // from door to door, so with the walks to and from the street, which city.vehicle_km leaves out
	Purpose             string
	Origin, Destination int32   // places
	DelayS              float64 // seconds lost to traffic and weather
	Paid                float64 // its own share
	Fallback            bool    // an answer of the resident's, or of its partner in a lift, has been missing that day
	CountsFor           float64 // 0 if so, and over 1 to make up for others; multiply it by the survey weight

	Tolls, AreaCharge                              float64  // the parts of paid that are these
	Balance                                        float64  // the household's money on arrival
	SharedWith                                     int64    `table:"null"` // the driver or the passenger, in a lift
	DueS                                           float64  // when it was expected there; NULL if at no set time
	Hunger, Energy, Safety, Social, Esteem, Growth float64  // how well each need was met on setting off, from 0 to 1
	Ways                                           int      // that it had; with 1, nobody was asked
	Reason                                         string   `table:"null"` // its own, for the way that it took
	Call                                           sim.Call // the model call that chose the way
}

// A residentRow is how a resident starts.
type residentRow struct {
	Agent           sim.Agent
	Household, Home int32
	Job             int32 `table:"null"` // the place of its work or school
	Student         bool
	Car, Bicycle    bool
	Income          float32 // a day
	Savings         float64 // its household's, as the first step ends
}

// A placeRow is a place, when it is first used.
type placeRow struct {
	Place          int
	Name, Category string
	Lat, Lon       float64
}

// A flowRow is the traffic along one stretch of street, as of the last step.
type flowRow struct {
	Mode                   string // walk, bike or car, which has taxis and shared rides, and counts vehicles, but no public transport
	Street                 string
	Lat1, Lon1, Lat2, Lon2 float64 // its ends
	Trips                  float64 // weighted
}

func newMeasures(env *sim.Env) measures {
	share, amount := sim.Between(0, 1), sim.AtLeast(0)
	env.Metrics([]sim.Metric{
		{Name: "asleep", Label: "the share who are asleep", Unit: sim.Share, Range: share, Kind: "plan", About: "share of residents who are asleep"},
		{Name: "at_home", Label: "the share who are at home", Unit: sim.Share, Range: share, Kind: "plan", About: "share of residents who are at home"},
		{Name: "travelling", Label: "the share who are travelling", Unit: sim.Share, Range: share, Kind: "plan",
			About: "share of residents who are under way"},
		{Name: "sheltered", Label: "the share in a shelter", Unit: sim.Share, Range: share, Kind: "replan",
			About: "share of residents who are in a shelter"},
		{Name: "congestion", Label: "the congestion index", Range: amount,
			About: "time that trips by road have taken so far, over what they would on empty roads"},
		{Name: "vehicle_km", Label: "distance driven per resident", Unit: "km", Range: amount, Kind: "travel",
			About: "kilometres driven so far by cars, taxis and shared rides, for each resident"},
		{Name: "occupancy", Label: "vehicle occupancy", Range: sim.AtLeast(1), Kind: "travel",
			About: "residents in each car, taxi and shared ride, over the trips so far"},
		{Name: "travel_cost", Label: "spending on travel per resident", Range: amount, Kind: "travel",
			About: "all that the trips so far have cost, in fuel, fares and charges, for each resident"},
		{Name: "balance", Label: "household money", Kind: "plan", About: "mean over residents of the money that their household has"},
	}...)
	for i, what := range [len(revenueNames)]string{"public transport fares", "parking", "tolls", "area charges"} {
		env.Metrics(sim.Metric{Name: "revenue." + revenueNames[i], Label: "revenue from " + what + " per resident", Range: amount, Kind: "travel",
			About: "what the trips so far have paid for " + what + ", for each resident"})
	}
	for _, need := range needNames {
		env.Metrics(sim.Metric{Name: "needs." + need, Label: "satisfaction of the " + need + " need", Range: share, Kind: "plan",
			About: "mean of how well the need for " + need + " is met, from 0 to 1"})
	}
	return measures{
		world: env.World, visited: map[int32]bool{}, frames: newFrames(env), usage: make([]usage, env.People.Len()),
		trips: sim.NewTable[tripRow](env, "trips", sim.RecordEvents), residents: sim.NewTable[residentRow](env, "residents", sim.RecordEvents),
		places: sim.NewDetail[placeRow](env, "places", sim.RecordEvents), flows: sim.NewDetail[flowRow](env, "street_flows", sim.RecordEvents),
	}
}

func round(x, parts float64) float64 { return math.Round(x*parts) / parts }

func (c *city) recordTrip(s *sim.Step, j *journey, t float64) {
	m, to, weight := &c.measures, j.entry.where, c.weightOf(j)
	need := func(n int) float64 { return round(float64(j.needs[n]), 100) }
	m.trips.Add(s, tripRow{
		j.agent, round(j.depart, 10), round(t, 10), modeNames[j.mode], round(j.metres, 10), activityNames[j.entry.do], j.from.Place, to.Place,
		round(max(t-j.clear, 0), 10), round(j.bill.total(), 100), j.countsFor == 0, j.countsFor,
		round(j.bill.Tolls, 100), round(j.bill.Area, 100), round(c.balance(j.agent), 100), either(j.sharedWith == sim.Nobody, -1, int64(j.sharedWith)),
		either(j.due == 0, math.NaN(), round(j.due, 10)), need(hunger), need(energy), need(safety), need(social), need(esteem), need(growth),
		j.choices, j.reason, j.call,
	})
	if c.recordPlace(s, to.Place); j.mode.byRoad() {
		m.driving, m.clear = m.driving+weight*(t-j.depart), m.clear+weight*(j.clear-j.depart)
		m.riders, m.vehicles = m.riders+weight, m.vehicles+either(j.riders > 0, weight, 0)
	}
	for i, paid := range [...]float64{either(j.mode.public(), j.bill.Fare, 0), j.bill.Parking, j.bill.Tolls, j.bill.Area} {
		m.stepRevenue[i] += weight * paid
		m.usage[j.agent].of[i] += float32(j.countsFor * paid)
	}
	m.stepPaid += weight * j.bill.total()
	m.usage[j.agent].paid += float32(j.countsFor * j.bill.total())
	c.diary.Add(mobility.Trip{
		Agent: j.agent, From: c.number(j.from), To: c.number(to), FromAt: c.pointOf(j.from), ToAt: c.pointOf(to),
		Depart: j.depart, Arrive: t, Metres: j.metres, Mode: int(j.mode), Weight: weight,
	})
}

// countDriven adds to the distance that vehicles have gone for a journey.
func (c *city) countDriven(j *journey, metres float64) {
	c.measures.stepMetres += c.weightOf(j) * metres
	c.measures.usage[j.agent].driven += float32(j.countsFor * metres)
}

func (c *city) measure(s *sim.Step, now float64) {
	const unit = 1 << 20 // of a weight, so that sums are whole and their order does not matter
	names := append([]string{"asleep", "at_home", "travelling", "sheltered"}, needNames[:]...)
	c.measures.now = now
	totals := make([]atomic.Int64, len(names))
	var everyone, money atomic.Int64 // the latter in cents
	s.Parallel(len(c.residents), func(from, to int) {
		sums, all, cents := make([]int64, len(names)), int64(0), int64(0)
		for a := sim.Agent(from); int(a) < to; a++ {
			res, weight := &c.residents[a], int64(c.weight(a)*unit)
			all, cents = all+weight, cents+int64(math.Round(100*c.weight(a)*c.balance(a)))
			for i, holds := range [...]bool{c.asleep(a, now), c.atHome(a), res.journey != nil, res.journey == nil && res.doing.do == shelter} {
				if holds {
					sums[i] += weight
				}
			}
			for need, level := range res.levels {
				sums[len(names)-needCount+need] += int64(float64(level) * float64(weight))
			}
		}
		everyone.Add(all)
		money.Add(cents)
		for i, sum := range sums {
			totals[i].Add(sum)
		}
	})
	put, residents := func(name string, value float64) { s.Measure(s.World+"."+name, value) }, float64(everyone.Load())/unit
	for i, name := range names {
		if i >= len(names)-needCount {
			name = "needs." + name
		}
		put(name, float64(totals[i].Load())/unit/residents)
	}
	m := &c.measures
	m.vehicleKm, m.stepMetres = m.vehicleKm+m.stepMetres/1000/residents, 0 // unknown for good once everyone is left out
	m.paid, m.stepPaid = m.paid+m.stepPaid/residents, 0
	put("travel_cost", m.paid)
	put("balance", float64(money.Load())/100/residents)
	put("congestion", m.driving/m.clear)
	put("occupancy", m.riders/m.vehicles)
	put("vehicle_km", m.vehicleKm)
	for i, name := range revenueNames {
		m.revenue[i], m.stepRevenue[i] = m.revenue[i]+m.stepRevenue[i]/residents, 0
		put("revenue."+name, m.revenue[i])
	}
	c.measureCounts(s)
	c.recordFrame(s, now)
	if c.diary.Step(s, c.weight); s.Index == 0 {
		c.recordResidents(s)
	} else if c.economy.jobs {
		c.recordJobs(s)
	}
	if s.Index == s.Clock.Steps-1 && m.flows.Stored() {
		c.recordFlows(s)
	}
}

func (c *city) recordResidents(s *sim.Step) {
	for a := range sim.Agent(len(c.residents)) {
		res, home := &c.residents[a], c.home(a).Place
		c.measures.residents.Add(s, residentRow{
			a, res.household, home, res.job, res.student, res.drives, res.cycles, c.wallets.income[a], round(c.balance(a), 100),
		})
		c.measures.jobs = append(c.measures.jobs, res.job)
		c.recordPlace(s, home)
		c.recordPlace(s, res.job)
	}
}

// recordJobs records each workplace that an economy has changed.
func (c *city) recordJobs(s *sim.Step) {
	for a, was := range c.measures.jobs {
		if job := c.residents[a].job; job != was {
			c.measures.jobs[a] = job
			c.recordPlace(s, job)
			s.Event(sim.Event{Agent: sim.Agent(a), Action: "job", Target: either(job == nowhere, sim.NoTarget, int64(job))})
		}
	}
}

const degreeParts = 1e6

// recordPlace stores a place when it is first used. The trips stand for places and flows in the hash.
func (c *city) recordPlace(s *sim.Step, place int32) {
	if m := &c.measures; place != nowhere && m.places.Stored() && !m.visited[place] {
		p := &c.town.Places[place]
		lat, lon := c.town.Degrees(p.At)
		m.visited[place] = true
		m.places.Add(s, placeRow{int(place), p.Name, p.Category.String(), round(lat, degreeParts), round(lon, degreeParts)})
	}
}

func (c *city) recordFlows(s *sim.Step) {
	for m, net := range c.town.Streets {
		for i, trips := range c.streets.flows[m] {
			if e := net.Edges[i]; trips > 0 {
				lat1, lon1 := c.town.Degrees(net.Nodes[e.From])
				lat2, lon2 := c.town.Degrees(net.Nodes[e.To])
				c.measures.flows.Add(s, flowRow{
					modeNames[m], c.town.Ways[e.Way].Name,
					round(lat1, degreeParts), round(lon1, degreeParts), round(lat2, degreeParts), round(lon2, degreeParts), round(float64(trips), 1000),
				})
			}
		}
	}
}
