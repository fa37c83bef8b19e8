package city

import (
	"math"
	"slices"

	"github.com/throng/throng/sim"
)

// Assumptions are the parts of the rules that a study can set.
type Assumptions struct {
	Heed   string // a formula for the chance of leaving on a warning, however often it is heard; the default is 0.4
	Tell   string // a formula for the chance of messaging family and friends about a warning; the default is 0.2
	Attend string // a formula for the chance of going to a gathering that it hears of; the default is 0.4
	// Reluctance is what each mode is taken to cost, in minutes, besides its time and its price. These are what to fit to a town's mode shares.
	Reluctance Reluctance
}

const (
	usuallyHeeds, usuallyTells, usuallyAttends = 0.4, 0.2, 0.4

	befriends = 0.4 // the chance that a resident would keep in touch with a stranger; both must
	outspoken = 0.6 // the chance of bringing a topic up, at an attitude of 1 or -1
)

// The rules for planning. Their numbers are assumptions, and docs/worlds/city.md says what they were tuned to.

// An outing is something to do by choice, with its weight and usual length.
type outing struct {
	do              activity
	weight, minutes float64
	need            int // that makes it likelier when low
}

var outings = [...]outing{
	{shop, 4, 35, safety}, {errand, 1.5, 30, safety}, {eat, 1.2, 60, hunger},
	{leisure, 2, 80, esteem}, {meet, 1, 100, social}, {culture, 0.5, 80, growth},
}

// The chances of an outing after work, and of one in each part of a free day.
const afterWork, inFreeTime = 0.7, 0.72

var (
	// freeTimes are the mean and spread of the hours at which those outings start.
	freeTimes = [][2]float64{{10, 1.1}, {14.7, 1.3}, {18, 1.1}}
	// weatherEffect multiplies the chance of an outing.
	weatherEffect = map[string]float64{"clear": 1, "rain": 0.8, "heat": 0.8, "snow": 0.5, "storm": 0.15}
)

func (c *city) duty(a sim.Agent) activity { return either(c.residents[a].student, school, work) }

func (c *city) dutyHours(a sim.Agent) float64 {
	if c.residents[a].student {
		return 6.5
	}
	if c.economy.jobs {
		_, weekly := c.economy.Job(a)
		return weekly / 5
	}
	return 8
}

// routine is the rule for a day: duty on weekdays, outings by need, and any gathering.
func (c *city) routine(v *dayView, r *sim.Rand) dayPlan {
	a, res, now := v.Agent, &c.residents[v.Agent], c.hourOf(v.Now)
	said, weather := dayPlan{Reason: "a free day"}, weatherEffect[v.Weather]
	goOut := func(chance, at float64) {
		if it := someOuting(v, at, r); r.Float64() < chance*weather && at > now && at < 21.5 {
			said.Plan = append(said.Plan, it)
		}
	}
	leave := float64(res.shift) + 0.15*r.Normal()
	if weekday := c.weekday(v.Now); v.Job != nowhere && weekday != 0 && weekday != 6 && now < leave+4 {
		travel := 0.15 + c.pointOf(c.home(a)).To(c.pointOf(public(v.Job)))/20_000
		said = dayPlan{Reason: "a working day", Plan: []item{{Do: activityNames[v.Duty], Leave: leave - travel, Minutes: v.DutyHours * 60}}}
		goOut(afterWork, leave+v.DutyHours)
		goOut(afterWork/2, leave+v.DutyHours+2.5+0.5*r.Normal())
	} else {
		for _, time := range freeTimes {
			goOut(inFreeTime, max(time[0]+time[1]*r.Normal(), float64(res.wake)+0.5))
		}
	}
	for _, g := range v.Gatherings {
		said.Plan = g.Offer.addTo(said.Plan)
	}
	return said
}

func someOuting(v *dayView, at float64, r *sim.Rand) item {
	var weights [len(outings)]float64
	for i, o := range outings {
		weights[i] = o.weight * (2 - float64(v.Needs[o.need]))
	}
	o := outings[r.Pick(weights[:])]
	return item{Do: activityNames[o.do], Leave: at, Minutes: o.minutes * math.Exp(0.4*r.Normal())}
}

// addTo puts a gathering in a plan, if it is taken, in place of the outings that would clash.
func (g gatheringOffer) addTo(plan []item) []item {
	if !g.Taken {
		return plan
	}
	return append(without(plan, g.From-1, g.To), item{Do: activityNames[gather], Leave: g.Leave, Minutes: (g.To - g.From) * 60})
}

// without drops the outings by choice that start between two hours.
func without(plan []item, from, to float64) []item {
	return slices.DeleteFunc(plan, func(it item) bool {
		return it.Do != activityNames[work] && it.Do != activityNames[school] && it.Do != activityNames[shelter] && it.Leave >= from && it.Leave < to
	})
}

// invites is the chance of telling family and friends of a gathering that one will go to.
const invites = 0.25

// reaction is the rule for thinking again.
func (c *city) reaction(v *dayView, r *sim.Rand) dayPlan {
	a, now := v.Agent, c.hourOf(v.Now)
	said := dayPlan{Reason: c.describeCause(v)}
	for i, e := range v.Plan {
		if e.Do == gather && slices.ContainsFunc(v.Gatherings, func(g knownNews) bool { return g.Off && g.Where == e.Where }) {
			continue
		}
		said.Plan = append(said.Plan, item{Do: activityNames[e.Do], Leave: (e.Leave - c.timeAt(c.dayOf(v.Now), 0)) / hour, Kept: i + 1})
	}
	atOnce := func(do activity, minutes float64) item {
		return item{Do: activityNames[do], Leave: now, Minutes: minutes}
	}
	switch v.Cause {
	case byDelay:
		said.Plan = without(said.Plan, 0, now+2)
	case byGathering:
		for _, g := range v.Gatherings {
			if g.Fresh && !v.Sheltering {
				said.Plan, said.Tell = g.Offer.addTo(said.Plan), g.Offer.Taken && r.Float64() < invites
			}
		}
	case byHunger + hunger:
		if said.Plan = slices.Insert(said.Plan, 0, atOnce(eat, 40)); v.Until > v.Now+1.5*hour && v.Doing == v.Duty {
			said.Plan = slices.Insert(said.Plan, 1, item{Do: activityNames[v.Doing], Leave: now + 0.7, Minutes: (v.Until-v.Now)/minute - 60})
		}
	case byHunger + energy, byHunger + safety:
		if !v.Sheltering {
			said.Plan = []item{atOnce(stayHome, 60)}
		}
	case byHunger + social:
		said.Plan = append(said.Plan, item{Do: activityNames[meet], Leave: now + 1.1, Minutes: 90})
	case byHunger + esteem:
		said.Plan = append(said.Plan, atOnce(leisure, 80))
	case byHunger + growth:
		said.Plan = append(said.Plan, atOnce(culture, 80))
	case byWarning, byHazard:
		said.Tell = v.Leaning.Tells
		if !v.Sheltering && (v.Leaning.Heeds || v.Cause == byHazard && r.Float64() < valueOr(c.heed, a, usuallyHeeds)) {
			said.Plan = []item{{Do: activityNames[shelter], Leave: now + 0.25 + r.Float64(), Minutes: longestStay}} // after packing
		}
	}
	if v.Cause < byWarning && !v.Sheltering {
		said.Plan = c.accept(v, said.Plan, r)
	}
	return said
}

// accept adds to a plan the first invitation that a resident is free for, and has a mind to.
func (c *city) accept(v *dayView, plan []item, r *sim.Rand) []item {
	for i, asked := range v.Invitations {
		busy := v.Until > asked.Leave || slices.ContainsFunc(v.Plan, func(e plannedOuting) bool {
			return e.Fixed && e.Leave < asked.Leave+hour && e.Leave+e.Seconds > asked.Leave
		})
		if leave := c.hourOf(asked.Leave); !busy && r.Float64() < 1.2-float64(v.Needs[social])/2 {
			return append(without(plan, leave-1, leave+2), item{Do: activityNames[asked.Do], Leave: leave, Accepts: i + 1})
		}
	}
	return plan
}

// persuaded is the rule for what a resident has heard since it last decided.
func (c *city) persuaded(v *self) sim.Attitudes {
	return sim.Persuade(c.Psyche.Topics(), v.Attitudes, v.Heard, nil)
}

// hear keeps a claim for the resident's next decision.
func (c *city) hear(a sim.Agent, claim sim.Claim) {
	const most = 16
	if res := &c.residents[a]; claim.Topic != sim.NoTopic && len(res.heard) < most {
		res.heard = append(res.heard, claim)
	}
}

// chat is the rule: news first, then a secret or a view that is strongly held, then small talk.
func (c *city) chat(e *encounter, r sim.Rand) remark {
	said := remark{Say: smallTalk, Attitudes: c.persuaded(&e.self), Claim: noClaim, ByRule: true, Befriend: r.Float64() < befriends}
	if e.Said != "" {
		return said
	}
	if e.News.Known && e.News.Text != e.Gathering.Text {
		said.Say, said.Repeats = e.News.Text, true
	} else if secret := e.Rapport.Gossip(&r); secret != "" {
		said.Say = secret
	} else if topics := c.Psyche.Topics(); len(e.Topics) > 0 {
		topic := e.Topics[r.IntN(len(e.Topics))]
		claim := sim.Claim{Topic: topic, Stance: math.Copysign(1, e.Attitudes[topic])}
		if c.character != nil {
			claim.Stance = e.Rapport.Voice(claim, float64(sim.StanceOf(e.OtherAttitudes[topic])), &r)
		}
		if points := topics[topic].Points(claim.Stance); claim.Stance != 0 && r.Float64() < outspoken*math.Abs(e.Attitudes[topic]) {
			said.Say, said.Claim = points[r.IntN(len(points))], claim
		}
	}
	return said
}
