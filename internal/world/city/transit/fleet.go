package transit

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/internal/world/city/town"
)

// A Fleet is a Schedule in one run: its bookings, and what has been changed. Plan only
// reads, so it is safe for concurrent use between calls of the other methods.
type Fleet struct {
	schedule Schedule
	seats    [Modes]int32
	services []service // by pattern
	closed   []bool    // by stop
	closes   func(town.Point) bool
	searches sync.Pool
}

type service struct {
	suspended bool
	loads     map[int32]loads // by day
}

// loads counts a pattern's riders in a day, by trip and by the position that they leave.
// It is nil if there are none.
type loads []int32

func (p *pattern) seat(trip, position int32) int { return int(trip)*len(p.calls) + int(position) }

// A Journey is a way to go by public transport. The time that it takes is walking, waiting or riding.
type Journey struct {
	Mode             Mode // the latest, in their order, of those that it rides
	Arrive           float64
	Walking, Waiting float64 // in seconds; waiting includes that for the first ride
	Metres           float64 // walked and ridden
	Legs             int
	rides            [MaxLegs]ride
}

// A ride is on one trip of a day, between two positions in its pattern.
type ride struct{ pattern, day, trip, from, to int32 }

// A Ride is the part of a journey that is in one vehicle.
type Ride struct {
	Vehicle       int64 // tells it from that of every other trip and day; above 0
	Line          Line
	Board, Alight float64
	calls         []call
	stops         []stop
}

// Stretches yields each stop that the ride leaves, and the next.
func (r Ride) Stretches(yield func(from, to town.Point) bool) {
	for i, to := range r.calls[1:] {
		if !yield(r.stops[r.calls[i].stop].at, r.stops[to.stop].at) {
			return
		}
	}
}

// Rides yields a journey's rides in order.
func (f *Fleet) Rides(j Journey) iter.Seq[Ride] {
	return func(yield func(Ride) bool) {
		for _, r := range j.rides[:j.Legs] {
			p, midnight := &f.schedule.patterns[r.pattern], f.schedule.midnight(r.day)
			trip := &p.trips[r.trip]
			vehicle := int64(r.day+1)<<32 | int64(p.firstTrip+r.trip)
			if !yield(Ride{vehicle, p.line, midnight + trip.departs(r.from), midnight + trip.arrives(r.to), p.calls[r.from : r.to+1], f.schedule.stops}) {
				return
			}
		}
	}
}

// Stops lists the stops that a feed names.
func (f *Fleet) Stops() []town.Stop { return f.schedule.named }

// Seats is how many riders a vehicle of each mode holds.
type Seats [Modes]int

// Run returns empty vehicles.
func (s *Schedule) Run(seats Seats) *Fleet {
	f := &Fleet{schedule: *s, services: make([]service, len(s.patterns))}
	for m, n := range seats {
		f.seats[m] = int32(min(n, 1<<30))
	}
	f.searches.New = func() any { return new(search) }
	f.CloseStops(nil)
	return f
}

// Take books a seat all the way, or nothing if a stretch has filled since the journey
// was planned. Bookings are forgotten some days after their vehicles have run.
func (f *Fleet) Take(j Journey) bool {
	for _, r := range j.rides[:j.Legs] {
		if slices.Max(f.stretches(r)) >= f.seats[f.schedule.patterns[r.pattern].line.Mode] {
			return false
		}
	}
	for _, r := range j.rides[:j.Legs] {
		riders := f.stretches(r)
		for i := range riders {
			riders[i]++
		}
	}
	return true
}

// stretches returns the counts of riders along a ride.
func (f *Fleet) stretches(r ride) []int32 {
	p, service := &f.schedule.patterns[r.pattern], &f.services[r.pattern]
	if service.loads == nil {
		service.loads = map[int32]loads{}
	}
	if service.loads[r.day] == nil {
		maps.DeleteFunc(service.loads, func(d int32, _ loads) bool { return d < r.day-longestTripInDays })
		service.loads[r.day] = make(loads, len(p.trips)*len(p.calls))
	}
	return service.loads[r.day][p.seat(r.trip, r.from):p.seat(r.trip, r.to)]
}

// Lines lists the lines that run, in order of name.
func (f *Fleet) Lines() []Line {
	return f.schedule.lines(func(pattern int) bool { return !f.services[pattern].suspended })
}

// Suspend leaves a line out of the journeys that are planned from now on.
func (f *Fleet) Suspend(line Line) {
	for i, p := range f.schedule.patterns {
		if p.line == line {
			f.services[i].suspended = true
		}
	}
}

// Add runs a bus line both ways, as [FromLines] would.
func (f *Fleet) Add(line town.Line, every time.Duration) {
	back := town.Line{Name: line.Name, Stops: slices.Clone(line.Stops)}
	slices.Reverse(back.Stops)
	s := &f.schedule
	s.stops, s.patterns = slices.Clone(s.stops), slices.Clone(s.patterns) // other runs share them
	s.addLines([]town.Line{line, back}, every)
	f.services = append(f.services, service{}, service{})
	f.CloseStops(f.closes)
}

// CloseStops replaces the set of stops that vehicles pass without calling; nil is none.
// The function is kept, and asked again when a line is added.
func (f *Fleet) CloseStops(closed func(town.Point) bool) {
	f.closes, f.closed = closed, make([]bool, len(f.schedule.stops))
	for i, st := range f.schedule.stops {
		f.closed[i] = closed != nil && closed(st.at)
	}
}
