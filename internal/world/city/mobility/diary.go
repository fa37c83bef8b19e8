// Package mobility measures how a city's residents travel, and how far that is
// from what was observed.
package mobility

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// Modes names the values of [Trip.Mode].
var Modes = [...]string{"walk", "bike", "car", "bus", "taxi", "shared", "lift", "tram", "metro", "rail", "ferry"}

const car, bus, lift, tram = 2, 3, 6, 7

// A Trip is a journey that has ended.
type Trip struct {
	Agent          sim.Agent
	From, To       int32 // places; each home is one of its own
	FromAt, ToAt   town.Point
	Depart, Arrive float64 // seconds since the run's start
	Metres         float64
	Mode           int
	Weight         float64 // what it counts for
}

const daySeconds = 24 * 60 * 60

// A Diary sums up trips. A day runs from midnight to midnight, and has the trips
// that end in it. Only the trips of the day under way are held.
type Diary struct {
	people sim.People
	table  sim.Table[row]
	sinceMidnight,
	dayEnd float64 // seconds: at the run's start, and since it
	today  []Trip
	motifs motifs
	own    []travels // by resident

	mode, tripKm                                         *measure // of all trips
	departure, trips, minutes, places, gyrationKm, motif *measure // of whole days
}

// travels are one resident's weighted totals.
type travels struct {
	byMode                              [len(Modes)]float32
	km                                  float32
	days, trips, minutes, places, reach float32 // over whole days; reach is the radius of gyration
}

func (t *travels) allTrips() (sum float32) {
	for _, trips := range t.byMode {
		sum += trips
	}
	return sum
}

// publish gives formulas and outcomes each resident's own part of the measures.
func (d *Diary) publish(env *sim.Env) {
	ratio := func(name string, of func(*travels) (sum, weight float32)) {
		env.PerAgent(name, func(a sim.Agent) (float64, float64) {
			sum, weight := of(&d.own[a])
			return float64(sum) / float64(weight), float64(weight)
		})
	}
	for i, mode := range Modes {
		ratio("share."+mode, func(t *travels) (float32, float32) { return t.byMode[i], t.allTrips() })
	}
	ratio("trip_km", func(t *travels) (float32, float32) { return t.km, t.allTrips() })
	ratio("trips_per_day", func(t *travels) (float32, float32) { return t.trips, t.days })
	ratio("travel_minutes", func(t *travels) (float32, float32) { return t.minutes, t.days })
	ratio("places_per_day", func(t *travels) (float32, float32) { return t.places, t.days })
	ratio("gyration_km", func(t *travels) (float32, float32) { return t.reach, t.days })
}

// A row is one bin of a distribution of travel, at the last step.
type row struct {
	Measure, Bin string
	Share        float64
	Observed     float64 // the share in the study's table; NULL without one
}

// Start declares the measures. observed names the user's table, or is empty.
func Start(env *sim.Env, observed string) (*Diary, error) {
	start := env.Clock.Start
	d := &Diary{
		people: env.People, table: sim.NewTable[row](env, "mobility", sim.RecordMetrics),
		sinceMidnight: start.Sub(start.Truncate(24 * time.Hour)).Seconds(), motifs: motifs{}, own: make([]travels, env.People.Len()),

		mode:       named("mode", Modes[:]...),
		motif:      named("motif"),
		tripKm:     amounts("trip_km", 0, 0.5, 1, 2, 3, 5, 10, 20),
		departure:  amounts("departure_hour", upTo(23)...),
		minutes:    amounts("travel_minutes", 0, 15, 30, 45, 60, 90, 120, 180),
		gyrationKm: amounts("gyration_km", 0, 0.25, 0.5, 1, 2, 3, 5, 10),
		trips:      counts("trips_per_day", upTo(8)...),
		places:     counts("places_per_day", upTo(7)[1:]...),
	}
	d.dayEnd = daySeconds - d.sinceMidnight
	d.departure.end = 24
	if observed != "" {
		if err := d.observe(env, observed); err != nil {
			return nil, &sim.SettingError{Key: "observed", Err: err}
		}
	}
	share, amount := sim.Between(0, 1), sim.AtLeast(0)
	metric := func(name, label, unit string, within sim.Range, about string) {
		env.Metrics(sim.Metric{Name: name, Label: label, Unit: unit, About: about, Range: within, Kind: "plan"})
	}
	for i, how := range [len(Modes)]string{
		"on foot", "by bicycle", "by car", "by bus", "by taxi", "by shared ride", "as a car passenger", "by tram", "by metro", "by train", "by ferry",
	} {
		env.Metrics(sim.Metric{Name: "share." + Modes[i], Label: "the share of trips " + how, Unit: sim.Share, Range: share, Kind: "travel",
			About: "share of the trips so far whose mode is " + Modes[i]})
	}
	const wholeDays = ", over the whole days so far"
	metric("trip_km", "the mean trip length", "km", amount, "mean length of the trips so far")
	metric("trips_per_day", "the number of daily trips", "", amount, "trips that a resident makes in a day"+wholeDays)
	metric("travel_minutes", "daily travel time", "minutes", amount, "minutes that a resident travels in a day"+wholeDays)
	metric("places_per_day", "the number of places a day", "", sim.AtLeast(1), "different places that a resident is at in a day, home included"+wholeDays)
	metric("gyration_km", "the radius of gyration", "km", amount, "radius of gyration of a resident's places in a day"+wholeDays)
	metric("motif_coverage", "the share of days with a common motif", sim.Share, share,
		"share of residents' whole days that follow one of the 17 commonest motifs")
	for _, m := range d.measures() {
		if m.observed != nil {
			metric("divergence."+m.name, "the divergence from observed "+strings.ReplaceAll(m.name, "_", " "), "", share,
				"Jensen-Shannon divergence of "+m.name+" from the observed table: 0 if the same, 1 if disjoint")
		}
	}
	d.publish(env)
	return d, nil
}

func (d *Diary) measures() []*measure {
	return []*measure{d.mode, d.tripKm, d.departure, d.trips, d.minutes, d.places, d.gyrationKm, d.motif}
}

// hasWholeDay reports whether a run lasts from one midnight to the next.
func (d *Diary) hasWholeDay(c sim.Clock) bool {
	return float64(c.Steps)*c.StepLength.Seconds() >= math.Mod(daySeconds-d.sinceMidnight, daySeconds)+daySeconds
}

// Add counts a trip, on its arrival. Each agent's trips must come in order.
func (d *Diary) Add(t Trip) {
	d.mode.tally[t.Mode] += t.Weight
	d.tripKm.add(t.Metres/1000, t.Weight)
	d.own[t.Agent].byMode[t.Mode] += float32(t.Weight)
	d.own[t.Agent].km += float32(t.Weight * t.Metres / 1000)
	d.today = append(d.today, t)
}

// Step records the measures. Call it at the end of each step, with what each resident's day counts for.
func (d *Diary) Step(s *sim.Step, weight func(sim.Agent) float64) {
	for ; d.dayEnd <= (s.Elapsed() + s.Clock.StepLength).Seconds(); d.dayEnd += daySeconds {
		d.closeDay(weight)
	}
	for i, share := range shares(d.mode.tally) {
		s.Measure(s.World+".share."+Modes[i], share)
	}
	for _, m := range []*measure{d.tripKm, d.trips, d.minutes, d.places, d.gyrationKm} {
		s.Measure(s.World+"."+m.name, m.sum/total(m.tally))
	}
	s.Measure(s.World+".motif_coverage", coverage(d.motif))
	for _, m := range d.measures() {
		if m.observed != nil {
			s.Measure(s.World+".divergence."+m.name, divergence(shares(d.comparable(m)), shares(m.observed)))
		}
		if s.Index == s.Clock.Steps-1 && total(m.tally) > 0 {
			for _, r := range m.rows() {
				d.table.Add(s, r)
			}
		}
	}
}

// comparable is a measure's tally. Passengers count under car if what was observed has none,
// and all public transport counts under bus if that is the only kind observed.
func (d *Diary) comparable(m *measure) []float64 {
	if m != d.mode {
		return m.tally
	}
	tally := slices.Clone(m.tally)
	if m.observed[lift] == 0 {
		tally[car], tally[lift] = tally[car]+tally[lift], 0
	}
	if total(m.observed[tram:]) == 0 {
		tally[bus] += total(tally[tram:])
		clear(tally[tram:])
	}
	return tally
}

// closeDay counts every resident's day, unless the run began after the day did.
func (d *Diary) closeDay(weight func(sim.Agent) float64) {
	slices.SortFunc(d.today, func(a, b Trip) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Arrive, b.Arrive), cmp.Compare(a.Depart, b.Depart))
	})
	rest, later := d.today, d.today[:0]
	for a := range sim.Agent(d.people.Len()) {
		n := 0
		for n < len(rest) && rest[n].Agent == a && rest[n].Arrive < d.dayEnd {
			n++
		}
		if d.dayEnd >= daySeconds && weight(a) > 0 {
			d.count(&d.own[a], rest[:n], weight(a))
		}
		for rest = rest[n:]; len(rest) > 0 && rest[0].Agent == a; rest = rest[1:] {
			later = append(later, rest[0])
		}
	}
	d.today = later
}

// count adds one resident's day.
func (d *Diary) count(own *travels, trips []Trip, weight float64) {
	places, points := make([]int32, 0, 16), make([]town.Point, 0, 16)
	visit := func(place int32, at town.Point) int {
		if i := slices.Index(places, place); i >= 0 {
			return i
		}
		places, points = append(places, place), append(points, at)
		return len(places) - 1
	}
	var seconds float64
	var day graph
	for _, t := range trips {
		seconds += t.Arrive - t.Depart
		d.departure.add(math.Mod(d.sinceMidnight+t.Depart, daySeconds)/3600, weight)
		day.link(visit(t.From, t.FromAt), visit(t.To, t.ToAt))
	}
	add := func(to *measure, sum *float32, value float64) {
		to.add(value, weight)
		*sum += float32(weight * value)
	}
	own.days += float32(weight)
	add(d.trips, &own.trips, float64(len(trips)))
	add(d.minutes, &own.minutes, seconds/60)
	add(d.places, &own.places, float64(max(1, len(places))))
	add(d.gyrationKm, &own.reach, gyration(points)/1000)
	bin := d.motif.bin(d.motifs.name(day))
	d.motif.tally[bin] += weight
}

// gyration is the root mean square distance of points from their centre.
func gyration(points []town.Point) float64 {
	var squares float64
	for i, p := range points {
		for _, q := range points[:i] {
			squares += p.To(q) * p.To(q)
		}
	}
	return math.Sqrt(squares) / float64(max(1, len(points)))
}
