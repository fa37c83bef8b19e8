package city

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/world/city/mobility"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// A mode is how a trip is counted.
type mode uint8

// The modes, in the order of their names.
const (
	walk mode = iota
	bike
	car
	bus
	taxi
	shared
	lift // as a passenger
	tram
	metro
	rail
	ferry
	modes
)

var modeNames = mobility.Modes[:]

func (m mode) public() bool { return m == bus || m >= tram }
func (m mode) byRoad() bool { return m >= car && !m.public() }

func streetsOf(m mode) town.Mode { return town.Mode(min(m, car)) }

// A way is what a resident can choose on setting off.
type way uint8

const (
	wayWalk way = iota
	wayCycle
	wayDrive      // by the quickest route
	wayDriveRound // by one with lower charges
	wayGiveLift
	wayBus // and the other modes of public transport, in their order
	wayTram
	wayMetro
	wayTrain
	wayFerry
	wayTaxi
	wayShared
	wayTakeLift
	ways
)

var (
	wayNames = [ways]string{"walk", "cycle", "drive", "drive round", "give a lift", "bus", "tram", "metro", "train", "ferry", "taxi", "shared ride", "take a lift"}
	modeOf   = [ways]mode{walk, bike, car, car, car, bus, tram, metro, rail, ferry, taxi, shared, lift}
)

func wayNamed(name string) way { return way(slices.Index(wayNames[:], name)) }

// Reluctance is in minutes.
type Reluctance struct {
	Walk   float64 // to walk
	Bike   float64 // to cycle
	Car    float64 // to drive
	Bus    float64 // to take the bus
	Tram   float64 // to take the tram
	Metro  float64 // to take the metro
	Rail   float64 // to take the train
	Ferry  float64 // to take the ferry
	Taxi   float64 // to take a taxi
	Shared float64 // to take a shared ride
	Lift   float64 // to take a lift
}

func (r *Reluctance) of(m mode) float64 {
	return [modes]float64{
		walk: r.Walk, bike: r.Bike, car: r.Car, bus: r.Bus, taxi: r.Taxi, shared: r.Shared, lift: r.Lift,
		tram: r.Tram, metro: r.Metro, rail: r.Rail, ferry: r.Ferry,
	}[m]
}

// For the rule: the reluctance to use each mode, and how much a minute
// of it counts. These are assumptions, and docs/worlds/city-travel.md says what they were tuned to.
var (
	usualReluctance = Reluctance{Bike: 22, Car: 3, Bus: 6, Tram: 6, Metro: 6, Rail: 6, Ferry: 6, Taxi: 11, Shared: 15, Lift: 6}
	strain          = [modes]float64{walk: 1.3, bike: 1.3, car: 1, bus: 0.7, tram: 0.7, metro: 0.7, rail: 0.7, ferry: 0.7, taxi: 0.8, shared: 0.9, lift: 0.8}
	// exposure multiplies the strain of walking and cycling.
	exposure = map[string]float64{"clear": 1, "rain": 1.5, "heat": 1.4, "snow": 1.8, "storm": 3}
)

const taste = 7.0 // minutes: the scale of the logit

// chooseWay is the rule: a logit over modes. A driver takes the route that costs it less, and may then offer a lift.
// Public transport enters once, by its least burden, so that having more kinds of it does not in itself draw riders.
func (c *city) chooseWay(v *tripView, r sim.Rand) tripChoice {
	var best [modes]way
	var weights [modes]float64
	for m := range weights {
		weights[m] = math.Inf(1)
	}
	effort := exposure[v.Weather] * (1.6 - 0.8*float64(v.Needs[energy])) * either(v.InCompany, 0.8, 1)
	withLift, total := math.Inf(1), 0.0
	for i := range v.Ways {
		t := &v.Ways[i]
		m := either(modeOf[t.Way].public(), bus, modeOf[t.Way])
		if burden := v.burden(t, effort, &c.w.Rules.Reluctance); t.Way == wayGiveLift {
			withLift = burden
		} else if burden < weights[m] {
			best[m], weights[m] = t.Way, burden
		}
	}
	least, alone := slices.Min(weights[:]), weights[car]
	for m := range weights {
		weights[m] = math.Exp((least - weights[m]) / taste)
		total += weights[m]
	}
	var chosen way
	for m, left := mode(0), v.Luck*total; m < modes && left >= 0; m++ {
		if left -= weights[m]; weights[m] > 0 {
			chosen = best[m]
		}
	}
	if modeOf[chosen] == car && r.Float64() < 1/(1+math.Exp((withLift-alone)/taste)) {
		chosen = wayGiveLift
	}
	return tripChoice{By: wayNames[chosen]}
}

// burden is what a way costs in minutes. Effort multiplies the strain of walking and cycling.
func (v *tripView) burden(t *terms, effort float64, reluctance *Reluctance) float64 {
	m := modeOf[t.Way]
	minutes, price := t.Seconds/minute*strain[m], t.Bill.total()
	price += t.Later.total() - t.Later.Fuel // which stands against the other ways' later fares
	switch t.Way {
	case wayWalk, wayCycle:
		minutes *= effort
	case wayBus, wayTram, wayMetro, wayTrain, wayFerry:
		minutes += v.transitOf(t.Way).Walking / minute * (strain[walk]*effort - strain[m])
	case wayTakeLift:
		minutes += math.Abs(v.Lift.Later) / minute / 2
	case wayDrive, wayDriveRound, wayTaxi:
		price *= either(v.InCompany, 0.5, 1)
	}
	return reluctance.of(m) + minutes + price/v.Worth
}
