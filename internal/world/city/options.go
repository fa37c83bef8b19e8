package city

import (
	"math"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// Terms are what a traveller knows of a way.
type terms struct {
	Way     way
	Seconds float64 // from door to door, if the streets are as they seem
	Bill    bill    // the traveller's own share
	Later   bill    // for the trips that it must then drive, until it is home
}

// An option is a way with all that is needed to take it. The zero value cannot be had.
type option struct {
	terms
	metres float64
	delay  float64 // the seconds that traffic and weather are expected to add
	boards float64 // seconds from the door until the car moves off
	egress float64 // and from the end of its path
	path   []int32
	areas  areaSet          // whose charges are in the bill
	ride   *transit.Journey // if it is by public transport
}

const (
	walkSpeed = 1.3
	parking   = 4 * minute // a bicycle takes half of it
	taxiWait  = 6 * minute
	// In metres, in a straight line: what is walked without a thought, and the most that is unless there is no choice without it.
	fewSteps, longestWalk = 250, 5000
)

func (c *city) ends(j *journey) (from, to *town.Place) {
	return &c.town.Places[j.from.Place], &c.town.Places[j.entry.where.Place]
}

// hasCar reports whether a resident could drive off from where it is.
func (c *city) hasCar(a sim.Agent) bool {
	res := &c.residents[a]
	return res.brought == car || res.at == c.home(a) && res.drives && c.households[res.household].cars > 0
}

// listOptions fills in each way that can be had. A car or bicycle that left home stays with its owner.
func (c *city) listOptions(o *outset) {
	res := &c.residents[o.agent]
	from, to := c.ends(o.journey)
	free, crow := res.brought == walk, from.At.To(to.At)
	if free && crow < longestWalk {
		c.offerUnpowered(o, wayWalk)
	}
	if crow < fewSteps && o.has(wayWalk) {
		return
	}
	if res.brought == bike || res.at == c.home(o.agent) && res.cycles && crow < 3*longestWalk {
		c.offerUnpowered(o, wayCycle)
	}
	if free {
		c.offerTransit(o)
	}
	if res.brought != bike {
		c.offerRoads(o, free)
	}
	if o.count == 0 || free && o.count == 1 && !o.has(wayWalk) && !o.has(wayCycle) { // so that it is asked before it pays
		c.offerUnpowered(o, wayWalk)
	}
	if o.count == 0 {
		o.refusal = "every way there is closed"
	}
}

// offer adds an option that the resident can pay for. One who has a car with it drives whatever that costs.
func (c *city) offer(o *outset, opt option) {
	if price := opt.Bill.total() + opt.Later.total(); price == 0 || c.residents[o.agent].brought == car || price <= c.means(o.agent) {
		opt.Seconds = max(opt.Seconds, 1)
		o.options[opt.Way], o.count = opt, o.count+1
	}
}

func (c *city) offerUnpowered(o *outset, w way) {
	streets := streetsOf(modeOf[w])
	from, to := c.ends(o.journey)
	if along := float64(c.streets.costs[streets].Cost(from.Nodes[streets], to.Nodes[streets])); !math.IsInf(along, 1) {
		seconds := either(w == wayCycle, parking/2, 0) + along + (c.access(from, streets)+c.access(to, streets))/walkSpeed
		c.offer(o, option{terms: terms{Way: w, Seconds: seconds}})
	}
}

// offerRoads adds driving and, for one who has no vehicle with it, the rides that it could hire.
func (c *city) offerRoads(o *outset, free bool) {
	from, to := c.ends(o.journey)
	quick, round, open := c.streets.routes(from.Nodes[town.Car], to.Nodes[town.Car])
	if !open {
		return
	}
	if c.hasCar(o.agent) {
		if free {
			o.tour = c.foresee(o.journey, o.depart+c.byRoad(o.journey, wayDrive, quick, 0, parking, bill{}).Seconds)
		}
		direct := c.driving(o, wayDrive, quick)
		if c.offer(o, direct); round.path != nil {
			if other := c.driving(o, wayDriveRound, round); other.Bill.undercuts(&direct.Bill) {
				c.offer(o, other)
			}
		}
	}
	if !free {
		return
	}
	r, p := usualOf(quick, round), &c.w.Prices
	c.offer(o, c.byRoad(o.journey, wayTaxi, r, taxiWait, 0, bill{Fare: p.Taxi + p.TaxiKm*r.metres/1000, Tolls: r.tolls}))
	if c.w.RideSharing {
		ready := o.depart + c.access(from, town.Car)/walkSpeed
		c.offer(o, c.byRoad(o.journey, wayShared, r, poolTime(ready)-ready, poolStops, bill{Fare: p.SharedKm * r.metres / 1000, Tolls: r.tolls / poolSeats}))
	}
}

// driving is the option of taking one's own car along a route.
func (c *city) driving(o *outset, w way, r roadRoute) option {
	opt, held := c.byRoad(o.journey, w, r, 0, parking, bill{}), c.streets.passOf(o.agent)
	opt.Bill, opt.areas = c.carBill(r, o.entry.where, o.depart+opt.boards, held)
	opt.Later = c.tourBill(o.tour, held.with(c.dayOf(o.depart), opt.areas))
	return opt
}

// byRoad adds to a route the walks at its ends, and the seconds that are spent before and after it.
func (c *city) byRoad(j *journey, w way, r roadRoute, wait, stops float64, b bill) option {
	from, to := c.ends(j)
	before, after := c.access(from, town.Car), c.access(to, town.Car)
	boards, egress := before/walkSpeed+wait, after/walkSpeed+stops
	return option{
		terms:  terms{Way: w, Seconds: boards + r.seconds + egress, Bill: b},
		metres: before + r.metres + after, delay: r.seconds - r.clear, boards: boards, egress: egress, path: r.path,
	}
}

// access is the metres between a place and its street.
func (c *city) access(p *town.Place, streets town.Mode) float64 {
	return p.At.To(c.town.Streets[streets].Nodes[p.Nodes[streets]])
}

// take makes an option the journey's.
func (c *city) take(j *journey, opt *option) {
	j.mode, j.bill, j.areas, j.metres, j.path = modeOf[opt.Way], opt.Bill, opt.areas, opt.metres, opt.path
	j.expected, j.clear, j.pickUp, j.egress = j.depart+opt.Seconds, j.depart+opt.Seconds-opt.delay, j.depart+opt.boards, opt.egress
	if opt.ride != nil {
		j.ride = *opt.ride
	}
	if j.mode == walk || j.mode == bike { // whose paths are found only now
		streets := streetsOf(j.mode)
		from, to := c.ends(j)
		_, j.path = c.streets.costs[streets].Route(from.Nodes[streets], to.Nodes[streets], make([]int32, 0, 64))
		j.metres = c.access(from, streets) + c.streets.length(streets, j.path) + c.access(to, streets)
	}
}
