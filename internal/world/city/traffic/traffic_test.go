package traffic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/world/city/route"
	"github.com/throng/throng/internal/world/city/town"
)

// street is driven at 10 m/s. The model never looks at an edge's nodes.
func street(metres float32, lanes uint8) town.Edge {
	return town.Edge{Metres: metres, Speed: 10, Lanes: lanes}
}

func roads(cars float64, edges ...town.Edge) *Roads { return New(&town.Network{Edges: edges}, cars) }

type ending struct {
	vehicle int32
	at      float64
	driven  int
}

func advance(r *Roads, until float64) (endings []ending) {
	r.Advance(until, func(vehicle int32, at float64, driven int) { endings = append(endings, ending{vehicle, at, driven}) })
	return endings
}

func crowd(r *Roads, vehicles int32, path ...int32) {
	for v := range vehicles {
		r.Enter(v, 0, path)
	}
}

func expect(t *testing.T, got []ending, want ...ending) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b ending) bool {
		return a.vehicle == b.vehicle && a.driven == b.driven && math.Abs(a.at-b.at) < 1e-3
	}) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// file is vehicles 0, 1 and so on, which arrive evenly.
func file(vehicles int32, first, every float64, driven int) (endings []ending) {
	for v := range vehicles {
		endings = append(endings, ending{v, first + float64(v)*every, driven})
	}
	return endings
}

func TestAClearRoadTakesItsFreeTime(t *testing.T) {
	r := roads(1, street(100, 1), street(250, 1))
	r.Enter(7, 50, []int32{0, 1})
	r.Enter(8, 60, nil)
	if expect(t, advance(r, 49)); r.Driving() != 0 {
		t.Error("a vehicle drives before its time")
	}
	if expect(t, advance(r, 84), ending{8, 60, 0}); r.Driving() != 1 {
		t.Errorf("%d are driving, want 1", r.Driving())
	}
	expect(t, advance(r, 85), ending{7, 85, 2})
	r.Enter(7, 0, []int32{0})
	expect(t, advance(r, 1e6), ending{7, 95, 1})
}

func TestTheNarrowestEdgeSetsTheRate(t *testing.T) {
	for lanes, every := range map[uint8]float64{1: 2, 2: 1, 4: 0.5} {
		r := roads(1, street(100, 4), street(100, lanes), street(100, 4))
		crowd(r, 200, 0, 1, 2)
		expect(t, advance(r, 1e6), file(200, 30, every, 3)...)
	}
}

func TestShortAndSlowEdgesDoNotThrottle(t *testing.T) {
	r := roads(1, street(100, 2), street(0.5, 2), street(0, 2), town.Edge{Metres: 20, Speed: 1, Lanes: 2}, street(99.5, 2))
	crowd(r, 100, 0, 1, 2, 3, 4)
	expect(t, advance(r, 1e6), file(100, 40, 1, 5)...)
}

// Edge 1 holds ten and lets one out every 2 s from 17.5 s on. So vehicle 29 can only enter
// it when vehicle 19 leaves, at 55.5 s, and vehicle 30, bound elsewhere, is stuck behind.
func TestAQueueSpillsBack(t *testing.T) {
	for metres, want := range map[float32]float64{75: 55.5 + 0.5 + 10, 750: 10 + 30*0.5 + 10} {
		r := roads(1, street(100, 4), street(metres, 1), street(100, 1))
		crowd(r, 30, 0, 1)
		r.Enter(30, 0, []int32{0, 2})
		expect(t, slices.DeleteFunc(advance(r, 1e6), func(e ending) bool { return e.vehicle != 30 }), ending{30, want, 2})
	}
}

func TestMergingQueuesTakeTurns(t *testing.T) {
	r := roads(1, street(100, 1), street(100, 1), street(15, 1))
	for v := range int32(300) {
		r.Enter(v, 0, [][]int32{{0, 2}, {1, 2}, {2}}[v%3])
	}
	var from [3]int
	for _, e := range advance(r, 400)[20:200] {
		from[e.vehicle%3]++
	}
	if from != [3]int{60, 60, 60} {
		t.Errorf("the two roads and the driveway sent %v", from)
	}
}

func TestARingDoesNotLock(t *testing.T) {
	r := roads(1, street(15, 1), street(15, 1), street(15, 1))
	for v := range int32(90) {
		r.Enter(v, 0, []int32{v % 3, (v + 1) % 3, (v + 2) % 3})
	}
	// Each of three edges lets 90 out, 2 s apart: at best side by side, and at worst in turn.
	if endings := advance(r, 1e6); len(endings) != 90 || r.Driving() != 0 || endings[89].at < 179 || endings[89].at > 540 {
		t.Errorf("%d still drive after %v", r.Driving(), endings)
	}
}

func TestASampledVehicleTakesTheCapacityOfMany(t *testing.T) {
	r := roads(10, street(1000, 1))
	crowd(r, 4, 0)
	expect(t, advance(r, 1e6), ending{0, 100, 1}, ending{1, 102, 1}, ending{2, 122, 1}, ending{3, 142, 1})
}

func TestAClosedEdgeEndsTripsAtItsStart(t *testing.T) {
	r := roads(1, street(100, 1), street(100, 1), street(300, 1))
	r.Enter(0, 0, []int32{0, 1})
	r.Enter(1, 0, []int32{1})
	r.Enter(2, 6, []int32{1})
	advance(r, 5)
	r.Close(1, true)
	var endings []ending
	r.Advance(100, func(vehicle int32, at float64, driven int) {
		if endings = append(endings, ending{vehicle, at, driven}); vehicle == 0 {
			r.Enter(3, at, []int32{2})
		}
	})
	expect(t, endings, ending{2, 6, 0}, ending{0, 10, 1}, ending{1, 10, 1}, ending{3, 40, 1})
	r.Close(1, false)
	r.Enter(0, 100, []int32{0, 1})
	expect(t, advance(r, 1e6), ending{0, 120, 2})
}

func TestClosingAnEdgeFreesThoseWhoWaitForIt(t *testing.T) {
	r := roads(1, street(75, 1))
	crowd(r, 12, 0)
	advance(r, 1)
	r.Close(0, true)
	expect(t, advance(r, 1e6), append([]ending{{10, 1, 0}, {11, 1, 0}}, file(10, 7.5, 2, 1)...)...)
}

func TestWeatherSlowsSpeedAndCapacity(t *testing.T) {
	r := roads(1, street(100, 1))
	r.Slow(0.5)
	crowd(r, 20, 0)
	expect(t, advance(r, 1e6), file(20, 20, 4, 1)...)
}

func TestTimesFollowTheQueue(t *testing.T) {
	r := roads(1, street(750, 1))
	check := func(when string, low, high float64) {
		t.Helper()
		var seconds [1]float32
		if r.Times(seconds[:]); !(float64(seconds[0]) >= low && float64(seconds[0]) <= high) {
			t.Errorf("%s: %v s, want %v to %v", when, seconds[0], low, high)
		}
	}
	check("empty", 75, 75)
	crowd(r, 100, 0)
	advance(r, 0)
	check("with 100 ahead", 200, 200)
	advance(r, 280)
	check("just cleared", 250, 273)
	advance(r, 280+fadeSeconds)
	check("long after", 75, 75)
	r.Slow(0.5)
	check("in a storm", 150, 150)
	r.Close(0, true)
	check("closed", math.Inf(1), math.Inf(1))
}

func freeTimes(net *town.Network) []float32 {
	seconds := make([]float32, len(net.Edges))
	for i := range seconds {
		seconds[i] = net.Edges[i].Seconds()
	}
	return seconds
}

func TestAJammedTownClears(t *testing.T) {
	const vehicles = 5000
	net := &town.Generate(5000).Streets[town.Car]
	free := freeTimes(net)
	costs, random := route.New(net).Weigh(free), rand.New(rand.NewPCG(1, 0))
	whole, stepped := New(net, 20), New(net, 20)
	var earliest [vehicles]float64
	for v := range int32(vehicles) {
		at := 600 * random.Float64()
		cost, path := costs.Route(random.Int32N(int32(len(net.Nodes))), random.Int32N(int32(len(net.Nodes))), nil)
		earliest[v] = at + float64(cost)
		whole.Enter(v, at, path)
		stepped.Enter(v, at, path)
	}
	endings, delay := advance(whole, 1e6), 0.0
	for i, e := range endings {
		if delay += e.at - earliest[e.vehicle]; e.at < earliest[e.vehicle]-1e-3 || i > 0 && e.at < endings[i-1].at {
			t.Fatalf("%v is too early", e)
		}
	}
	if len(endings) != vehicles || delay/vehicles < 600 {
		t.Errorf("%d of %d arrived, late by %.0f s on average", len(endings), vehicles, delay/vehicles)
	}
	var again []ending
	for at := 0.0; at <= 1e6; at += 100 {
		again = append(again, advance(stepped, at)...)
	}
	if !slices.Equal(again, endings) {
		t.Error("the length of a step changes the traffic")
	}
}
