package city

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/world/city/transit"
	"github.com/throng/throng/sim"
)

// transitWay is the way of going by a mode of public transport.
func transitWay(m transit.Mode) way { return wayBus + way(m) }

func (v *tripView) transitOf(w way) *transitTerms { return &v.Transit[w-wayBus] }

func (c *city) startTransit(env *sim.Env) error {
	schedule, err := c.loadSchedule(env)
	if err != nil {
		return err
	}
	var seats transit.Seats
	var vehicles []string
	for m := range transit.Modes {
		room := [transit.Modes]int{c.w.BusSeats, c.w.TramSeats, c.w.MetroSeats, c.w.RailSeats, c.w.FerrySeats}[m]
		seats[m] = max(1, int(float64(room)/c.w.Represents+0.5))
		if schedule.Has(m) {
			vehicles = append(vehicles, m.Vehicle())
		}
		if m != transit.Bus { // which the timeline can add
			name, lines := modeNames[modeOf[transitWay(m)]], "a gtfs feed with "+m.Vehicle()+" lines"
			env.Needs(name+"_seats", schedule.Has(m), lines)
			env.Needs("rules.reluctance."+name, schedule.Has(m), lines)
		}
		if people := float64(seats[m]) * c.w.Represents; (m == transit.Bus || schedule.Has(m)) && math.Abs(people/float64(room)-1) > 0.1 {
			env.Note("%s: a %s holds whole residents, so it takes %d of them, who stand for %g people and not %d", env.World, m.Vehicle(), seats[m], people, room)
		}
	}
	env.Needs("prices.shared_km", c.w.RideSharing, "ride_sharing")
	c.fleet, c.notices.vehicles = schedule.Run(seats), cmp.Or(strings.Join(vehicles, " or "), transit.Bus.Vehicle())
	return nil
}

func (c *city) loadSchedule(env *sim.Env) (*transit.Schedule, error) {
	w := c.w
	switch {
	case w.BusEvery != 0 && (w.GTFS != "" || w.BusEvery < time.Minute || len(c.town.Lines) == 0):
		return nil, sim.BadSetting("bus_every", "it is for the map's own lines, which run only if there are some and no gtfs, and is at least 1m")
	case w.GTFS != "" && w.Map == "" && w.Places == "":
		return nil, sim.BadSetting("gtfs", "a feed's stops are not in the generated town; give its map too")
	case w.GTFS == "":
		if len(c.town.Lines) == 0 {
			env.Note("%s: the town has no bus lines; give gtfs, or add_line in the timeline", env.World)
		}
		return transit.FromLines(c.town.Lines, cmp.Or(w.BusEvery, 15*time.Minute), c.clock.Start), nil
	}
	content, err := readInput(env, "gtfs", w.GTFS)
	if err != nil {
		return nil, err
	}
	schedule, notes, err := transit.ReadGTFS(w.GTFS, content, c.town, c.clock.Start, c.clock.StepLength*time.Duration(c.clock.Steps))
	for _, note := range notes {
		env.Note("%s", note)
	}
	return schedule, sim.Blame("gtfs", err)
}

// offerTransit adds the best journey by each mode of public transport.
func (c *city) offerTransit(o *outset) {
	from, to := c.ends(o.journey)
	for m := range transit.Modes {
		if ride, runs := c.fleet.Plan(m, from.At, to.At, o.depart); runs {
			o.rides[m] = ride
			c.offer(o, option{
				terms:  terms{Way: transitWay(m), Seconds: ride.Arrive - o.depart, Bill: bill{Fare: c.w.Prices.Fare}},
				metres: ride.Metres, ride: &o.rides[m],
			})
		}
	}
}

// transitTerms are what a traveller knows of a journey by public transport, besides its time and fare.
type transitTerms struct {
	Walking, Waiting float64
	Lines            [transit.MaxLegs]transit.Line
	Legs             int
}

func (c *city) termsOf(j transit.Journey) transitTerms {
	t := transitTerms{Walking: j.Walking, Waiting: j.Waiting}
	for ride := range c.fleet.Rides(j) {
		t.Lines[t.Legs], t.Legs = ride.Line, t.Legs+1
	}
	return t
}

// words names each line's vehicle only if they differ.
func (t *transitTerms) words() string {
	lines := t.Lines[:t.Legs]
	mixed := slices.ContainsFunc(lines, func(l transit.Line) bool { return l.Mode != lines[0].Mode })
	names := make([]string, len(lines))
	for i, l := range lines {
		names[i] = either(l.Name == "", "a "+l.Mode.Vehicle(), either(mixed, l.Mode.Vehicle()+" ", "")+"line "+sim.Line(l.Name, 30))
	}
	return fmt.Sprintf("%s, with %s of walking and %s of waiting", strings.Join(names, ", changing to "), minuteWords(t.Walking), minuteWords(t.Waiting))
}

// findLine finds a line by its name or, where modes share that, by its vehicle too, as in "tram 4".
func findLine(name string, lines []transit.Line) (transit.Line, error) {
	var names, meant []string
	for _, l := range lines {
		full := l.Mode.Vehicle() + " " + l.Name
		if names = append(names, l.Name); full == name {
			return l, nil
		} else if l.Name == name && !slices.Contains(meant, full) {
			meant = append(meant, full)
		}
	}
	if len(meant) > 1 {
		return transit.Line{}, fmt.Errorf("several lines are named %q; write one of: %s", name, strings.Join(meant, ", "))
	}
	i, err := suggest.Index("line", name, names)
	if err != nil {
		return transit.Line{}, err
	}
	return lines[i], nil
}
