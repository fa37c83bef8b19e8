package city

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// How many of the latest of each a resident is told of.
const tripsRecalled, happeningsRecalled, friendsRecalled, housematesRecalled = 10, 6, 5, 8

// A townHistory is where residents live and work, whom they know, and what they have done.
type townHistory struct {
	*sim.Past
	places     map[int32]placeRow
	residents  map[sim.Agent]residentRow
	members    map[int32][]sim.Agent   // by household
	kin        map[[2]sim.Agent]string // what the second is to the first, in a household
	friends    sim.Latest[sim.Agent]
	trips      sim.Latest[tripRow]
	happenings sim.Latest[sim.Event]
}

// Life tells a resident its home, household, job, friends and money, its latest trips, and what else it did or underwent in town.
func (w *World) Life(p *sim.Past) func(sim.Agent) []string {
	h := &townHistory{
		Past: p, places: map[int32]placeRow{}, residents: map[sim.Agent]residentRow{}, members: map[int32][]sim.Agent{},
		kin: map[[2]sim.Agent]string{}, friends: sim.Latest[sim.Agent]{}, trips: sim.Latest[tripRow]{}, happenings: sim.Latest[sim.Event]{},
	}
	sim.Follow(p, "places", "", func(_ int, r placeRow) { h.places[int32(r.Place)] = r })
	sim.Follow(p, "residents", "", func(_ int, r residentRow) {
		h.residents[r.Agent], h.members[r.Household] = r, append(h.members[r.Household], r.Agent)
	})
	sim.Follow(p, "ties", "", func(step int, r tieRow) {
		switch r.Kind {
		case tieNames[friend]:
			h.friends.Keep(friendsRecalled, r.Agent, step, r.Other)
			h.friends.Keep(friendsRecalled, r.Other, step, r.Agent)
		case tieNames[family]:
			h.kin[[2]sim.Agent{r.Agent, r.Other}], h.kin[[2]sim.Agent{r.Other, r.Agent}] = r.Relation, r.Inverse
		}
	})
	sim.Follow(p, "trips", "agent", func(step int, r tripRow) { h.trips.Keep(tripsRecalled, r.Agent, step, r) })
	p.FollowEvents("agent", func(step int, e sim.Event) {
		if res := h.residents[e.Agent]; e.Action == "job" {
			res.Job = int32(e.Target)
			h.residents[e.Agent] = res
		} else if e.Error == "" && happeningWords[e.Action] != "" && e.Data != saying(smallTalk) {
			h.happenings.Keep(happeningsRecalled, e.Agent, step, e)
		}
	})
	return h.of
}

func (h *townHistory) of(a sim.Agent) []string {
	res, settled := h.residents[a]
	if !settled {
		return nil
	}
	lines := sim.Description{h.Introduce(a)}
	var housemates, friends []string
	for _, other := range h.members[res.Household] {
		if other != a && len(housemates) < housematesRecalled {
			housemates = append(housemates, introduce(h.Name(other), h.kin[[2]sim.Agent{a, other}]))
		}
	}
	for _, tie := range h.friends[a] {
		friends = append(friends, h.Name(tie.Row))
	}
	lines.If(h.places[res.Home].Name != "", "Your home is at %s.", h.places[res.Home].Name)
	lines.If(housemates == nil, "You live alone.")
	lines.If(housemates != nil, "You live with %s.", strings.Join(housemates, ", "))
	lines.If(res.Job < 0, "You have no job.")
	lines.If(res.Job >= 0, "You %s%s.", either(res.Student, "study", "go out to work"), h.placeWords(" at ", res.Job))
	lines.If(res.Car, "You drive a car.")
	lines.If(res.Bicycle, "You have a bicycle.")
	lines.If(friends != nil, "Your friends include %s.", strings.Join(friends, ", "))
	savings := res.Savings
	for _, trip := range h.trips[a] {
		savings = trip.Row.Balance
	}
	lines.If(savings >= 0, "When you last looked, your household had %s saved.", amount(math.Round(savings))) // neither holds if a file lacks it
	lines.If(savings < 0, "When you last looked, your household was %s in debt.", amount(math.Round(-savings)))
	lines.If(len(h.trips[a]) == 0, "You have made no trips lately.")
	return append(lines, h.diary(a)...)
}

// diary merges trips and happenings. A happening is dated by its step, and follows the trips that began in that.
func (h *townHistory) diary(a sim.Agent) (lines []string) {
	var entries []sim.Dated[string]
	for _, trip := range h.trips[a] {
		at := duration(trip.Row.DepartS)
		entries = append(entries, sim.Dated[string]{Step: int(at / h.Clock.StepLength), Row: h.At(at) + h.tripWords(trip.Row)})
	}
	for _, e := range h.happenings[a] {
		entries = append(entries, sim.Dated[string]{Step: e.Step, Row: h.Around(e.Step) + h.happened(e.Row)})
	}
	slices.SortStableFunc(entries, func(x, y sim.Dated[string]) int { return x.Step - y.Step })
	for _, e := range entries {
		lines = append(lines, e.Row)
	}
	return lines
}

// placeWords names a place after a preposition, or is empty if it has no name.
func (h *townHistory) placeWords(preposition string, place int32) string {
	if name := h.places[place].Name; name != "" {
		return preposition + sim.Line(name, 60)
	}
	return ""
}

// wentWords recount a trip, by its mode in the table trips.
var wentWords = map[string]string{
	"walk": "walked", "bike": "cycled", "car": "drove", "bus": "took the bus", "taxi": "took a taxi", "shared": "took a shared ride", "lift": "got a lift",
	"tram": "took the tram", "metro": "took the metro", "rail": "took the train", "ferry": "took the ferry",
}

func (h *townHistory) tripWords(t tripRow) string {
	text := "You " + cmp.Or(wentWords[t.Mode], "went")
	if do := slices.Index(activityNames, t.Purpose); do == int(stayHome) {
		text += " home"
	} else if text += cmp.Or(h.placeWords(" to ", t.Destination), " somewhere"); do >= 0 {
		text += " " + purposes[do]
	}
	if t.SharedWith >= 0 {
		text += ", with " + h.Name(sim.Agent(t.SharedWith))
	}
	text += fmt.Sprintf(": %.1f km, %.0f min", t.Metres/1000, max((t.ArriveS-t.DepartS)/minute, 1))
	if t.DelayS >= 5*minute {
		text += fmt.Sprintf(" with %.0f min of delays", t.DelayS/minute)
	}
	if t.Paid > 0 {
		text += fmt.Sprintf(", at a cost of %.2f", t.Paid)
	}
	if t.Reason != "" {
		text += ". Your reason: “" + sim.Line(t.Reason, 120) + "”"
	}
	return text + "."
}

// happeningWords recount events. In them, {who} and {where} are the target, and {said} is what was said.
var happeningWords = map[string]string{
	"talk": "You said to {who}: “{said}”", "message": "You wrote to {who}: “{said}”", "meet": "You met up with {who}.",
	"befriend": "You made friends with {who}.", "attend": "You joined a gathering{where}.", "take_shelter": "You took shelter{where}.",
	"propose": "You proposed a gathering{where}: “{said}”", "harmed": "You were hurt.",
}

func (h *townHistory) happened(e sim.Event) string {
	var data struct{ Said string }
	_ = json.Unmarshal([]byte(e.Data), &data) // as it was recorded
	text, who := happeningWords[e.Action], ""
	if strings.Contains(text, "{who}") {
		who = h.Name(sim.Agent(e.Target))
	}
	return strings.NewReplacer("{who}", who, "{where}", h.placeWords(" at ", int32(e.Target)), "{said}", sim.Line(data.Said, 200)).Replace(text)
}
