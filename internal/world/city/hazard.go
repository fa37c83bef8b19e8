package city

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

type hazard struct {
	area     area
	at       string // its name
	from, to float64
	severity float64
	fates    []fate // by resident; nil unless it has struck and is not over
	draws    sim.Draws
}

type fate struct {
	warned, left, felt, harmed bool
	inside                     float64 // seconds
	countsFor                  float64 // as the resident did at the onset, and by its answers since
}

// closesRoads is the severity from which a hazard closes roads and stops.
const closesRoads = 0.2

func (c *city) findShelters(*sim.Env) error {
	c.shelters = slices.Clone(c.byCategory[town.Shelter].places)
	for i, name := range c.w.Shelters {
		place, err := c.placeAt(name)
		if err != nil {
			return sim.Blame(fmt.Sprint("shelters.", i), err)
		}
		c.shelters = append(c.shelters, place)
	}
	return nil
}

// strike starts the hazards that set in before a step's end, and has roads and stops follow those that last.
func (c *city) strike(now, end float64) {
	var struck []area
	for _, h := range c.hazards {
		for _, t := range c.told {
			if t.warning != nil && t.open && t.to > now && t.area.meets(h.area) {
				t.to = max(t.to, h.to)
			}
		}
		if h.from >= end || h.to <= now {
			continue
		}
		if h.fates == nil {
			h.fates = make([]fate, len(c.residents))
			for a := range sim.Agent(len(h.fates)) {
				h.fates[a].warned = slices.ContainsFunc(c.residents[a].knows, func(k hearsay) bool { return c.warnsOf(k.news, h) })
				h.fates[a].left, h.fates[a].countsFor = !c.exposed(a, h, now), c.residents[a].countsFor
				c.waitOut(a, h, now)
			}
		}
		if h.severity >= closesRoads {
			struck = append(struck, h.area)
		}
	}
	if st := &c.streets; !slices.EqualFunc(struck, st.struck, func(a, b area) bool { return a.radius == b.radius && slices.Equal(a.centres, b.centres) }) {
		st.struck, st.stale[town.Car], st.stale[town.Bicycle] = struck, true, true
		c.fleet.CloseStops(func(p town.Point) bool { return slices.ContainsFunc(struck, func(a area) bool { return a.holds(p) }) })
	}
}

// waitOut keeps a resident in its shelter while a hazard is over its home, unless it has itself chosen to leave.
func (c *city) waitOut(a sim.Agent, h *hazard, now float64) {
	res := &c.residents[a]
	if res.journey == nil && res.doing.do == shelter && res.until < h.to && h.area.holds(c.pointOf(c.home(a))) &&
		(len(res.plan) == 0 || !res.plan[0].own || res.plan[0].leave > res.until) {
		res.until = h.to
		c.schedule(a, now)
	}
}

func (c *city) exposed(a sim.Agent, h *hazard, t float64) bool {
	res := &c.residents[a]
	return (res.journey != nil || res.doing.do != shelter) && h.area.holds(c.whereabouts(a, t))
}

// endanger harms those inside a hazard. Each has a time that it can bear, so the step's length matters little.
func (c *city) endanger(s *sim.Step, from, to float64) {
	for _, h := range c.hazards {
		for a := range sim.Agent(len(h.fates)) {
			f := &h.fates[a]
			if c.waitOut(a, h, to); f.harmed || !c.exposed(a, h, to) {
				continue
			}
			if f.inside += min(to, h.to) - max(from, h.from); !f.felt {
				f.felt = true
				c.residents[a].interrupt(interruption{cause: byHazard, wakes: true})
			}
			r := h.draws.For(a, 0)
			if f.harmed = r.Float64() >= math.Pow(1-h.severity, f.inside/(h.to-h.from)); f.harmed {
				harm := sim.Event{Agent: a, Action: "harmed", Target: sim.NoTarget, Data: `{"connectedness":"` + c.ties.connectedness(a) + `"}`}
				if res := &c.residents[a]; !res.harmed { // a person is one casualty
					res.harmed, harm.Value = true, f.countsFor
				}
				s.Event(harm)
				c.Psyche.Notice(s, sim.Experience{
					Agent: a, Other: sim.Nobody, Valence: -1, Importance: 1, Claim: noClaim,
					Text: "You were hurt in the disaster.", Tell: "I have been hurt. Stay away from here.",
				})
			}
		}
		if h.fates != nil && (to >= h.to || s.Index == s.Clock.Steps-1) {
			c.recordFates(s, h)
		}
	}
}

// recordFates records what became of each resident whose home a hazard covered.
func (c *city) recordFates(s *sim.Step, h *hazard) {
	for a, f := range h.fates {
		if a := sim.Agent(a); h.area.holds(c.pointOf(c.home(a))) {
			data := fmt.Sprintf(`{"warned":%d,"left":%d,"harmed":%d,"connectedness":%q}`,
				either(f.warned, 1, 0), either(f.left, 1, 0), either(f.harmed, 1, 0), c.ties.connectedness(a))
			s.Event(sim.Event{Agent: a, Action: "at_risk", Target: sim.NoTarget, Value: f.countsFor, Data: data})
		}
	}
	h.fates, h.to = nil, 0
}

// shunned reports whether rules keep a resident away from a point: it knows of a warning for it, or a hazard is there.
func (c *city) shunned(a sim.Agent, p town.Point, t float64) bool {
	return c.known(a, t, func(h *hearsay) bool {
		return isWarning(h) && h.placed && h.news.area.centres != nil && h.news.area.holds(p)
	}) != nil ||
		slices.ContainsFunc(c.hazards, func(h *hazard) bool { return h.fates != nil && h.area.holds(p) })
}

// nearestShelter prefers one that is out of danger, and makes do with a school if the town has none.
func (c *city) nearestShelter(a sim.Agent, t float64) int32 {
	from, safe := c.pointOf(c.residents[a].at), func(p town.Point) bool { return !c.shunned(a, p, t) }
	for _, suits := range []func(town.Point) bool{safe, nil} {
		for _, places := range [][]int32{c.shelters, c.byCategory[town.School].places} {
			if place := c.nearest(from, places, suits); place != nowhere {
				return place
			}
		}
	}
	return nowhere
}

// sheltering reports whether a resident is in a shelter, or means to go to one.
func (c *city) sheltering(a sim.Agent, t float64) bool {
	res := &c.residents[a]
	if res.journey != nil && res.journey.entry.do == shelter {
		return true
	}
	return res.doing.do == shelter && res.until > t || slices.ContainsFunc(res.plan, func(e entry) bool { return e.do == shelter })
}
