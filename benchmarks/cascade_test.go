package benchmarks

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/test/shareddata"
)

// A cascade is a real or a simulated one.
type cascade struct {
	size           map[int]float64 // by minute
	depth, breadth float64         // at the horizon
}

// A forecast sees a cascade until one minute, and is scored at the later ones that the data have, up to the horizon.
const seenUntil, horizon = 15, 150

var scoredMinutes = []int{20, 30, 45, 60, 90, 120, horizon}

// BenchmarkCascades holds the example cascade against Twitter15. The platform's defaults, and every number in this file,
// were chosen on the cascades with even ids. Those with odd ids are only scored.
func BenchmarkCascades(b *testing.B) {
	fitted, heldOut := realCascades(b)
	var bank []cascade
	for b.Loop() {
		bank = simulateCascades(b)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(bank)), "ms/run")

	simulated := func(c cascade) []cascade { return nearest(bank, 60, c, startsApart) }
	naive := forecastError(heldOut, func(cascade) []cascade { return fitted })
	b.ReportMetric(naive, "naive-error")
	b.ReportMetric(forecastError(fitted, simulated), "fitted-error")
	atMost(b, forecastError(heldOut, simulated), min(naive, 0.159), "error")

	depth, breadth := compareShapes(b, "all sizes", heldOut, bank)
	atMost(b, math.Abs(depth-1), 0.2, "depth-gap")
	atMost(b, math.Abs(breadth-1), 0.2, "breadth-gap")
	for _, class := range [][2]float64{{0, 100}, {100, 200}, {200, 400}, {400, 800}, {800, math.Inf(1)}} {
		outside := func(c cascade) bool { return c.size[horizon] <= class[0] || c.size[horizon] > class[1] }
		compareShapes(b, fmt.Sprintf("sizes %g to %g", class[0], class[1]), slices.DeleteFunc(slices.Clone(heldOut), outside), bank)
	}
}

// realCascades reads the cascades with even ids, and those with odd ones.
func realCascades(b *testing.B) (even, odd []cascade) {
	data, err := os.ReadFile(shareddata.Path(b, "cascades/twitter15.csv"))
	if err != nil {
		b.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		b.Fatal(err)
	}
	var halves [2][]cascade
	sizes := map[int]map[int]float64{}
	for _, row := range rows[1:] {
		cell := func(column string) float64 {
			value, err := strconv.ParseFloat(row[slices.Index(rows[0], column)], 64)
			if err != nil {
				b.Fatal(err)
			}
			return value
		}
		id, minute := int(cell("cascade")), int(cell("minute"))
		if sizes[id] == nil {
			sizes[id] = map[int]float64{}
		}
		if sizes[id][minute] = cell("size"); minute == horizon {
			halves[id%2] = append(halves[id%2], cascade{sizes[id], cell("depth"), cell("breadth")})
		}
	}
	return halves[0], halves[1]
}

// simulateCascades runs the example over a grid of the two things that differ between cascades: the author's audience, and the pace.
// Each takes evenly spaced quantiles of a lognormal distribution.
func simulateCascades(b *testing.B) (bank []cascade) {
	const levels, seeds = 20, 5
	level := func(i int, median, spread float64) float64 {
		return distuv.LogNormal{Mu: math.Log(median), Sigma: spread}.Quantile((float64(i) + 0.5) / levels)
	}
	for i := range levels * levels {
		design, err := engine.Load("cascade", "arms=", "calibrate=", "record=metrics",
			fmt.Sprint("network.hub=", level(i/levels, 0.05, 1)), fmt.Sprint("worlds.twitter.attention.minutes=", level(i%levels, 18, 0.9)))
		if err != nil {
			b.Fatal(err)
		}
		plan, err := engine.Check(b.Context(), design, engine.ReadInput, engine.Options{Workers: 1})
		if err != nil {
			b.Fatal(err)
		}
		for range seeds {
			bank = append(bank, simulateCascade(b, plan.Conditions[0], uint64(len(bank))))
		}
	}
	return bank
}

func simulateCascade(b *testing.B, condition *engine.Condition, seed uint64) cascade {
	run, err := condition.Build(b.Context(), seed, engine.Mind{}, engine.Sink{})
	size := map[int]float64{}
	for err == nil && size[horizon] == 0 {
		err = run.Step(b.Context())
		size[run.Done()*int(condition.Study.StepLength.Minutes())] = run.Latest("twitter.cascade_size")
	}
	if err != nil {
		b.Fatal(err)
	}
	return cascade{size, run.Latest("twitter.cascade_depth"), run.Latest("twitter.cascade_breadth")}
}

// startsApart is how unlike two cascades are in what a forecast sees: in the shares that had come by minutes 5 and 10, and a little in size.
func startsApart(x, y cascade) float64 {
	share := func(minute int) float64 { return x.size[minute]/x.size[seenUntil] - y.size[minute]/y.size[seenUntil] }
	return math.Hypot(math.Hypot(share(5), share(10)), 0.1*math.Log(x.size[seenUntil]/y.size[seenUntil]))
}

func sizesApart(x, y cascade) float64 { return math.Abs(math.Log(x.size[horizon] / y.size[horizon])) }

// nearest returns the n cascades of a bank that are least apart from one.
func nearest(bank []cascade, n int, to cascade, apart func(x, y cascade) float64) (found []cascade) {
	order, distances := make([]int, len(bank)), make([]float64, len(bank))
	for i, c := range bank {
		order[i], distances[i] = i, apart(c, to)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(distances[i], distances[j]), i-j) })
	for _, i := range order[:n] {
		found = append(found, bank[i])
	}
	return found
}

// forecastError forecasts each cascade as its last seen size times the median growth of those like it.
// It returns the median of the root mean square errors, each over the size at the horizon.
func forecastError(cascades []cascade, like func(cascade) []cascade) float64 {
	return medianOf(cascades, func(c cascade) float64 {
		others, squares := like(c), 0.0
		for _, minute := range scoredMinutes {
			growth := medianOf(others, func(other cascade) float64 { return other.size[minute] / other.size[seenUntil] })
			gap := c.size[seenUntil]*growth - c.size[minute]
			squares += gap * gap
		}
		return math.Sqrt(squares/float64(len(scoredMinutes))) / c.size[horizon]
	})
}

// compareShapes matches each real cascade with the simulated ones that are nearest in size. It logs the median depth,
// and the median share on the widest level, and returns the simulated medians over the real ones.
func compareShapes(b *testing.B, label string, observed, bank []cascade) (depth, breadth float64) {
	var matched []cascade
	for _, c := range observed {
		matched = append(matched, nearest(bank, 10, c, sizesApart)...)
	}
	deep, wide := func(c cascade) float64 { return c.depth }, func(c cascade) float64 { return c.breadth / c.size[horizon] }
	depths, breadths := [2]float64{medianOf(matched, deep), medianOf(observed, deep)}, [2]float64{medianOf(matched, wide), medianOf(observed, wide)}
	b.Logf("%s, %d cascades, simulated and real: depth %g, widest level %.2f", label, len(observed), depths, breadths)
	return depths[0] / depths[1], breadths[0] / breadths[1]
}

func medianOf(cascades []cascade, of func(cascade) float64) float64 {
	values := make([]float64, len(cascades))
	for i, c := range cascades {
		values[i] = of(c)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
