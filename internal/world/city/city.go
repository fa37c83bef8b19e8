// Package city has residents live in a town: they plan their days, travel through
// its streets, meet, and take the shocks and policies of a study.
//
// Agents decide at the start of a step. Within it the town moves minute by minute.
package city

import (
	"time"

	"github.com/throng/throng/internal/world/city/mobility"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// World is one town. Its exported fields are its keys in a study.
type World struct {
	Map      string        // an OpenStreetMap file, .osm.pbf, .osm or .osm.bz2; without it or places, a town is generated
	Places   string        // a table of places, alone or added to the map
	GTFS     string        // a GTFS feed: the timetables of buses, trams, metros, trains and ferries
	BusEvery time.Duration // the headway of the map's own lines, which run if there is no gtfs; the default is 15m
	// Represents is how many people each resident stands for, on the roads and in public transport.
	Represents float64 `min:"1" max:"60"`
	BusSeats   int     `min:"1"` // the room in a bus, in people
	TramSeats  int     `min:"1"` // the room in a tram, in people
	MetroSeats int     `min:"1"` // the room in a metro train, in people
	RailSeats  int     `min:"1"` // the room in a train, in people
	FerrySeats int     `min:"1"` // the room on a ferry, in people

	Residents Residents // formulas for how each resident starts
	Needs     Needs     // what each need loses in a waking hour
	Economy   Couplings // its links with an economy, if the study has one

	Prices      Prices  `study:"live"`                                    // in the study's currency
	RideSharing bool    `study:"live"`                                    // whether there are shared rides
	Lifts       bool    `study:"live"`                                    // whether those who know each other can share a car
	Weather     string  `study:"live" oneof:"clear rain snow heat storm"` // it slows roads, and keeps people from walking and going out
	Talk        float64 `study:"live" min:"0" max:"1"`                    // how many conversations a resident starts in an hour of company

	Signs    []Sign      // by name: what residents see in passing
	Shelters []string    // places to shelter in, besides those of that category
	Counters []Counter   // by name: roads whose traffic is counted
	Observed string      // a table of measured travel to compare with
	Rules    Assumptions `needs:"rules"`

	*city
}

// Prices are in the study's currency.
type Prices struct {
	Fare     float64 `min:"0"` // for a journey by public transport
	FuelKm   float64 `min:"0"` // for each kilometre by car
	Parking  float64 `min:"0"` // for parking anywhere but at a home
	Taxi     float64 `min:"0"` // for taking a taxi
	TaxiKm   float64 `min:"0"` // for each kilometre by taxi
	SharedKm float64 `min:"0"` // for each kilometre of a shared ride
}

// New returns the world with its defaults.
func New() sim.World {
	return &World{
		Represents: 1, BusSeats: 60, TramSeats: 200, MetroSeats: 800, RailSeats: 400, FerrySeats: 300,
		Needs: usualNeeds, Lifts: true, Weather: "clear", Talk: 0.15,
		Prices: Prices{Fare: 2, FuelKm: 0.15, Parking: 1, Taxi: 3, TaxiKm: 1.8, SharedKm: 0.6},
		Rules:  Assumptions{Reluctance: usualReluctance},
	}
}

// A city is a world's state. Times are in seconds since the run's start.
type city struct {
	w *World
	sim.Society
	calendar
	character sim.Character // or nil
	*layout

	days
	wallets wallets
	economy economy

	streets    streets
	fleet      *transit.Fleet
	departures departures
	notices    notices
	pools      pools
	journeys   []*journey // by vehicle, which is its first rider
	arriving   sim.Queue[*journey]
	closed     [town.Categories]bool

	stepsStart float64
	diary      *mobility.Diary
	measures   measures
	counters   []counter
}

// Start reads the town and settles its residents.
func (w *World) Start(env *sim.Env) (err error) {
	if length := env.Clock.StepLength; length > time.Hour || length%time.Minute != 0 {
		return sim.BadSetting("", "a step of %v does not suit a city, whose residents react between steps; "+
			"set step_length to whole minutes, from 1m to 1h", length)
	}
	c := &city{w: w, Society: env.Society, calendar: newCalendar(env.Clock), pools: pools{}}
	w.city = c
	c.character, _ = sim.Find[sim.Character](env)
	if err := c.reserve(env); err != nil {
		return err
	}
	c.notices.told = make([]int32, env.People.Len())
	if c.layout, err = w.loadLayout(env); err != nil {
		return err
	}
	if c.diary, err = mobility.Start(env, w.Observed); err != nil {
		return err
	}
	for _, start := range []func(*sim.Env) error{c.startTransit, c.startStreets, c.startCounters, c.findEconomy, c.startDepartures, c.startDays} {
		if err := start(env); err != nil {
			return err
		}
	}
	c.measures = newMeasures(env)
	c.publish(env)
	c.offerActions(env)
	return nil
}

func (c *city) reserve(env *sim.Env) error {
	agents := int64(env.People.Len())
	days := 1 + int64(env.Clock.StepLength*time.Duration(env.Clock.Steps)/(24*time.Hour))
	return env.Reserve(agents*2500+env.Network.Size*24, map[sim.Level]int64{
		sim.RecordEvents: agents * (200 + 900*days), sim.RecordAll: agents*days*200 + min(agents, mostFramed)*int64(env.Clock.Steps)*35,
	})
}

// Step has residents plan, and then moves the town through the step.
func (w *World) Step(s *sim.Step) error {
	c := w.city
	from, to := s.Elapsed().Seconds(), (s.Elapsed() + s.Clock.StepLength).Seconds()
	c.stepsStart, c.stays = from, c.stays[:0]
	c.strike(from, to)
	c.streets.refresh(from, w.Weather)
	c.pools.forget(from)
	c.notices.followPrices(s, w.Prices, w.RideSharing)
	if err := c.beginStep(s, from); err != nil {
		return err
	}
	instant := c.departures.kind.Instant(s)
	for now := from; now < to; now += minute {
		if err := c.departures.setOff(s, now, either(instant, now+minute, to)); err != nil {
			return err
		}
		c.streets.traffic.Advance(now+minute, c.driven)
		for at, j := range c.arriving.Before(duration(now + minute)) {
			c.arrive(s, j, at.Seconds())
		}
	}
	c.updateNeeds(s, from, to)
	if err := c.endStep(s, from, to); err != nil {
		return err
	}
	c.measure(s, to)
	return nil
}
