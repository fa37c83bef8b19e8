package city

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// A bill is what a trip costs, in the study's currency.
type bill struct{ Fare, Fuel, Parking, Tolls, Area float64 }

const cent = 0.01

func (b *bill) total() float64 { return b.Fare + b.Fuel + b.Parking + b.Tolls + b.Area }

// charges are the parts that depend on which roads are taken.
func (b *bill) charges() float64 { return b.Tolls + b.Area }

// undercuts reports whether a route saves enough on another's charges to be offered beside it.
func (b *bill) undercuts(other *bill) bool { return b.charges() < other.charges()-cent }

func (b *bill) plus(o bill) bill {
	return bill{b.Fare + o.Fare, b.Fuel + o.Fuel, b.Parking + o.Parking, b.Tolls + o.Tolls, b.Area + o.Area}
}

func (b *bill) half() bill {
	return bill{b.Fare / 2, b.Fuel / 2, b.Parking / 2, b.Tolls / 2, b.Area / 2}
}

// carBill is what it costs to drive along a route from a time, and to park, and the areas that this pays for.
func (c *city) carBill(r roadRoute, to venue, t float64, held pass) (b bill, entered areaSet) {
	p := &c.w.Prices
	b = bill{Fuel: p.FuelKm * r.metres / 1000, Parking: either(to.Household == noHousehold, p.Parking, 0), Tolls: r.tolls}
	entered, b.Area = c.areaCharges(held, t, r.path)
	return b, entered
}

// pay settles a journey's bill. Public transport fares, tolls and area charges go to the government, if the study has one.
func (c *city) pay(j *journey) {
	public := j.bill.charges() + either(j.mode.public(), j.bill.Fare, 0)
	if public > 0 {
		c.spend(j.agent, public, true)
	}
	if rest := j.bill.total() - public; rest > 0 {
		c.spend(j.agent, rest, false)
	}
	if j.areas != 0 {
		c.streets.passes[j.agent] = c.streets.passOf(j.agent).with(c.dayOf(j.depart), j.areas)
	}
}

// areaChargeArguments charge private cars for entering an area, once a day. Taxis and shared rides are exempt,
// and so are trips that stay inside. A later entry for the same area replaces the price and hours.
type areaChargeArguments struct {
	At     string        `study:"required"`         // a place, a street or a point
	Radius float64       `study:"required" min:"1"` // of the area, in metres
	Price  float64       `study:"required" min:"0"` // for a day; 0 ends the charge
	From   time.Duration // the time of day from which it applies, as in 7h; by default midnight
	Until  time.Duration // and until which, as in 18h30m; by default midnight
}

// A chargedArea has its hours as times of day, in seconds.
type chargedArea struct {
	Area
	price, from, until float64
}

func (a *chargedArea) appliesAt(timeOfDay float64) bool {
	begun, ended := timeOfDay >= a.from, timeOfDay >= a.until
	return a.price > 0 && either(a.from < a.until, begun && !ended, begun || !ended) // or else it runs overnight
}

// An areaSet has a bit for each charged area.
type areaSet uint32

const mostAreas = 32

// A pass is the areas that a driver has paid for on a day.
type pass struct {
	day   int32
	areas areaSet
}

func (p pass) on(day int) areaSet { return either(int(p.day) == day, p.areas, 0) }

func (p pass) with(day int, areas areaSet) pass { return pass{int32(day), areas | p.on(day)} }

func (st *streets) passOf(a sim.Agent) pass {
	if st.passes == nil {
		return pass{}
	}
	return st.passes[a]
}

// areaCharges is what a driver has yet to pay for the areas that a path enters, if it starts along it at a time.
func (c *city) areaCharges(held pass, t float64, path []int32) (entered areaSet, price float64) {
	st := &c.streets
	if st.enters == nil {
		return 0, 0
	}
	paid := held.on(c.dayOf(t))
	for _, edge := range path {
		t += float64(st.seconds[edge])
		for set := st.enters[edge] &^ paid &^ entered; set != 0; set &= set - 1 {
			if i := bits.TrailingZeros32(uint32(set)); st.areas[i].appliesAt(c.hourOf(t) * hour) {
				entered, price = entered|1<<i, price+st.areas[i].price
			}
		}
	}
	return entered, price
}

func (c *city) prepareAreaCharge(args areaChargeArguments) (decree, error) {
	const wholeDay = 24 * time.Hour
	given := Area{args.At, args.Radius}
	zone, err := c.resolve(given)
	if err != nil {
		return nil, err
	}
	args.Until = cmp.Or(args.Until, wholeDay)
	if args.From < 0 || args.From >= wholeDay || args.Until < 0 || args.Until > wholeDay || args.From == args.Until {
		return nil, sim.BadSetting("", "from and until are two different times of day, from 0h to 24h")
	}
	i, err := c.streets.chargedArea(given, zone, len(c.residents))
	if err != nil {
		return nil, err
	}
	place := fmt.Sprintf("driving into the area within %s of %s", distanceWords(args.Radius), c.spotName(args.At, zone.centres[0]))
	hours := ""
	if args.Until-args.From != wholeDay {
		hours = fmt.Sprintf(" between %s and %s", time.Time{}.Add(args.From).Format("15:04"), time.Time{}.Add(args.Until).Format("15:04"))
	}
	return func(s *sim.Step) error {
		st := &c.streets
		st.areas[i], st.stale[town.Car] = chargedArea{given, args.Price, args.From.Seconds(), args.Until.Seconds()}, true
		n := notice{about: fmt.Sprint("area ", i), news: "There is no longer a charge for " + place + "."}
		if args.Price > 0 {
			n.news, n.standing = "", fmt.Sprintf("There is an area charge of %s, once a day, for %s%s.", amount(args.Price), place, hours)
		}
		c.notices.post(s, n)
		return nil
	}, nil
}

// chargedArea numbers an area, and marks the roads into it. It is free until it is given a price.
func (st *streets) chargedArea(given Area, zone area, residents int) (int, error) {
	if i := slices.IndexFunc(st.areas, func(a chargedArea) bool { return a.Area == given }); i >= 0 {
		return i, nil
	} else if len(st.areas) == mostAreas {
		return 0, sim.BadSetting("at", "a town can have %d charged areas at most", mostAreas)
	}
	net, found := &st.town.Streets[town.Car], false
	if st.enters == nil {
		st.enters, st.passes = make([]areaSet, len(net.Edges)), make([]pass, residents)
	}
	for i, e := range net.Edges {
		if zone.holds(net.Nodes[e.To]) && !zone.holds(net.Nodes[e.From]) {
			st.enters[i], found = st.enters[i]|1<<len(st.areas), true
		}
	}
	if !found {
		return 0, sim.BadSetting("radius", "no road leads into the area, which holds either no junction or the whole town; change this")
	}
	st.areas = append(st.areas, chargedArea{Area: given})
	return len(st.areas) - 1, nil
}
