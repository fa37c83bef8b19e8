package power

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// noise is what a pilot shows of the variance of one effect's estimate. A study's size is given as a multiple of the pilot's.
type noise struct {
	shrinking, lasting float64 // the variance at the pilot's size: what a larger study would divide, and what it would not
	units, mostUnits   float64 // that the pilot had, and that any study can
	alpha              float64 // the level of the test
	doubts             []float64
}

// doubts lists equally likely ratios of the true variance to one that was estimated from so many units.
// Averaging over them makes a plan's chance right over repeated pilots. Taking the estimate as the truth would overstate it.
func doubts(units int) []float64 {
	ratios, degrees := make([]float64, 100), float64(units-1)
	for i := range ratios {
		ratios[i] = degrees / distuv.ChiSquared{K: degrees}.Quantile((float64(i)+0.5)/float64(len(ratios)))
	}
	return ratios
}

// power is the chance that a t test detects an effect, with its right sign, in a study of some multiple of the pilot's size.
func (n noise) power(effect, times float64) (chance float64) {
	const certain = 30 // standard errors, beyond which the series for the distribution underflows
	degrees := math.Min(math.Round(n.units*times), n.mostUnits) - 1
	if degrees < 1 {
		return 0
	}
	degrees = min(degrees, 10_000) // as good as normal
	critical := distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(1 - n.alpha/2)
	for _, doubt := range n.doubts {
		clarity := math.Abs(effect) / math.Sqrt(doubt*(n.shrinking/times+n.lasting))
		chance += 1 - distuv.NoncentralT{Nu: degrees, Mu: min(clarity, certain)}.CDF(critical)
	}
	return chance / float64(len(n.doubts))
}

// fewest is the least number of steps, each some multiple of the pilot, that reach a power. It is over most if none up to that does.
func (n noise) fewest(effect, target, step float64, most int) int {
	return 1 + sort.Search(most, func(i int) bool { return n.power(effect, float64(i+1)*step) >= target })
}

// detectable is the smallest effect that a study detects with some power, or nil if it is too small to detect any.
func (n noise) detectable(target, times float64) *float64 {
	const steps = 100_000
	step := 100 * math.Sqrt(n.shrinking/times+n.lasting) / steps
	i := sort.Search(steps, func(i int) bool { return n.power(float64(i)*step, times) >= target })
	if i == steps {
		return nil
	}
	return new(float64(i) * step)
}
