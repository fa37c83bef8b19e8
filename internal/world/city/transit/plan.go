package transit

import (
	"math"
	"slices"
	"sort"

	"github.com/throng/throng/internal/world/city/town"
)

// A search is RAPTOR (Delling, Pajor and Werneck 2012): each round finds the stops that
// one more ride reaches sooner.
type search struct {
	*Fleet
	at           float64
	modes        modeSet // that it may ride
	starts, ends []walk
	marks        []mark  // by stop
	steps        []step  // that marks point to
	alighted     []int32 // the stops that this round's rides reached sooner
	queue        []int32 // the patterns that this round rides
	spans        []span  // by pattern
	round        int32
	best         float64 // the earliest arrival yet
	limit        float64 // nobody who is on board after this can beat it
	leastEnd     float64 // the shortest walk in ends
	last         int32   // the best's last step
}

type mark struct {
	ready, alighted float64 // the earliest yet: to board here, and to get off here
	walked          float64 // by the one who is ready
	end             float64 // the walk to the destination, or +Inf
	round           int32   // that the one who is ready is in time for
	before, step    int32   // the last steps of the one who is ready, and of the one who got off
}

// A step is a ride, and the way to it.
type step struct {
	ride
	before int32
	walked float64
}

// A span is where in a pattern someone may get on in this round, and get off near the destination.
type span struct{ firstOn, lastOn, lastOff int32 }

// Plan finds a journey of a mode, with a seat all the way. It is the earliest arrival by that mode and those before it
// in their order or, if that does without the mode, by the mode alone.
func (f *Fleet) Plan(m Mode, from, to town.Point, at float64) (Journey, bool) {
	if !f.schedule.Has(m) {
		return Journey{}, false
	}
	j, found := f.earliest(upTo(m), from, to, at)
	if found && j.Mode != m {
		return f.earliest(only(m), from, to, at)
	}
	return j, found
}

// earliest finds the earliest arrival that has at least one ride. Of those that arrive
// together it prefers fewer rides, and in one vehicle less walking to it.
func (f *Fleet) earliest(modes modeSet, from, to town.Point, at float64) (Journey, bool) {
	s := f.searches.Get().(*search)
	defer f.searches.Put(s)
	if s.starts = f.schedule.near(from, endMetres, s.starts[:0]); len(s.starts) == 0 {
		return Journey{}, false
	}
	if s.ends = f.schedule.near(to, endMetres, s.ends[:0]); len(s.ends) == 0 {
		return Journey{}, false
	}
	s.modes = modes
	s.reset(f, at)
	for _, w := range s.starts {
		s.reach(w.stop, at+w.seconds, w.seconds, none)
	}
	for len(s.queue) > 0 {
		s.round++
		for _, p := range s.queue {
			s.ridePattern(p)
		}
		if s.queue = s.queue[:0]; s.round < MaxLegs {
			s.change()
		}
	}
	if s.last == none {
		return Journey{}, false
	}
	return s.journey(), true
}

func (s *search) reset(f *Fleet, at float64) {
	never := math.Inf(1)
	s.Fleet, s.at, s.round, s.last, s.best, s.leastEnd = f, at, 0, none, at+maxSeconds, never
	s.steps, s.alighted = s.steps[:0], s.alighted[:0]
	s.marks = refill(s.marks, len(f.schedule.stops), mark{ready: never, alighted: never, end: never, step: none})
	s.spans = refill(s.spans, len(f.schedule.patterns), span{math.MaxInt32, none, none})
	for _, w := range s.ends {
		s.marks[w.stop].end, s.leastEnd = w.seconds, min(s.leastEnd, w.seconds)
		for _, v := range f.schedule.stops[w.stop].visits {
			s.spans[v.pattern].lastOff = max(s.spans[v.pattern].lastOff, v.position)
		}
	}
	s.limit = s.best - s.leastEnd
}

func refill[T any](list []T, n int, value T) []T {
	list = slices.Grow(list[:0], n)[:n]
	for i := range list {
		list[i] = value
	}
	return list
}

// reach has someone wait at a stop for the next round, if nobody was there sooner.
func (s *search) reach(stop int32, at, walked float64, before int32) {
	m := &s.marks[stop]
	if at >= m.ready || at >= s.limit || s.closed[stop] {
		return
	}
	m.ready, m.walked, m.before = at, walked, before
	if m.round > s.round {
		return
	}
	m.round = s.round + 1
	for _, v := range s.schedule.stops[stop].visits {
		span := &s.spans[v.pattern]
		if m.round == MaxLegs && v.position >= span.lastOff || s.services[v.pattern].suspended || !s.modes.has(s.schedule.patterns[v.pattern].line.Mode) {
			continue
		}
		if span.lastOn == none {
			s.queue = append(s.queue, v.pattern)
		}
		span.firstOn, span.lastOn = min(span.firstOn, v.position), max(span.lastOn, v.position)
	}
}

// change walks on from the stops that this round reached sooner.
func (s *search) change() {
	for _, stop := range s.alighted {
		m := &s.marks[stop]
		if m.alighted < s.limit {
			for _, w := range s.schedule.stops[stop].changes {
				s.reach(w.stop, m.alighted+w.seconds, s.steps[m.step].walked+w.seconds, m.step)
			}
		}
		m.step = none
	}
	s.alighted = s.alighted[:0]
}

// ridePattern tries a pattern on each day whose trips are under way in time.
func (s *search) ridePattern(pattern int32) {
	p, span := &s.schedule.patterns[pattern], &s.spans[pattern]
	first, last := p.trips[0].departs(span.firstOn), p.trips[len(p.trips)-1].departs(span.lastOn)
	for d := max(0, int32(math.Ceil((s.at-s.schedule.origin-last)/day))); s.schedule.midnight(d)+first < s.limit; d++ {
		// Whoever a full vehicle leaves behind could have got on a later one.
		for full := s.scan(pattern, d, 0); int(full) < len(p.trips); {
			full = s.scan(pattern, d, full+1)
		}
	}
	span.firstOn, span.lastOn = math.MaxInt32, none
}

// scan rides along a pattern on the earliest trip, from floor on, that has been caught so
// far. It returns the first trip that turned out to be full, or else the number of trips.
func (s *search) scan(pattern, d, floor int32) (full int32) {
	p, span := &s.schedule.patterns[pattern], s.spans[pattern]
	midnight, riders, noTrip := s.schedule.midnight(d), s.services[pattern].loads[d], int32(len(p.trips))
	end, seats := int32(len(p.calls))-1, s.seats[p.line.Mode]
	if s.round == MaxLegs {
		end = span.lastOff
	}
	full = noTrip
	on := step{ride: ride{pattern: pattern, day: d, trip: noTrip}}
	for i := span.firstOn; i <= end && (i <= span.lastOn || on.trip != noTrip); i++ {
		c := p.calls[i]
		m := &s.marks[c.stop]
		if on.trip != noTrip {
			switch at := midnight + p.trips[on.trip].arrives(i); {
			case at >= s.limit:
				on.trip = noTrip
			case at < m.alighted && c.dropOff && !s.closed[c.stop]:
				on.to = i
				s.alight(c.stop, at, on)
			}
		}
		if on.trip != noTrip && riders != nil && riders[p.seat(on.trip, i)] >= seats {
			full, on.trip = min(full, on.trip), noTrip
		}
		if m.round != s.round || !c.pickUp {
			continue
		}
		// Look for an earlier trip, or for the same with less walking.
		ceiling := on.trip
		if ceiling != noTrip && m.walked < on.walked {
			ceiling++
		}
		if ceiling <= floor || midnight+p.trips[ceiling-1].departs(i) < m.ready {
			continue
		}
		t := floor + int32(sort.Search(int(ceiling-1-floor), func(t int) bool { return midnight+p.trips[int(floor)+t].departs(i) >= m.ready }))
		for ; t < ceiling && midnight+p.trips[t].departs(i) < s.limit; t++ {
			if p.trips[t].runs(d) && (riders == nil || riders[p.seat(t, i)] < seats) {
				on.trip, on.from, on.before, on.walked = t, i, m.before, m.walked
				break
			}
		}
	}
	return full
}

func (s *search) alight(stop int32, at float64, on step) {
	m := &s.marks[stop]
	if m.step == none {
		s.alighted = append(s.alighted, stop)
	}
	m.alighted, m.step, s.steps = at, int32(len(s.steps)), append(s.steps, on)
	if at+m.end < s.best {
		s.best, s.last = at+m.end, m.step
		s.limit = s.best - s.leastEnd
	}
}

// journey retraces the best arrival's steps.
func (s *search) journey() Journey {
	j := Journey{Arrive: s.best}
	for i := s.last; i != none; i = s.steps[i].before {
		j.rides[j.Legs] = s.steps[i].ride
		j.Legs++
	}
	slices.Reverse(j.rides[:j.Legs])
	riding := 0.0
	for r := range s.Rides(j) {
		j.Mode, riding = max(j.Mode, r.Line.Mode), riding+(r.Alight-r.Board)
		for from, to := range r.Stretches {
			j.Metres += float64(detour * from.To(to))
		}
	}
	last := s.steps[s.last]
	j.Walking = last.walked + s.marks[s.schedule.patterns[last.pattern].calls[last.to].stop].end
	j.Waiting = max(0, j.Arrive-s.at-j.Walking-riding)
	j.Metres += float64(j.Walking * walkingSpeed)
	return j
}
