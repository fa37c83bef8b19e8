package city

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// A tripView is a resident about to set off, with two ways or more. Times are in seconds.
type tripView struct {
	Agent     sim.Agent
	Now       float64 // since the run's start
	From, To  venue
	Do        activity
	With      []sim.Agent
	Stay      float64 // how long it means to
	Due       float64 // when it is expected there, or 0
	Behind    float64 // how much later it is than it planned
	Weather   string
	Balance   float64
	Needs     [needCount]float32
	Notices   string
	HasItsCar bool // with it, away from home
	GoesOn    bool // it would drive elsewhere before it drove home
	Declined  bool // the lift that it offered has been

	Ways    []terms
	Transit [transit.Modes]transitTerms // for those that are among them
	Lift    liftTerms                   // likewise

	// For the rule alone.
	Luck, Worth float64 // its draw, and what a minute is worth
	InCompany   bool
}

type liftTerms struct {
	Other    sim.Agent
	Relation string
	Together bool    // they go to the same place
	Later    float64 // than it meant to, that a passenger would set off
}

type tripChoice struct {
	Reason string `json:"reason"`
	By     string `json:"by"`
}

func (v *tripView) has(w way) bool {
	return slices.ContainsFunc(v.Ways, func(t terms) bool { return t.Way == w })
}

func (v *tripView) wayNames() (names []string) {
	for _, t := range v.Ways {
		names = append(names, wayNames[t.Way])
	}
	return names
}

// travelKind is the choice of a way.
func (c *city) travelKind() *sim.Kind[tripView, tripChoice] {
	return &sim.Kind[tripView, tripChoice]{
		Name: "travel",
		About: "On setting off, if the resident has more than one way to go, and again if a lift that it offers is turned down. " +
			"Without an answer the rule picks the way, and the resident is left out of measures for the rest of the day.",
		Prompt: "You are the person described below, about to set off. Choose one of the ways listed, as this person really would.",
		Fields: []sim.Field{
			{Name: "reason", Type: sim.Text, About: "your thought, in one short sentence"},
			{Name: "by", Type: sim.Text, Choices: wayNames[:]},
		},
		Show: c.showTrip, Rule: c.chooseWay,
		At: func(v *tripView) time.Time { return c.clock.Start.Add(duration(v.Now)) },
		Others: func(v *tripView) []sim.Agent {
			if (v.has(wayGiveLift) || v.has(wayTakeLift)) && !slices.Contains(v.With, v.Lift.Other) {
				return append(slices.Clip(v.With), v.Lift.Other)
			}
			return v.With
		},
		Choices: func(v *tripView) (string, []string) { return "by", v.wayNames() },
		Check: func(v *tripView, said *tripChoice) error {
			if names := v.wayNames(); !slices.Contains(names, said.By) {
				return fmt.Errorf("by must be one of: %s", strings.Join(names, ", "))
			}
			return nil
		},
	}
}

func (c *city) fillTripView(v *tripView, o *outset) {
	a, res, e := o.agent, &c.residents[o.agent], &o.entry
	*v = tripView{
		Agent: a, Now: o.depart, From: o.from, To: e.where, Do: e.do, With: c.companionsOf(a, e), Stay: e.seconds, Due: c.dueAt(a, e),
		Weather: c.w.Weather, Balance: c.balance(a), Needs: res.levels, Notices: c.notices.forTrip(a), HasItsCar: res.brought == car,
		GoesOn: len(o.tour) > 1, Declined: o.declined,
		Ways: make([]terms, 0, o.count), Luck: o.luck, Worth: c.worth(a), InCompany: e.do == meet || e.do == gather || res.doing.do == meet,
	}
	if o.planned {
		v.Behind = o.depart - res.plan[0].leave
	}
	for w := range ways {
		if o.has(w) {
			v.Ways = append(v.Ways, o.options[w].terms)
		}
	}
	for m := range transit.Modes {
		if o.has(transitWay(m)) {
			v.Transit[m] = c.termsOf(o.rides[m])
		}
	}
	if other := o.partner; o.has(wayGiveLift) || o.has(wayTakeLift) || o.declined {
		v.Lift = liftTerms{other.agent, c.relationOf(a, other.agent), other.entry.where == e.where, either(o.drives, 0, other.offered.depart-o.depart)}
	}
}

var weatherWords = map[string]string{
	"clear": "The weather is fine.", "rain": "It is raining.", "snow": "It is snowing.", "heat": "It is very hot.", "storm": "There is a storm.",
}

func (c *city) showTrip(v *tripView) string {
	var text sim.Description
	a, far := v.Agent, distanceWords(c.pointOf(v.From).To(c.pointOf(v.To)))
	text.Add("You are setting off from %s for %s.", c.nameOf(a, v.From), joinSome(", ", c.nameOf(a, v.To), far+" away", c.purposeOf(v.Do)))
	if len(v.With) > 0 {
		names := make([]string, len(v.With))
		for i, other := range v.With {
			names[i] = c.People.Name(other)
		}
		text.Add("You will be there with %s.", inWords(names))
	}
	text.If(v.Do != stayHome && v.Stay >= minute, "You mean to stay for %s.", lengthWords(v.Stay))
	switch left := v.Due - v.Now; {
	case v.Due != 0 && left >= 2*hour:
	case v.Due != 0 && left >= minute:
		text.Add("You are due there in %s.", lengthWords(left))
	case v.Due != 0:
		text.Add("You are already late.")
	case v.Behind >= 10*minute:
		text.Add("You are %s behind your plan.", lengthWords(v.Behind))
	}
	text.Add("%s", joinSome(" ", weatherWords[v.Weather], bodily(v.Needs), "Your household has "+amount(math.Round(v.Balance))+" saved."))
	text.If(v.Notices != "", "%s", v.Notices)
	if v.Declined {
		text.Add("%s has turned down your offer of a lift.", sentence(c.liftPartner(v)))
	}
	text.Add("Each way's time from door to door, and its cost for this trip:")
	for i := range v.Ways {
		t := &v.Ways[i]
		later := either(t.Later.total() < cent/2, "", "to drive "+either(v.GoesOn, "on and ", "")+"home later you also pay "+billWords(&t.Later))
		text.Add("- %s: %s, %s", wayNames[t.Way], minuteWords(t.Seconds), joinSome("; ", billWords(&t.Bill), c.describeWay(v, t), later))
	}
	drives := v.has(wayDrive) || v.has(wayDriveRound)
	if own := joinSome(" or ", either(drives, "car", ""), either(v.has(wayCycle), "bicycle", "")); v.HasItsCar {
		text.Add("You have your car with you.")
	} else if own != "" {
		text.Add("If you take your %s, you will use it until you are home again.", own)
	}
	return text.String() + "\nHow will you get there?"
}

// describeWay is what there is to know of a way besides its time and cost.
func (c *city) describeWay(v *tripView, t *terms) string {
	switch t.Way {
	case wayDriveRound:
		return "a slower route, on which you pay less"
	case wayBus, wayTram, wayMetro, wayTrain, wayFerry:
		return v.transitOf(t.Way).words()
	case wayTaxi:
		return "with " + minuteWords(taxiWait) + " of waiting"
	case wayShared:
		return "a van that you book, and that may pick up strangers"
	case wayGiveLift:
		alone := v.Ways[slices.IndexFunc(v.Ways, func(t terms) bool { return modeOf[t.Way] == car })].Bill
		return fmt.Sprintf("you drive, and offer to take %s, who is going %s and would pay the other half; if they say no, %sdriving alone costs %s",
			c.liftPartner(v), either(v.Lift.Together, "there too", "your way"), either(len(v.Ways) > 2, "you choose again, and ", ""), amount(alone.total()))
	case wayTakeLift:
		when := ""
		if math.Abs(v.Lift.Later) >= 2*minute {
			when = "you would leave " + minuteWords(math.Abs(v.Lift.Later)) + either(v.Lift.Later > 0, " later", " earlier")
		}
		return joinSome("; ", c.liftPartner(v)+" offers to drive you there but not back, and pays the other half", when)
	}
	return ""
}

func (c *city) liftPartner(v *tripView) string {
	return introduce(c.People.Name(v.Lift.Other), v.Lift.Relation)
}

func billWords(b *bill) string {
	var items []string
	for i, money := range [...]float64{b.Fare, b.Fuel, b.Parking, b.Tolls, b.Area} {
		if money >= cent/2 {
			items = append(items, [...]string{"fare", "fuel", "parking", "toll", "area charge"}[i]+" "+amount(round(money, 100)))
		}
	}
	if len(items) < 2 {
		return either(items == nil, "free", strings.Join(items, ""))
	}
	return amount(b.total()) + " (" + strings.Join(items, ", ") + ")"
}

func minuteWords(seconds float64) string {
	minutes := max(math.Round(seconds/minute), 1)
	return fmt.Sprintf("%.0f minute%s", minutes, either(minutes == 1, "", "s"))
}

func lengthWords(seconds float64) string {
	if seconds < 2*hour {
		return minuteWords(seconds)
	}
	return fmt.Sprintf("about %.0f hours", seconds/hour)
}

// joinSome joins the parts that are not empty.
func joinSome(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// inWords lists one thing or more, as in "a, b and c".
func inWords(things []string) string {
	last := len(things) - 1
	return joinSome(" and ", strings.Join(things[:last], ", "), things[last])
}
