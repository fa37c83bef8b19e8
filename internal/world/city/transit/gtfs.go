package transit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/world/city/town"
)

// ReadGTFS makes the timetable of a run from a GTFS zip file, and returns what a user
// should be told about it. Stops that are out of walking range of the town are left out.
// The feed's times and the start are both taken as local, and every day has 24 hours.
func ReadGTFS(name string, content []byte, t *town.Town, start time.Time, length time.Duration) (*Schedule, []string, error) {
	f, err := openFeed(name, content)
	if err != nil {
		return nil, nil, err
	}
	for _, needed := range []string{"stops.txt", "routes.txt", "trips.txt", "stop_times.txt"} {
		if file := f.files[needed]; file == nil || file.UncompressedSize64 == 0 {
			return nil, nil, fmt.Errorf("%s: %s is missing or empty; use a whole GTFS feed", name, needed)
		}
	}
	if f.files["calendar.txt"] == nil && f.files["calendar_dates.txt"] == nil {
		return nil, nil, fmt.Errorf("%s: there is neither calendar.txt nor calendar_dates.txt in it; use a whole GTFS feed", name)
	}
	listings := f.listings(t)
	if f.err != nil {
		return nil, nil, f.err
	}
	if len(listings) == 0 {
		remarks := append([]string{"use a feed of the map's area"}, f.notes...)
		return nil, nil, fmt.Errorf("%s: no trip calls at two stops in the town, which is around latitude %.3f, longitude %.3f; %s",
			name, t.Lat, t.Lon, strings.Join(remarks, ". "))
	}
	var calendars []*calendar
	seen := map[*calendar]bool{}
	for _, l := range listings {
		if !seen[l.calendar] {
			seen[l.calendar], calendars = true, append(calendars, l.calendar)
		}
	}
	if err := f.cover(calendars, start, length); err != nil {
		return nil, nil, err
	}
	s := newSchedule(start)
	s.addListings(listings)
	s.named = f.named
	return s, f.notes, nil
}

// A listing is a trip as the feed has it.
type listing struct {
	line     Line
	omitted  omission
	calendar *calendar
	calls    []listedCall
	starts   []int32 // from frequencies.txt
}

type listedCall struct {
	listedStop
	timing
	sequence, row   int
	pickUp, dropOff bool
}

type listedStop struct {
	at     town.Point
	inTown bool
}

// listings returns the trips that call twice in the town, with their calls in order and timed.
func (f *feed) listings(t *town.Town) []*listing {
	trips, stops := f.trips(), f.stops(t)
	optional := append([]string{"pickup_type", "drop_off_type"}, flexColumns...)
	var blame row
	for r := range f.rows("stop_times.txt", []string{"trip_id", "stop_id", "stop_sequence", "arrival_time", "departure_time"}, optional...) {
		blame = r
		l := trips.of(r)
		if r.onDemand() {
			l.omitted = max(l.omitted, onDemand)
			continue
		}
		stop := lookUp(r, l, stops, "stop_id", "stops.txt with a position")
		arrive, depart := r.clock("arrival_time"), r.clock("departure_time")
		if arrive == none || depart == none {
			arrive, depart = max(arrive, depart), max(arrive, depart)
		}
		l.calls = append(l.calls, listedCall{
			stop, timing{arrive, depart}, r.whole("stop_sequence", 0, math.MaxInt32), r.index,
			r.allows("pickup_type"), r.allows("drop_off_type"),
		})
	}
	repeats := 0
	for r := range f.rows("frequencies.txt", []string{"trip_id", "start_time", "end_time", "headway_secs"}) {
		l, every := trips.of(r), int32(r.whole("headway_secs", 1, day))
		from, to := r.clock("start_time"), r.clock("end_time")
		if from == none {
			r.refuse("start_time", "a time like 08:05:00")
		} else if to <= from {
			r.refuse("end_time", "a time after start_time, such as 25:10:00 for after midnight")
		}
		if repeats += int((to - from + every - 1) / every); repeats > maxRepeats {
			f.fail(r.table.Errorf(r.index, "the rows so far make over %d million departures; "+
				"check headway_secs, or cut the feed down to the town's area", maxRepeats/1_000_000))
		}
		for at := from; at < to && f.err == nil; at += every {
			l.starts = append(l.starts, at)
		}
	}
	var running []*listing
	for _, l := range trips.all {
		if l.omitted <= onDemand && l.callsInTown() >= 2 {
			if l.order(blame); l.omitted != faulty {
				running = append(running, l)
			}
		}
	}
	f.noteOmissions(trips.all)
	return running
}

func (l *listing) callsInTown() (n int) {
	for _, c := range l.calls {
		if c.inTown {
			n++
		}
	}
	return n
}

// define adds what a row describes under its id.
func define[T any](r row, known map[string]T, column string, value T) {
	if _, ok := known[r.text(column)]; ok {
		r.refuse(column, "one that no earlier row has")
	}
	known[r.text(column)] = value
}

// A register holds a feed's trips.
type register struct {
	all  []*listing
	byID map[string]*listing
}

func (f *feed) trips() *register {
	routes, calendars := map[string]listing{}, f.calendars()
	for r := range f.rows("routes.txt", []string{"route_id"}, "route_short_name", "route_long_name", "route_type") {
		mode, known := r.mode()
		route := listing{line: Line{mode, cmp.Or(r.text("route_short_name"), r.text("route_long_name"), r.text("route_id"))}}
		if !known {
			route.omitted = otherType
		}
		define(r, routes, "route_id", route)
	}
	trips := &register{byID: map[string]*listing{}}
	for r := range f.rows("trips.txt", []string{"trip_id", "route_id", "service_id"}) {
		l := new(listing)
		route := lookUp(r, l, routes, "route_id", "routes.txt")
		l.calendar = lookUp(r, l, calendars, "service_id", "calendar.txt or calendar_dates.txt")
		l.line, l.omitted = route.line, max(l.omitted, route.omitted)
		define(r, trips.byID, "trip_id", l)
		trips.all = append(trips.all, l)
	}
	return trips
}

// of finds a row's trip. One that trips.txt lacks is added, and left out.
func (trips *register) of(r row) *listing {
	l := trips.byID[r.text("trip_id")]
	if l == nil {
		l = new(listing)
		r.omit(l, "trip_id", "one that is in trips.txt")
		trips.byID[r.text("trip_id")], trips.all = l, append(trips.all, l)
	}
	return l
}

func (f *feed) stops(t *town.Town) map[string]listedStop {
	far := float32(math.Inf(1))
	low, high := town.Point{X: far, Y: far}, town.Point{X: -far, Y: -far}
	for _, p := range t.Places {
		low = town.Point{X: min(low.X, p.At.X-endMetres), Y: min(low.Y, p.At.Y-endMetres)}
		high = town.Point{X: max(high.X, p.At.X+endMetres), Y: max(high.Y, p.At.Y+endMetres)}
	}
	stops := map[string]listedStop{}
	for r := range f.rows("stops.txt", []string{"stop_id", "stop_lat", "stop_lon"}, "stop_name") {
		if r.text("stop_lat") == "" && r.text("stop_lon") == "" {
			continue // as the parts of a station may be
		}
		at := t.Point(r.degrees("stop_lat", 90), r.degrees("stop_lon", 180))
		inTown := low.X <= at.X && at.X <= high.X && low.Y <= at.Y && at.Y <= high.Y
		if define(r, stops, "stop_id", listedStop{at, inTown}); inTown {
			f.named = append(f.named, town.Stop{Name: r.text("stop_name"), At: at})
		}
	}
	return stops
}

// order sorts the calls, and shares out by distance the time between those that have one.
// It leaves out a trip whose calls contradict each other. The row is any of stop_times.txt.
func (l *listing) order(blame row) {
	calls := l.calls
	slices.SortStableFunc(calls, func(a, b listedCall) int { return cmp.Compare(a.sequence, b.sequence) })
	along := make([]float64, len(calls))
	timed := 0
	for i, c := range calls {
		if blame.index = c.row; i > 0 {
			along[i] = along[i-1] + c.at.To(calls[i-1].at)
		}
		switch left := calls[timed].depart; {
		case i > 0 && c.sequence == calls[i-1].sequence:
			blame.omit(l, "stop_sequence", "one that no other call of the trip has")
		case c.arrive == none && (i == 0 || i == len(calls)-1):
			blame.omit(l, "arrival_time", "a time at the first and last stops of a trip")
		case c.arrive == none:
		case c.depart < c.arrive:
			blame.omit(l, "departure_time", "a time no earlier than the arrival")
		case i > 0 && c.arrive < left:
			blame.omit(l, "arrival_time", "a time no earlier than that of the stop before, such as 25:10:00 for after midnight")
		default:
			for j := timed + 1; j < i; j++ {
				at := left + int32(math.Round(float64(c.arrive-left)*(along[j]-along[timed])/max(1, along[i]-along[timed])))
				calls[j].timing = timing{at, at}
			}
			timed = i
		}
	}
}
