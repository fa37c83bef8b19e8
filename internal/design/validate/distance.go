package validate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/scorecard"
)

// typical is the mean size of a normal error, in standard errors.
var typical = math.Sqrt(2 / math.Pi)

// A tally is the weight of the answers at each choice, or at each of some evenly spaced amounts.
type tally struct {
	weights []float64
	squares float64
}

func newTally(points int) *tally { return &tally{weights: make([]float64, points)} }

func (t *tally) add(point int, weight float64) {
	t.weights[point] += weight
	t.squares += weight * weight
}

// size is how many answers of equal weight the tally is worth.
func (t *tally) size() float64 {
	if t.squares == 0 {
		return 0
	}
	return math.Pow(floats.Sum(t.weights), 2) / t.squares
}

func sharesOf(weights []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(weights)), 1/floats.Sum(weights), weights)
}

// position gives the mean and standard deviation of some shares, on a scale from 0 at the first to 1 at the last.
func position(shares []float64) (mean, deviation float64) {
	mean, variance := stat.PopMeanVariance(floats.Span(make([]float64, len(shares)), 0, 1), shares)
	return mean, math.Sqrt(max(variance, 0))
}

// A scale says how distributions over some points are compared, as [analysis.Comparison] does. A distance is the sum of the differences
// between their terms, times a width.
type scale struct {
	terms  func(shares []float64) []float64
	width  float64
	spread func(shares []float64) float64
	bands  []band
}

// A band is the points from one up to another, which a figure shows as one share.
type band struct {
	label    string
	from, to int
}

// ofChoices has total variation and Gini-Simpson diversity.
func ofChoices(choices []string) scale {
	s := scale{terms: slices.Clone[[]float64], width: 0.5, spread: func(shares []float64) float64 { return 1 - floats.Dot(shares, shares) }}
	for i, choice := range choices {
		s.bands = append(s.bands, band{choice, i, i + 1})
	}
	return s
}

// ofAmounts has the earth mover's distance and the standard deviation.
func ofAmounts(points int, least, most float64) scale {
	s := scale{
		terms:  func(shares []float64) []float64 { return floats.CumSum(make([]float64, points), shares) },
		width:  1 / float64(points-1),
		spread: func(shares []float64) float64 { _, deviation := position(shares); return deviation },
	}
	const fewPoints = 11
	last := points - 1
	cuts := []int{0, 1, last / 4, last / 2, last/2 + 1, last, points} // people favour the ends and the middle
	if points <= fewPoints {
		cuts = cuts[:0]
		for i := range points + 1 {
			cuts = append(cuts, i)
		}
	}
	amount := func(point int) string { return analysis.Figure(least + (most-least)*float64(point)*s.width) }
	for i, from := range cuts[:len(cuts)-1] {
		b := band{amount(from), from, cuts[i+1]}
		if b.to > from+1 {
			b.label = fmt.Sprint(b.label, " to ", amount(b.to-1))
		}
		s.bands = append(s.bands, b)
	}
	return s
}

// distribution completes a test with how far agents' answers are from people's, which may be counts or shares.
func (s scale) distribution(t scorecard.Test, people []float64, agents *tally) scorecard.Test {
	people = sharesOf(people)
	distance := func(weights []float64) float64 {
		return s.width * floats.Distance(s.terms(sharesOf(weights)), s.terms(people), 1)
	}
	t.Baseline, t.Constant, t.Figures = distance(slices.Repeat([]float64{1}, len(people))), 1, []scorecard.Figure{}
	for point := range people {
		same := newTally(len(people))
		same.add(point, 1)
		t.Constant = min(t.Constant, distance(same.weights))
	}
	n := agents.size()
	if n == 0 {
		return t
	}
	errorOf := func(share float64) float64 { return math.Sqrt(max(share*(1-share), 0) / n) }
	shares := sharesOf(agents.weights)
	t.Distance = new(distance(shares))
	for _, term := range s.terms(people) {
		t.Chance += s.width * typical * errorOf(term)
	}
	if spread := s.spread(people); spread > 1e-9 {
		t.Spread = new(s.spread(shares) / spread)
	}
	for _, b := range s.bands {
		share := floats.Sum(shares[b.from:b.to])
		doubt := errorOf((share*n + 2) / (n + 4)) // as Agresti and Coull do, so that a share of 0 or 1 does not look certain
		t.Figures = append(t.Figures, scorecard.Figure{Label: b.label, People: floats.Sum(people[b.from:b.to]), Agents: share, Error: doubt})
	}
	return t
}

// estimates completes a test with the mean distance between its figures and people's. Random answers would make each of them random.
func estimates(t scorecard.Test, random float64, figures []scorecard.Figure) scorecard.Test {
	t.Figures = append([]scorecard.Figure{}, figures...)
	if len(figures) == 0 {
		return t
	}
	n, distance := float64(len(figures)), 0.0
	for _, f := range figures {
		distance += math.Abs(f.Agents-f.People) / n
		t.Baseline += math.Abs(random-f.People) / n
		t.Chance += typical * f.Error / n
	}
	t.Distance = &distance
	return t
}

// differences is estimates for gaps and effects, of which neither random answers nor constant ones have any.
func differences(t scorecard.Test, figures []scorecard.Figure) scorecard.Test {
	if t = estimates(t, 0, figures); t.Distance == nil {
		return t
	}
	var signs int
	var products, squares float64
	for _, f := range figures {
		if f.Agents*f.People > 0 {
			signs++
		}
		products, squares = products+f.Agents*f.People, squares+f.People*f.People
	}
	if t.Constant, t.Signs = t.Baseline, &signs; squares > 0 {
		t.Size = new(products / squares)
	}
	return t
}

// score says how much of the way some tests have come from random answers to people's, out of 100. Their distances are added first,
// so a test that random answers nearly pass cannot swing it. It is nil if chance alone would cover most of that way.
func score(tests []scorecard.Test) *float64 {
	var distance, baseline, chance float64
	for _, t := range tests {
		if t.Distance != nil {
			distance, baseline, chance = distance+*t.Distance, baseline+t.Baseline, chance+t.Chance
		}
	}
	if chance >= baseline*2/3 {
		return nil
	}
	return new(100 * min(max((baseline-distance)/(baseline-chance), 0), 1))
}
