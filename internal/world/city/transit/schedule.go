// Package transit runs buses, trams, metros, trains and ferries to a timetable, with a limited number of seats,
// and plans journeys on them. Times are in seconds since the start of the run.
package transit

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/throng/throng/internal/world/city/town"
)

// MaxLegs is the most rides of a journey.
const MaxLegs = 3

const (
	detour       = 1.25     // metres of street for each in a straight line
	walkingSpeed = 1.3      // metres a second
	endMetres    = 900      // the farthest that a stop may be from a journey's end, in a straight line
	changeMetres = 300      // and from another stop, to change
	maxSeconds   = 3 * hour // that a journey may take, with its waiting

	// Lines that have no timetable run at this speed, stops included, and between these times.
	busSpeed          = 20 / 3.6
	firstBus, lastBus = 6 * hour, 23 * hour
	hour, day         = 3600, 24 * 3600
	longestTripInDays = 7 // from the midnight that its times count from
	none              = -1
)

// A Schedule is a timetable. It never changes, so runs share it.
type Schedule struct {
	// origin is the midnight that starts day 0. That lies before the run, because a
	// trip of an earlier day may still be under way.
	origin   float64
	stops    []stop
	byX      []int32 // the stops from west to east
	patterns []pattern
	trips    int32
	modes    modeSet     // of the patterns
	named    []town.Stop // by a feed
}

type stop struct {
	at      town.Point
	changes []walk // to the stops near it, and to itself
	visits  []visit
}

type walk struct {
	stop    int32
	seconds float64
}

// A visit is a pattern's call at a stop.
type visit struct{ pattern, position int32 }

// A pattern is trips of one line that make the same calls, and never overtake each other.
type pattern struct {
	line      Line
	calls     []call
	trips     []trip // the earliest first
	firstTrip int32  // numbers them among the trips of all patterns
}

type call struct {
	stop            int32
	pickUp, dropOff bool
}

// A trip is at times[position] plus its offset, in seconds from its day's midnight.
type trip struct {
	times  []timing
	offset int32
	days   []bool // on which it runs; nil for all
}

type timing struct{ arrive, depart int32 }

func (t *trip) arrives(position int32) float64 { return float64(t.times[position].arrive + t.offset) }
func (t *trip) departs(position int32) float64 { return float64(t.times[position].depart + t.offset) }
func (t *trip) runs(day int32) bool {
	return t.days == nil || int(day) < len(t.days) && t.days[day]
}

func newSchedule(start time.Time) *Schedule {
	h, m, s := start.Clock()
	return &Schedule{origin: -float64(longestTripInDays*day + h*hour + m*60 + s)}
}

func (s *Schedule) midnight(d int32) float64 { return s.origin + float64(int64(d)*day) }

// FromLines makes a timetable in which a bus leaves the first stop of each line every
// so often, from 06:00 to 23:00 daily. The interval must be a second or more.
func FromLines(lines []town.Line, every time.Duration, start time.Time) *Schedule {
	s := newSchedule(start)
	s.addLines(lines, every)
	return s
}

func (s *Schedule) addLines(lines []town.Line, every time.Duration) {
	known := map[town.Point]int32{}
	for i, st := range s.stops {
		known[st.at] = int32(i)
	}
	headway := int32(min(every/time.Second, day))
	for _, line := range lines {
		p := pattern{line: Line{Bus, line.Name}, trips: make([]trip, (lastBus-firstBus)/headway+1)}
		var times []timing
		var seconds int32
		for i, st := range line.Stops {
			if i > 0 {
				seconds += int32(math.Ceil(st.At.To(line.Stops[i-1].At) * detour / busSpeed))
			}
			p.calls, times = append(p.calls, call{s.stopAt(st.At, known), true, true}), append(times, timing{seconds, seconds})
		}
		for i := range p.trips {
			p.trips[i] = trip{times: times, offset: firstBus + int32(i)*headway}
		}
		s.patterns = append(s.patterns, p)
	}
	s.index()
}

// stopAt finds or adds the stop at a point.
func (s *Schedule) stopAt(at town.Point, known map[town.Point]int32) int32 {
	i, ok := known[at]
	if !ok {
		i = int32(len(s.stops))
		known[at], s.stops = i, append(s.stops, stop{at: at})
	}
	return i
}

// index works out, in new memory, all that follows from the stops' points and the patterns.
func (s *Schedule) index() {
	s.byX = make([]int32, len(s.stops))
	for i := range s.byX {
		s.byX[i] = int32(i)
	}
	slices.SortStableFunc(s.byX, func(a, b int32) int { return cmp.Compare(s.stops[a].at.X, s.stops[b].at.X) })
	for i, st := range s.stops {
		s.stops[i] = stop{at: st.at, changes: s.near(st.at, changeMetres, nil)}
	}
	s.trips = 0
	for i := range s.patterns {
		p := &s.patterns[i]
		s.modes |= only(p.line.Mode)
		p.firstTrip, s.trips = s.trips, s.trips+int32(len(p.trips))
		for position, c := range p.calls {
			s.stops[c.stop].visits = append(s.stops[c.stop].visits, visit{int32(i), int32(position)})
		}
	}
}

// near appends the walks from a point to the stops within a straight distance of it.
func (s *Schedule) near(at town.Point, metres float64, walks []walk) []walk {
	west := sort.Search(len(s.byX), func(i int) bool { return float64(at.X-s.stops[s.byX[i]].at.X) <= metres })
	for _, i := range s.byX[west:] {
		there := s.stops[i].at
		if float64(there.X-at.X) > metres {
			break
		}
		if straight := at.To(there); straight <= metres {
			walks = append(walks, walk{i, straight * (detour / walkingSpeed)})
		}
	}
	return walks
}

// Has reports whether any line is of a mode.
func (s *Schedule) Has(m Mode) bool { return s.modes.has(m) }

// Lines lists the lines, in order of name.
func (s *Schedule) Lines() []Line { return s.lines(func(int) bool { return true }) }

func (s *Schedule) lines(include func(pattern int) bool) []Line {
	var lines []Line
	for i, p := range s.patterns {
		if include(i) {
			lines = append(lines, p.line)
		}
	}
	slices.SortFunc(lines, func(a, b Line) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Mode, b.Mode)) })
	return slices.Compact(lines)
}
