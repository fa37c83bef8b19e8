package transit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng/internal/world/city/town"
)

var monday = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

// km is a point on the X axis. A bus of FromLines takes 225 s for each.
func km(x float32) town.Point { return town.Point{X: 1000 * x} }

func line(name string, points ...town.Point) town.Line {
	l := town.Line{Name: name}
	for _, p := range points {
		l.Stops = append(l.Stops, town.Stop{At: p})
	}
	return l
}

// arrives checks a journey's arrival; none means that there must be no journey.
func arrives(t *testing.T, b *Fleet, from, to town.Point, at, want float64) Journey {
	t.Helper()
	j, ok := b.Plan(Bus, from, to, at)
	if ok != (want != none) || ok && !(math.Abs(j.Arrive-want) <= 0.01) {
		t.Errorf("from %v to %v at %v: got %v, %+v; want to arrive at %v", from, to, at, ok, j, want)
	}
	return j
}

func firstRide(b *Fleet, j Journey) Ride { return slices.Collect(b.Rides(j))[0] }

func boardsAt(r Ride) town.Point { return r.stops[r.calls[0].stop].at }

func TestAJourneyWithAChange(t *testing.T) {
	b := FromLines([]town.Line{line("1", km(0), km(4)), line("2", km(4.26), km(8.26))}, 10*time.Minute, monday.Add(7*time.Hour)).Run(Seats{Bus: 1})
	// Walk 125 s, ride from 600 to 1500, walk 250 s, ride from 1800 to 2700, and walk 500 s.
	j := arrives(t, b, km(-0.13), km(8.78), 0, 3200)
	rides := slices.Collect(b.Rides(j))
	got := []float64{j.Walking, j.Waiting, j.Metres, float64(len(rides)), rides[0].Board, rides[0].Alight, rides[1].Board, boardsAt(rides[1]).To(km(4.26))}
	want := []float64{875, 525, 1.25 * 8910, 2, 600, 1500, 1800, 0}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.01 }) {
		t.Errorf("got %v, want %v", got, want)
	}
	arrives(t, b, km(-0.91), km(4), 0, none)
	arrives(t, b, km(4), km(0), 0, none)
	arrives(t, b, km(0), km(4), 16*hour, 16*hour+900)
	arrives(t, b, km(0), km(4), 16*hour+1, none)
	arrives(t, b, km(0), km(4), 200*day-2*hour, 200*day-hour+900)
	arrives(t, FromLines(nil, time.Minute, monday).Run(Seats{Bus: 1}), km(0), km(4), 0, none)
}

func TestNobodyWalksBackToCatchTheSameBus(t *testing.T) {
	b := FromLines([]town.Line{line("1", km(0), km(0.5), km(4))}, time.Hour, monday).Run(Seats{Bus: 1})
	if j, _ := b.Plan(Bus, km(0.4), km(4), 5*hour); boardsAt(firstRide(b, j)) != km(0.5) {
		t.Errorf("boards at %v", boardsAt(firstRide(b, j)))
	}
}

func TestSeatsRunOutStretchByStretch(t *testing.T) {
	b := FromLines([]town.Line{line("1", km(0), km(4), km(8), km(12))}, time.Hour, monday.Add(6*time.Hour)).Run(Seats{Bus: 2})
	through := arrives(t, b, km(0), km(12), 0, 2700)
	middle := arrives(t, b, km(4), km(8), 0, 1800)
	if got := []bool{b.Take(middle), b.Take(middle), b.Take(middle), b.Take(through), b.Take(through)}; !slices.Equal(got, []bool{true, true, false, false, false}) {
		t.Errorf("bookings gave %v", got)
	}
	arrives(t, b, km(0), km(4), 0, 900)
	arrives(t, b, km(8), km(12), 0, 2700)
	later, tomorrow := arrives(t, b, km(0), km(12), 0, hour+2700), arrives(t, b, km(0), km(12), day, day+2700)
	if bus := firstRide(b, through).Vehicle; firstRide(b, middle).Vehicle != bus || firstRide(b, later).Vehicle == bus || firstRide(b, tomorrow).Vehicle == bus || later.Legs != 1 {
		t.Errorf("the buses are %+v", []Journey{through, middle, later, tomorrow})
	}
	for d := range 200 {
		j, _ := b.Plan(Bus, km(0), km(4), float64(d*day))
		b.Take(j)
	}
	if kept := len(b.services[0].loads); kept > longestTripInDays+1 {
		t.Errorf("%d days of bookings are kept", kept)
	}
}

func TestChangesStayInTheirRun(t *testing.T) {
	s := FromLines([]town.Line{line("1", km(0), km(4), km(8))}, time.Hour, monday.Add(6*time.Hour))
	b, other := s.Run(Seats{Bus: 9}), s.Run(Seats{Bus: 9})
	b.CloseStops(func(p town.Point) bool { return p == km(4) || p == km(16) })
	b.Add(line("new", km(8), km(12), km(16)), 20*time.Minute)
	arrives(t, b, km(0), km(12), 0, 2400+900)
	arrives(t, b, km(12), km(8), 0, 1800)
	arrives(t, b, km(0), km(4), 0, none)
	arrives(t, b, km(4), km(8), 0, none)
	arrives(t, b, km(8), km(16), 0, none)
	b.CloseStops(nil)
	arrives(t, b, km(0), km(4), 0, 900)
	b.Suspend(Line{Bus, "1"})
	arrives(t, b, km(0), km(4), 0, none)
	arrives(t, other, km(0), km(4), 0, 900)
	arrives(t, other, km(0), km(12), 0, none)
	if got := slices.Concat(b.Lines(), other.Lines(), s.Lines()); !slices.Equal(got, []Line{{Bus, "new"}, {Bus, "1"}, {Bus, "1"}}) {
		t.Errorf("the lines are %v", got)
	}
}

// A naive search tries every ride on every trip, and keeps its own count of seats.
type naive struct {
	stops  []town.Point
	closed func(town.Point) bool
	seats  int
	riders map[stretch]int
}

type stretch struct {
	first *timing // stands for the trip
	day   int32
	from  int32
}

func walkSeconds(p, q town.Point, limit float64) float64 {
	if p.To(q) > limit {
		return math.Inf(1)
	}
	return p.To(q) * 1.25 / 1.3
}

func (n *naive) earliest(s *Schedule, from, to town.Point, at float64) float64 {
	best := math.Inf(1)
	ready := map[town.Point]float64{}
	for _, p := range n.stops {
		ready[p] = at + walkSeconds(from, p, 900)
	}
	for range 3 {
		alighted := map[town.Point]float64{}
		for _, p := range s.patterns {
			for _, t := range p.trips {
				for d := range int32(len(t.days)) {
					for i, on := range p.calls {
						board := s.stops[on.stop].at
						if !t.days[d] || !on.pickUp || n.closed(board) || s.midnight(d)+t.departs(int32(i)) < ready[board] {
							continue
						}
						for j := int32(i + 1); int(j) < len(p.calls) && n.riders[stretch{&t.times[0], d, j - 1}] < n.seats; j++ {
							off, arrive := s.stops[p.calls[j].stop].at, s.midnight(d)+t.arrives(j)
							if before, ok := alighted[off]; p.calls[j].dropOff && !n.closed(off) && (!ok || arrive < before) {
								alighted[off] = arrive
							}
						}
					}
				}
			}
		}
		for off, arrive := range alighted {
			best = min(best, arrive+walkSeconds(off, to, 900))
			for _, p := range n.stops {
				ready[p] = min(ready[p], arrive+walkSeconds(off, p, 300))
			}
		}
	}
	if best >= at+maxSeconds {
		return none
	}
	return best
}

// These timetables have loops, overtaking, days off, trips past midnight and full buses.
func TestPlansAgreeWithANaiveSearch(t *testing.T) {
	var legs [MaxLegs + 1]int
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 0))
		point := func() town.Point { return town.Point{X: 4500 * random.Float32(), Y: 4500 * random.Float32()} }
		n := naive{seats: 1 + int(seed%3), riders: map[stretch]int{}, closed: func(p town.Point) bool { return p.X < 300 }}
		for range 40 {
			n.stops = append(n.stops, point())
		}
		var listings []*listing
		for range 9 {
			calls := make([]listedCall, 2+random.IntN(6))
			for i := range calls {
				calls[i] = listedCall{listedStop: listedStop{n.stops[random.IntN(40)], true}, pickUp: random.IntN(9) > 0, dropOff: random.IntN(9) > 0}
			}
			for range 12 {
				l := &listing{calls: slices.Clone(calls), calendar: &calendar{days: make([]bool, longestTripInDays+2)}}
				l.calendar.days[longestTripInDays], l.calendar.days[longestTripInDays+1] = random.IntN(5) > 0, random.IntN(5) > 0
				at := (22*hour + 60*random.Int32N(240)) % (25 * hour)
				for i := range l.calls {
					l.calls[i].timing = timing{at, at + 30*random.Int32N(2)}
					at = l.calls[i].depart + 60*random.Int32N(6)
				}
				listings = append(listings, l)
			}
		}
		s := newSchedule(monday)
		s.addListings(listings)
		b := s.Run(Seats{Bus: n.seats})
		b.CloseStops(n.closed)
		for range 200 {
			from, to, at := point(), point(), 22*hour+3*hour*random.Float64()
			j := arrives(t, b, from, to, at, n.earliest(s, from, to, at))
			if legs[j.Legs]++; !b.Take(j) || t.Failed() {
				t.Fatalf("seed %d: %+v", seed, j)
			}
			riding := 0.0
			for _, r := range j.rides[:j.Legs] {
				trip := s.patterns[r.pattern].trips[r.trip]
				riding += trip.arrives(r.to) - trip.departs(r.from)
				for i := r.from; i < r.to; i++ {
					n.riders[stretch{&trip.times[0], r.day, i}]++
				}
			}
			if j.Legs > 0 && (!(math.Abs(at+j.Walking+j.Waiting+riding-j.Arrive) <= 0.01) || firstRide(b, j).Board < at+walkSeconds(from, boardsAt(firstRide(b, j)), 900)-0.01) {
				t.Fatalf("seed %d: %+v does not add up from %v", seed, j, at)
			}
		}
	}
	if slices.Min(legs[:]) < 100 {
		t.Errorf("too few journeys have some number of legs: %v", legs)
	}
}

// BenchmarkPlan's journeys join random places, so they are longer than most.
func BenchmarkPlan(b *testing.B) {
	run := func(b *testing.B, t *town.Town, s *Schedule) {
		b.ReportAllocs()
		buses, random := s.Run(Seats{Bus: 70}), rand.New(rand.NewPCG(1, 0))
		for b.Loop() {
			buses.Plan(Bus, t.Places[random.IntN(len(t.Places))].At, t.Places[random.IntN(len(t.Places))].At, 7*hour+12*hour*random.Float64())
		}
	}
	generated := func(residents int) func(*testing.B) {
		return func(b *testing.B) {
			t := town.Generate(residents)
			run(b, t, FromLines(t.Lines, 10*time.Minute, monday))
		}
	}
	b.Run("100k", generated(100_000))
	b.Run("million", generated(1_000_000))
	b.Run("newport", func(b *testing.B) {
		t, s := newport(b)
		run(b, t, s)
	})
}
