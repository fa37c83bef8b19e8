package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// alpha is one minus the confidence of every interval.
const alpha = 0.05

// The units that an interval can rest on.
const (
	UnitRun        = "run"
	UnitRespondent = "respondent"
)

// An Interval is an estimate with its 95% limits, which are nil if there are
// fewer than two units.
type Interval struct {
	Estimate float64  `json:"estimate"`
	Low      *float64 `json:"low"`
	High     *float64 `json:"high"`
	Unit     string   `json:"unit"`
	N        int      `json:"n"` // of units

	standardError float64
	degrees       float64 // of freedom
	lasting       float64 // the part of the variance that is a learned surrogate's, which more units would not shrink
	constant      bool
	tried         int // how many estimates it was picked from, if any
}

func newInterval(estimate, standardError float64, unit string, n int) Interval {
	in := Interval{Estimate: estimate, Unit: unit, N: n, standardError: standardError, degrees: float64(n - 1)}
	in.constant = n > 1 && standardError < 1e-9*math.Abs(estimate)
	return in.withLimits()
}

func (in Interval) withLimits() Interval {
	if in.N > 1 {
		half := student(in.degrees).Quantile(1-alpha/2/float64(max(in.tried, 1))) * in.standardError
		in.Low, in.High = new(in.Estimate-half), new(in.Estimate+half)
	}
	return in
}

func student(degrees float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: degrees} }

// Constant reports whether several units all gave the same value, other than zero.
func (in Interval) Constant() bool { return in.constant }

// p is the two-sided p-value against zero. It needs limits.
func (in Interval) p() float64 {
	if in.Estimate == 0 {
		return 1
	}
	tried := float64(max(in.tried, 1))
	// A few units can repeat one difference by chance, and the t test would then
	// call it certain. The sign test needs no variance.
	if in.constant {
		return min(tried*math.Exp2(float64(1-in.N)), 1)
	}
	return min(2*tried*student(in.degrees).Survival(math.Abs(in.Estimate)/in.standardError), 1)
}

// difference is a less b, and 0 if only rounding parts them. Sums that are weighted or ordered
// differently can be off in the same direction under every seed, which a test would take for an effect.
func difference(a, b float64) float64 {
	if math.Abs(a-b) < 1e-11*max(math.Abs(a), math.Abs(b))+1e-14 {
		return 0
	}
	return a - b
}

// overRuns is the t interval for the mean of one value for each run.
func overRuns(values []float64) Interval {
	mean, deviation := stat.MeanStdDev(values, nil)
	return newInterval(mean, deviation/math.Sqrt(float64(len(values))), UnitRun, len(values))
}

// An observation is one respondent's value. Those with one id are one person,
// whether in two arms or under two seeds.
type observation struct {
	id            int64
	value, weight float64
}

func weightedMean(sample []observation) (mean, weight float64) {
	for _, o := range sample {
		mean, weight = mean+o.weight*o.value, weight+o.weight
	}
	return mean / weight, weight
}

// overRespondents estimates a sum of samples' means, each times its
// coefficient. The variance sums each person's influence on the estimate, so it is the
// paired t test's when everyone is in both, and holds too when some are in only
// one, as with missing answers or the levels of a treatment.
func overRespondents(samples [][]observation, coefficients []float64) Interval {
	placeOf, places := placesOf(samples...)
	estimate, n, influence, own, counted := 0.0, math.MaxInt, make([]float64, places), make([]float64, places), make([]bool, places)
	for i, sample := range samples {
		if len(sample) == 0 {
			continue
		}
		mean, weight := weightedMean(sample)
		people := 0.0
		for _, o := range sample {
			at := placeOf(o.id)
			if own[at] += o.weight * (o.value - mean) / weight; !counted[at] {
				counted[at], people = true, people+1
			}
		}
		times, correction := coefficients[i], math.Sqrt(people/max(people-1, 1))
		for at, z := range own {
			influence[at] += times * z * correction
		}
		estimate, n = difference(estimate, -times*mean), min(n, int(people))
		clear(own)
		clear(counted)
	}
	variance := 0.0
	for _, z := range influence {
		variance += z * z
	}
	return newInterval(estimate, math.Sqrt(variance), UnitRespondent, n)
}

// placesOf gives the people of some samples places in a list, in order of id, so that sums over them have a fixed order. Some may be empty.
func placesOf(samples ...[]observation) (placeOf func(id int64) int, places int) {
	least, greatest, n := int64(math.MaxInt64), int64(math.MinInt64), 0
	for _, sample := range samples {
		for _, o := range sample {
			least, greatest, n = min(least, o.id), max(greatest, o.id), n+1
		}
	}
	if n > 0 && greatest-least < 16*int64(n) {
		return func(id int64) int { return int(id - least) }, int(greatest-least) + 1
	}
	ids := make([]int64, 0, n)
	for _, sample := range samples {
		for _, o := range sample {
			ids = append(ids, o.id)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return func(id int64) int { at, _ := slices.BinarySearch(ids, id); return at }, len(ids)
}

// effectiveSize is how many people of equal weight a sample is worth (Kish).
func effectiveSize(sample []observation) float64 {
	var total, squares float64
	placeOf, places := placesOf(sample)
	weights := make([]float64, places)
	for _, o := range sample {
		// The growth of this person's squared weight, so that the sum has a fixed order.
		own := &weights[placeOf(o.id)]
		total, squares = total+o.weight, squares+o.weight*(2**own+o.weight)
		*own += o.weight
	}
	return total * total / squares
}

// asShare gives a share Wilson's limits, which keep their coverage near 0 and 1.
// size is the sample's effective size, which is lowered if the variance says so.
func (in Interval) asShare(size float64) Interval {
	if in.Low == nil {
		return in
	}
	if spread := in.Estimate * (1 - in.Estimate); spread > 1e-12 {
		size = min(size, spread/(in.standardError*in.standardError))
	}
	return in.wilson(size)
}

// wilson gives a share the limits that it would have among so many people of equal weight.
func (in Interval) wilson(size float64) Interval {
	p := min(max(in.Estimate, 0), 1)
	z := distuv.UnitNormal.Quantile(1 - alpha/2)
	k := z * z / size
	centre, half := (p+k/2)/(1+k), math.Sqrt(k*p*(1-p)+k*k/4)/(1+k)
	in.Low, in.High = new(min(max(centre-half, 0), p)), new(max(min(centre+half, 1), p))
	return in
}

// ofShares adds to the variance of a sum of shares about what one more yes and one more no
// in each sample would (after Agresti and Caffo 2000), since a rare answer that
// nobody happened to give is not thereby certain. The estimate stays as it is.
func (in Interval) ofShares(samples [][]observation, coefficients []float64) Interval {
	unseen := 0.0
	for i, sample := range samples {
		unseen = math.Hypot(unseen, coefficients[i]/(effectiveSize(sample)+2))
	}
	return in.withUnseen(unseen)
}

// withUnseen adds a standard error.
func (in Interval) withUnseen(unseen float64) Interval {
	if in.Low == nil {
		return in
	}
	wider := newInterval(in.Estimate, math.Hypot(in.standardError, unseen), in.Unit, in.N)
	wider.constant = in.constant
	return wider
}

// among widens the limits, and raises the p-value, for an estimate that is the clearest of so many.
func (in Interval) among(tried int) Interval {
	if in.tried = tried; in.Low == nil {
		return in
	}
	return in.withLimits()
}

// signTestNeeds is the fewest equal differences whose p-value is below alpha.
const signTestNeeds = 6

// MostNeeded is where the count of units that would settle a question stops.
const MostNeeded = 1_000_000

// needed is how many units would have an 80% chance of detecting an effect as
// large as the estimate, or 0 if the estimate is 0 or no number would.
func (in Interval) needed() int {
	if in.Estimate == 0 || in.beyondUnits() {
		return 0
	}
	ofOne := (in.standardError*in.standardError - in.lasting) * float64(in.N)
	enough := func(n int) bool {
		t := student(float64(n - 1))
		return math.Abs(in.Estimate) >= (t.Quantile(1-alpha/2)+t.Quantile(0.8))*math.Sqrt(ofOne/float64(n)+in.lasting)
	}
	// Quantiles of t are slow, so the search starts from the number that the normal's give, which is a few too low.
	least, z := in.N+1, distuv.UnitNormal.Quantile(1-alpha/2)+distuv.UnitNormal.Quantile(0.8)
	if normal := ofOne / (in.Estimate*in.Estimate/(z*z) - in.lasting); normal > float64(least) {
		least = max(int(min(normal, MostNeeded)), least)
	}
	span := max(MostNeeded-least, 0)
	if span > 3 && enough(least+3) {
		span = 3
	}
	return least + sort.Search(span, func(more int) bool { return enough(least + more) })
}

// beyondUnits reports whether a surrogate's error alone would hide an effect as large as the estimate.
func (in Interval) beyondUnits() bool {
	return in.lasting > 0 && math.Abs(in.Estimate) <= (distuv.UnitNormal.Quantile(1-alpha/2)+distuv.UnitNormal.Quantile(0.8))*math.Sqrt(in.lasting)
}

// holm adjusts p-values so that the chance of any false finding among them is
// at most the level they are compared with.
func holm(ps []float64) []float64 {
	order := make([]int, len(ps))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(ps[a], ps[b]) })
	adjusted, floor := make([]float64, len(ps)), 0.0
	for rank, i := range order {
		floor = max(floor, min(ps[i]*float64(len(ps)-rank), 1))
		adjusted[i] = floor
	}
	return adjusted
}
