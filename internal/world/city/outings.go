package city

import (
	"math"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// idleGap is how long a resident will wait somewhere before it goes home instead.
const idleGap = hour

// next is what a resident does after its present stay, and when; false if it stays at home.
func (c *city) next(a sim.Agent, now float64) (e entry, planned, leaves bool) {
	res, home := &c.residents[a], c.residents[a].at == c.home(a)
	ready := max(res.until, now)
	if home {
		ready = now
	}
	if len(res.plan) > 0 && (home || res.plan[0].leave < ready+idleGap) {
		e = res.plan[0]
		e.leave = max(e.leave, ready)
		return e, true, true
	}
	return entry{do: stayHome, leave: ready}, false, !home
}

var categoryOf = [activities]town.Category{shop: town.Shop, eat: town.Food, leisure: town.Leisure, culture: town.Culture, errand: town.Service}

// locate sets an entry's venue, or says why it has none.
func (c *city) locate(a sim.Agent, e *entry, t float64, r *sim.Rand) (refusal string) {
	return c.locateFrom(a, c.residents[a].at, e, t, r)
}

func (c *city) locateFrom(a sim.Agent, from venue, e *entry, t float64, r *sim.Rand) (refusal string) {
	switch category := categoryOf[e.do]; {
	case e.do == stayHome:
		e.where = c.home(a)
		return ""
	case e.do == shelter:
		if !e.fixed {
			e.where = public(c.nearestShelter(a, t))
		}
	case t < c.residents[a].keptIn:
		return "it is staying at home"
	case e.do == gather && t >= e.event.to:
		return tooLate
	case e.fixed && e.where.Household == noHousehold && c.closed[c.town.Places[e.where.Place].Category]:
		return placeClosed
	case e.fixed && e.own && e.event == nil && categoryOf[e.do] != town.Home && e.where.Household == noHousehold && !c.isOpen(e.where.Place, t+15*minute):
		return placeClosed
	case e.fixed && !e.own && c.shunned(a, c.pointOf(e.where), t):
		return "the place is in danger"
	case e.foreseen && c.suits(a, from, e.where.Place, t):
	case !e.fixed:
		if e.do == errand && r.Float64() < 0.35 {
			category = town.Health
		}
		e.where = public(c.destinationFrom(a, from, category, t, r))
	}
	if e.where.Place == nowhere {
		return "no such place is open"
	}
	return ""
}

// dueAt is when a resident is expected at an outing's place, or 0.
func (c *city) dueAt(a sim.Agent, e *entry) float64 {
	res := &c.residents[a]
	shift := c.timeAt(c.dayOf(e.leave), round(float64(res.shift), 4))
	switch {
	case e.do == gather:
		return e.event.from
	case (e.do == work || e.do == school) && res.at == c.home(a) && e.leave < shift+2*hour:
		return shift
	}
	return 0
}

func (c *city) endStay(a sim.Agent, t float64) {
	res := &c.residents[a]
	if c.keepStay(a, t); res.doing.do == work {
		c.earn(a, t-res.since)
	}
}

var noClaim = sim.Claim{Topic: sim.NoTopic}

// outlay is the share of a day's income that a resident spends on arriving for an activity.
var outlay = [activities]float64{shop: 0.2, eat: 0.12, leisure: 0.04, meet: 0.08}

func (c *city) settleIn(s *sim.Step, j *journey, t float64) {
	res, e := &c.residents[j.agent], j.entry
	res.at, res.since, res.doing, res.until = e.where, t, e, t+math.Max(e.seconds, minute)
	if res.done |= 1 << e.do; e.where == c.home(j.agent) { // perhaps from next door, with no journey
		if res.brought == car {
			c.households[res.household].cars++
		}
		res.brought = walk
	}
	if category := c.town.Places[e.where.Place].Category; categoryOf[e.do] != town.Home && (!e.fixed || e.own) {
		res.frequent(e.where.Place, category)
	}
	c.spend(j.agent, outlay[e.do]*float64(c.wallets.income[j.agent]), false)
	if e.event != nil {
		c.comeTo(s, j.agent, t)
	}
	if e.party != nil {
		c.greet(s, j.agent, t)
	}
	if e.do == shelter {
		s.Event(sim.Event{Agent: j.agent, Action: "take_shelter", Target: int64(e.where.Place)})
	}
	if t < res.keptIn && e.do != shelter {
		res.until = t
	}
	c.signs.pass(j.agent, c.signs.near[e.where.Place])
	c.schedule(j.agent, t+minute)
}
