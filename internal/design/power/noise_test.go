package power

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestAKnownSpreadGivesTheTextbookSize(t *testing.T) {
	n := noise{shrinking: 1.0 / 10, units: 10, mostUnits: math.Inf(1), alpha: 0.05, doubts: []float64{1}}
	for effect, want := range map[float64]int{0.2: 199, 0.5: 34, 0.8: 15} { // Cohen's, for a paired t test
		if got := n.fewest(effect, 0.8, 0.1, 1000); got != want {
			t.Errorf("an effect of %g SD needs %d units, want %d", effect, got, want)
		}
	}
	if got := *n.detectable(0.8, 3.4); math.Abs(got-0.495) > 0.005 {
		t.Errorf("34 units detect %g SD, want 0.495", got)
	}
}

func TestPlansFromSmallPilotsKeepTheirPromiseOnAverage(t *testing.T) {
	const pilots, units, effect = 300, 5, 0.4
	random, unsure, truth := rand.New(rand.NewPCG(1, 2)), doubts(units), noise{shrinking: 1, units: 1, mostUnits: math.Inf(1), alpha: 0.05, doubts: []float64{1}}
	chance := 0.0
	for range pilots {
		values := make([]float64, units)
		for i := range values {
			values[i] = random.NormFloat64()
		}
		seen := noise{shrinking: stat.Variance(values, nil) / units, units: units, mostUnits: math.Inf(1), alpha: 0.05, doubts: unsure}
		chance += truth.power(effect, float64(seen.fewest(effect, 0.8, 1.0/units, 1000))) / pilots
	}
	if chance < 0.76 || chance > 0.84 {
		t.Errorf("the plans have a power of %.3f, want 0.8", chance)
	}
}
