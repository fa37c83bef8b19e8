package calibrate

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/throng/throng/sim"
)

const (
	firstRound, laterRound = 200, 100 // trials
	kept                   = 100      // the closest of them
	drawsKept              = 200      // for runs to take
)

// A sampler proposes points round by round, and remembers how likely each round was to propose any point.
type sampler struct {
	dimensions int
	seed       uint64
	rounds     []proposal // after the first, which is even over the ranges
}

// A proposal is a normal distribution around each point of a posterior.
type proposal struct {
	around *posterior
	kernel *distmv.Normal
	drawn  int // with those that fell outside the ranges
}

// A posterior is points, with weights that sum to 1.
type posterior struct {
	points  []point
	weights []float64
}

func newSampler(dimensions int, seed uint64) *sampler {
	return &sampler{dimensions: dimensions, seed: seed}
}

func (s *sampler) draws(purpose string) *sim.Rand {
	return new(sim.NewDraws(s.seed, "calibrate", purpose).For(0, uint32(len(s.rounds))))
}

// propose returns the next round's points, around the best so far. With none, they are a Latin hypercube.
func (s *sampler) propose(best *posterior) (points []point) {
	if best == nil {
		r := rand.New(s.draws("first"))
		points = make([]point, firstRound)
		for range s.dimensions {
			for i, slot := range r.Perm(firstRound) {
				points[i] = append(points[i], (float64(slot)+r.Float64())/firstRound)
			}
		}
		return points
	}
	r, spread := s.draws("later"), best.covariance()
	for d := range s.dimensions { // so that the matrix is positive definite
		spread.SetSym(d, d, spread.At(d, d)*1.01+1e-12)
	}
	p := proposal{around: best}
	p.kernel, _ = distmv.NewNormal(make([]float64, s.dimensions), spread, r)
	for ; len(points) < laterRound; p.drawn++ {
		at := p.kernel.Rand(nil)
		if floats.Add(at, best.points[r.Pick(best.weights)]); floats.Min(at) >= 0 && floats.Max(at) <= 1 {
			points = append(points, at)
		}
	}
	s.rounds = append(s.rounds, p)
	return points
}

// closest weighs the closest trials by the inverse of how densely all rounds together sampled there, which leaves the even prior.
func (s *sampler) closest(trials []trial, distances []float64) (*posterior, error) {
	sorted := slices.Sorted(slices.Values(distances))
	furthest := min(sorted[kept-1], math.MaxFloat64)
	p, gap := &posterior{}, make([]float64, s.dimensions)
	for i, t := range trials {
		if distances[i] > furthest || len(p.points) >= mostTied && distances[i] == furthest {
			continue
		}
		density := float64(firstRound)
		for _, round := range s.rounds {
			for j, centre := range round.around.points {
				density += float64(round.drawn) * round.around.weights[j] * round.kernel.Prob(floats.SubTo(gap, t.at, centre))
			}
		}
		p.points, p.weights = append(p.points, t.at), append(p.weights, 1/density)
	}
	if len(p.points) < kept/5 {
		return nil, errors.New("in nearly every trial, a target's metric had no value yet at an observed step; observe later steps, or narrow the ranges")
	}
	floats.Scale(1/floats.Sum(p.weights), p.weights)
	return p, nil
}

// mostTied bounds a posterior in which many trials fit exactly alike.
const mostTied = 3 * kept

func (p *posterior) covariance() *mat.SymDense {
	counts := slices.Clone(p.weights) // gonum takes weights for frequencies
	floats.Scale(float64(len(counts)), counts)
	spread := mat.NewSymDense(len(p.points[0]), nil)
	stat.CovarianceMatrix(spread, mat.NewDense(len(p.points), len(p.points[0]), slices.Concat(p.points...)), counts)
	return spread
}

// quantile is the place in one parameter's range below which a share of the weight lies.
func (p *posterior) quantile(dimension int, share float64) float64 {
	places, weights := make([]float64, len(p.points)), slices.Clone(p.weights)
	for i, at := range p.points {
		places[i] = at[dimension]
	}
	stat.SortWeighted(places, weights)
	return stat.Quantile(share, stat.Empirical, places, weights)
}

// resample returns equally likely points, in a random order. Each comes about as often as its weight says (systematic resampling).
func (p *posterior) resample(r *sim.Rand) (points []point) {
	due := r.Float64()
	for i, at := range p.points {
		for due += p.weights[i] * drawsKept; due >= 1; due-- {
			points = append(points, at)
		}
	}
	rand.New(r).Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	return points
}
