package analysis

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// FittedValues are equally likely sets of a calibrated study's values. A seed takes the one at its remainder.
type FittedValues [][]float64

// explain is the share of the variance between seeds' values that their fitted values account for: the R² of a regression on those,
// their squares and their products. R² errs upward, to 1 where the seeds are too few to show anything.
func (all FittedValues) explain(seeds []uint64, values []float64) (share float64) {
	keys := len(all[0])
	if len(seeds) <= 1+keys*(keys+3)/2 {
		return 1
	}
	var terms [][]float64
	for p := range keys {
		term := make([]float64, len(seeds))
		for i, seed := range seeds {
			term[i] = all[seed%uint64(len(all))][p]
		}
		terms = append(terms, centred(term))
	}
	for p := range keys {
		for q := range p + 1 {
			terms = append(terms, centred(floats.MulTo(make([]float64, len(seeds)), terms[p], terms[q])))
		}
	}
	values = centred(values)
	total := floats.Dot(values, values)
	var basis [][]float64 // orthonormal, by Gram and Schmidt
	for _, term := range terms {
		length := floats.Norm(term, 2)
		for _, earlier := range basis {
			floats.AddScaled(term, -floats.Dot(term, earlier), earlier)
		}
		if left := floats.Norm(term, 2); left > 1e-9*length && total > 0 {
			floats.Scale(1/left, term)
			along := floats.Dot(term, values)
			basis, share = append(basis, term), share+along*along/total
		}
	}
	return min(share, 1)
}

func centred(values []float64) []float64 {
	values = slices.Clone(values)
	floats.AddConst(-stat.Mean(values, nil), values)
	return values
}
