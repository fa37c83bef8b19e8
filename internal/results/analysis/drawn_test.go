package analysis

import (
	"math"
	"math/rand/v2"
	"testing"
)

// calibratedStudy estimates an effect over seeds that each draw two fitted values, and returns it with the effect at the true values.
func calibratedStudy(r *rand.Rand, seeds int, noise float64, effect func(a, b float64) float64) (Interval, float64) {
	c, drawn := column{}, FittedValues{}
	for seed := range uint64(seeds) {
		a, b := r.NormFloat64(), r.NormFloat64()
		c[seed], drawn = sample{value: effect(a, b) + noise*r.NormFloat64()}, append(drawn, []float64{a, 86400 * b})
	}
	in, _ := estimate(term{c, imitation{drawn: drawn}, 1})
	return in, effect(r.NormFloat64(), r.NormFloat64())
}

func TestACalibratedEffectsIntervalHoldsTheEffectAtTheTrueValues(t *testing.T) {
	for name, effect := range map[string]func(a, b float64) float64{
		"none":    func(_, _ float64) float64 { return 0 },
		"linear":  func(a, b float64) float64 { return a - b/2 },
		"bent":    func(a, _ float64) float64 { return math.Cos(a) },
		"product": func(a, b float64) float64 { return a * b },
	} {
		for _, seeds := range []int{3, 10, 20, 100} {
			for _, noise := range []float64{0.3, 2} {
				const studies = 400
				r, held := rand.New(rand.NewPCG(1, 2)), 0.0
				for range studies {
					if in, truth := calibratedStudy(r, seeds, noise, effect); *in.Low <= truth && truth <= *in.High {
						held++
					}
				}
				if t.Logf("%s, %d seeds, noise %g: %.1f%%", name, seeds, noise, 100*held/studies); held < 0.88*studies {
					t.Error("too few intervals hold it")
				}
			}
		}
	}
}

func TestChanceWithinRunsAveragesOutOfACalibratedEffect(t *testing.T) {
	in, _ := calibratedStudy(rand.New(rand.NewPCG(1, 2)), 400, 1, func(a, _ float64) float64 { return 1 + 0.3*a })
	if half := (*in.High - *in.Low) / 2; half < 0.5 || half > 0.85 { // the fit alone gives 0.59, and single runs 2.05
		t.Errorf("the interval is %v either way", half)
	}
}
