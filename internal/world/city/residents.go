package city

import (
	"fmt"
	"math"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// Residents are formulas over an agent. The first four are chances.
type Residents struct {
	Employed, Student, Car, Bicycle string
	Income                          string // a day
	Savings                         string
}

// A venue is a place and, in a home, whose it is.
type venue struct{ place, household int32 }

func public(place int32) venue { return venue{place, nobodys} }

const nobodys = -1

func (c *city) pointOf(v venue) town.Point { return c.town.Places[v.place].At }

// number is the same for those who are together, and less than the places plus the households.
func (c *city) number(v venue) int32 {
	if v.household == nobodys {
		return v.place
	}
	return int32(len(c.town.Places)) + v.household
}

type household struct {
	home    venue
	members []sim.Agent
	cars    int // at home
}

type resident struct {
	household        int32
	job              int32 // or school, or nowhere
	student          bool
	drives, cycles   bool
	shift, wake, bed float32 // hours of the day

	at      venue // where it is, or last was
	since   float64
	doing   entry
	until   float64
	journey *journey // nil unless it is under way
	brought mode     // the car or bicycle that it has with it; otherwise walk
	plan    []entry
	version uint32                    // of its plan, so that departures for an earlier one lapse
	keptIn  float64                   // until when it stays at home
	haunts  [town.Categories][2]int32 // each a place plus 1

	levels  [needCount]float32
	pressed uint8 // a bit for each need that has interrupted it, and is not yet met
	urgency
	heard []sim.Claim // since its last decision

	trips, replans, talks uint8 // today
}

func (c *city) home(a sim.Agent) venue { return c.households[c.residents[a].household].home }

func (c *city) atHome(a sim.Agent) bool {
	return c.residents[a].journey == nil && c.residents[a].at == c.home(a)
}

// asleep goes by habit, but nobody sleeps through the hour before leaving.
func (c *city) asleep(a sim.Agent, t float64) bool {
	res := &c.residents[a]
	if res.journey != nil || res.at.household != res.household && res.doing.do != shelter || len(res.plan) > 0 && res.plan[0].leave < t+0.75*hour {
		return false
	}
	now := float32(c.hourOf(t))
	return now < res.wake && now >= res.bed-24 || now >= res.bed || res.levels[energy] < exhausted
}

// Free reports whether a resident could look at a phone: awake, and neither at work or school, driving nor cycling.
func (w *World) Free(s *sim.Step, a sim.Agent) bool {
	res := &w.residents[a]
	if j := res.journey; j != nil {
		return j.mode != car && j.mode != bike
	}
	now := s.Elapsed().Seconds()
	return !w.asleep(a, now) && (res.doing.do != work && res.doing.do != school || atLunch(res, now))
}

// traits holds the study's formulas by agent. One that it does not give is nil.
type traits struct{ employed, student, car, bicycle, income, savings []float32 }

func (c *city) readTraits(env *sim.Env) (t traits, err error) {
	given := c.w.Residents
	for _, f := range []struct {
		into         *[]float32
		key, formula string
		most         float64
	}{
		{&t.employed, "residents.employed", given.Employed, 1}, {&t.student, "residents.student", given.Student, 1},
		{&t.car, "residents.car", given.Car, 1}, {&t.bicycle, "residents.bicycle", given.Bicycle, 1},
		{&t.income, "residents.income", given.Income, 1e9}, {&t.savings, "residents.savings", given.Savings, 1e12},
		{&c.heed, "rules.heed", c.w.Rules.Heed, 1}, {&c.tell, "rules.tell", c.w.Rules.Tell, 1}, {&c.keen, "rules.attend", c.w.Rules.Attend, 1},
	} {
		if *f.into, err = env.Column(f.key, f.formula, f.most); err != nil {
			return t, err
		}
	}
	return t, nil
}

func valueOr(column []float32, a sim.Agent, otherwise float64) float64 {
	if column == nil {
		return otherwise
	}
	return float64(column[a])
}

// usualLife is the assumed chances of having a job, studying and driving.
func (c *city) usualLife(a sim.Agent) (employed, student, drives float64) {
	age, known := c.People.Value(a, "age").(float64)
	switch status := c.People.Value(a, "work_status"); {
	case known && age < 18:
		return 0, 1, 0
	case status == "Working now":
		return 1, 0, 0.7
	case status == "Student":
		return 0, 1, 0.3
	case status == "Retired", status == "Unemployed", status == "Homemaker", status == "Permanently disabled", status == "Temporarily laid off", known && age >= 66:
		return 0, 0, 0.55
	}
	return 0.75, 0, 0.65
}

// settle gives everyone a household, a home, something to do, and money.
func (c *city) settle(env *sim.Env) error {
	t, err := c.readTraits(env)
	if err != nil {
		return err
	}
	c.residents, c.journeys = make([]resident, env.People.Len()), make([]*journey, env.People.Len())
	c.formHouseholds(env.Draws("households"))
	c.purse = newPurse(len(c.residents), len(c.households))
	draws := env.Draws("residents")
	env.Parallel(len(c.residents), func(from, to int) {
		for a := sim.Agent(from); int(a) < to; a++ {
			c.settleOne(a, &t, draws)
		}
	})
	c.followEconomy()
	for a, res := range c.residents {
		r := draws.For(sim.Agent(a), 2)
		if c.purse.savings[res.household] += valueOr(t.savings, sim.Agent(a), float64(c.purse.income[a])*30*math.Exp(1.2*r.Normal())); res.drives && !c.economy.cars {
			c.households[res.household].cars++
		}
	}
	return nil
}

func (c *city) settleOne(a sim.Agent, t *traits, draws sim.Draws) {
	res, r := &c.residents[a], draws.For(a, 0)
	employed, student, drives := c.usualLife(a)
	works := r.Float64() < valueOr(t.employed, a, employed)
	if c.economy.jobs {
		firm, _ := c.economy.Job(a)
		works = firm >= 0
	}
	res.student = r.Float64() < valueOr(t.student, a, student) && (!works || t.student != nil && t.employed == nil)
	res.drives, res.cycles = r.Float64() < valueOr(t.car, a, drives), r.Float64() < valueOr(t.bicycle, a, 0.35)
	res.drives = res.drives && !c.economy.cars
	res.shift, res.wake = float32(8.6+0.7*r.Normal()), float32(min(max(7.2+0.8*r.Normal(), 5), 10))
	if odd := r.Float64(); res.student {
		res.shift = 8.75
	} else if odd < 0.12 {
		res.shift = []float32{6, 14}[int(odd/0.06)]
	}
	if works {
		res.wake = min(res.wake, res.shift-1.25)
	}
	res.at, res.doing, res.bed = c.home(a), entry{do: stayHome}, min(res.wake+16, 25)
	for n := range res.levels {
		res.levels[n] = float32(0.4 + 0.6*r.Float64())
	}
	res.levels[hunger], res.levels[safety], res.levels[energy] = 1, 1, 1
	c.purse.income[a] = float32(valueOr(t.income, a, map[bool]float64{true: 100, false: 50}[works]*math.Exp(0.5*r.Normal())))
	switch r = draws.For(a, 1); {
	case res.student:
		res.job = c.byCategory[town.School].gravitate(c.pointOf(res.at), outingReach, nil, &r)
	case works:
		res.job = c.jobs.gravitate(c.pointOf(res.at), jobReach, nil, &r)
	default:
		res.job = nowhere
	}
}

// householdSizes are the assumed shares of households with one adult, two, and so on.
var householdSizes = []float64{0.33, 0.47, 0.12, 0.08}

// formHouseholds goes by the column household, and otherwise puts neighbouring ids together.
func (c *city) formHouseholds(draws sim.Draws) {
	named, room := map[string]int32{}, 0
	for a := range sim.Agent(len(c.residents)) {
		name, r := c.People.Value(a, "household"), draws.For(a, 0)
		h, found := int32(len(c.households)-1), room > 0
		if room--; name != nil {
			h, found = named[fmt.Sprint(name)]
			room = 0
		}
		if !found {
			h = int32(len(c.households))
			c.households = append(c.households, household{home: venue{c.byCategory[town.Home].draw(&r), h}})
			if name != nil {
				named[fmt.Sprint(name)] = h
			} else {
				room = r.Pick(householdSizes)
			}
		}
		c.residents[a].household, c.households[h].members = h, append(c.households[h].members, a)
	}
}
