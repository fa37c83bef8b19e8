package analysis

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// This file fits agents' answers to a pilot on people. All answers are on a scale from 0 to 1, so that
// what is learned of the agents' errors on some questions can be carried to others.

// Moments are the level and the spread of some answers.
type Moments struct {
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
}

// A question is one numeric probe, or one choice of a probe as a 0 or a 1.
type question struct {
	probe  string
	share  bool
	agents Moments
	people []observation // none if the pilot did not ask it
}

// A survey is what some people said to a question, with the variance of each moment's estimate.
type survey struct{ estimate, variance Moments }

// surveyOf needs two people. Its variances are as if there were two more, so that a few who agree are not certain.
func surveyOf(people []observation) survey {
	mean, _ := weightedMean(people)
	n, spread := effectiveSize(people), spreadOf(people)
	cautious := (n*spread + 0.25) / (n + 2)
	return survey{Moments{mean, math.Sqrt(spread * n / max(n-1, 1))}, Moments{cautious / n, cautious / (2 * n)}}
}

// A mismatch is the level, or the spread, of the answers to one question that people were asked.
type mismatch struct {
	probe                    string
	agents, people, variance float64
}

// What is assumed of agents' errors until questions show otherwise.
const (
	usualError = 0.1  // of the scale, after the correction
	stiffness  = 0.02 // the sum of squares that holds the line's slope at 0
)

// carry predicts people's moment from the agents', by a line through the agents' errors on all probes but one.
// The line is drawn toward no correction, so that a question or two cannot tilt it far.
func carry(points []mismatch, without string, agents float64) float64 {
	var x, errors []float64
	for _, p := range points {
		if p.probe != without {
			x, errors = append(x, p.agents), append(errors, p.people-p.agents)
		}
	}
	n := float64(len(x))
	if n < 2 {
		return agents
	}
	slope := stat.Covariance(x, errors, nil) / (stat.Variance(x, nil) + stiffness/(n-1))
	return agents + stat.Mean(errors, nil)*n/(n+1) + slope*(agents-stat.Mean(x, nil))
}

// A bias is what a pilot shows of the agents' errors in one moment of one kind of question.
type bias struct {
	points []mismatch
	doubt  float64 // the variance of the error that is left on a question that the line has not seen
}

func biasOf(points []mismatch) bias {
	squares := usualError * usualError
	for _, p := range points {
		off := p.people - carry(points, p.probe, p.agents)
		squares += off*off - p.variance
	}
	return bias{points, max(squares, usualError*usualError) / float64(len(points)+1)}
}

// blend weighs a carried moment and the pilot's own by their precision (empirical Bayes).
// A question on which the two differ by more than is usual is left more to the pilot.
func (b bias) blend(carried, pilot, variance float64) float64 {
	doubt := max(b.doubt, (pilot-carried)*(pilot-carried)/2-variance)
	return pilot + (carried-pilot)*variance/(variance+doubt)
}

// A fitting is a question's moments: by the pilot alone, from the agents and the other questions alone, and from all of them.
type fitting struct {
	pilot           *Moments // nil without two people
	carried, fitted Moments
}

// fitQuestions fits each question. Shares learn only from shares, and numbers from numbers.
func fitQuestions(questions []question) []fitting {
	surveys, points := make([]*survey, len(questions)), map[bool][2][]mismatch{}
	for i, q := range questions {
		if len(q.people) > 1 {
			s, own := surveyOf(q.people), points[q.share]
			surveys[i], points[q.share] = &s, [2][]mismatch{
				append(own[0], mismatch{q.probe, q.agents.Mean, s.estimate.Mean, s.variance.Mean}),
				append(own[1], mismatch{q.probe, q.agents.SD, s.estimate.SD, s.variance.SD}),
			}
		}
	}
	fits := make([]fitting, len(questions))
	for _, share := range []bool{false, true} {
		level, spread := biasOf(points[share][0]), biasOf(points[share][1])
		for i, q := range questions {
			if q.share != share {
				continue
			}
			f := &fits[i]
			f.carried = Moments{carry(level.points, q.probe, q.agents.Mean), carry(spread.points, q.probe, q.agents.SD)}.possible()
			if f.fitted = f.carried; surveys[i] != nil {
				s := surveys[i]
				f.pilot = &s.estimate
				f.fitted = Moments{level.blend(f.carried.Mean, f.pilot.Mean, s.variance.Mean), spread.blend(f.carried.SD, f.pilot.SD, s.variance.SD)}.possible()
			}
		}
	}
	sumToOne(questions, fits, func(f *fitting) *Moments { return &f.carried })
	sumToOne(questions, fits, func(f *fitting) *Moments { return &f.fitted })
	return fits
}

// possible moves moments to the nearest that answers from 0 to 1 can have.
func (m Moments) possible() Moments {
	mean := min(max(m.Mean, 0), 1)
	return Moments{mean, min(max(m.SD, 0), math.Sqrt(mean*(1-mean)))}
}

// sumToOne scales the shares of each probe's choices, and gives them the spread that a share has.
func sumToOne(questions []question, fits []fitting, part func(*fitting) *Moments) {
	totals := map[string]float64{}
	for i, q := range questions {
		totals[q.probe] += part(&fits[i]).Mean
	}
	for i, q := range questions {
		if m := part(&fits[i]); q.share && totals[q.probe] > 0 {
			*m = Moments{m.Mean / totals[q.probe], 1}.possible()
		}
	}
}

// miss scores moments against one person's answer: by Brier's score for a choice, and by the continuous ranked
// probability score of a normal distribution for a number. Both are least, on average, for the true moments.
func (q question) miss(m Moments, answer float64) float64 {
	off := answer - m.Mean
	switch {
	case q.share:
		return off * off / 2 // each wrong choice errs on two shares
	case m.SD == 0:
		return math.Abs(off)
	}
	z := off / m.SD
	return m.SD * (z*(2*distuv.UnitNormal.CDF(z)-1) + 2*distuv.UnitNormal.Prob(z) - 1/math.SqrtPi)
}

// folds is how many parts the pilot's people are dealt into.
const folds = 10

// crossValidate scores the pilot alone and the fit on each person's answers, with that person's part left out of both.
// The two lists are paired, and have one observation for each answer to a probe.
func crossValidate(questions []question) (alone, fitted []observation) {
	var people []int64
	for _, q := range questions {
		for _, o := range q.people {
			people = append(people, o.id)
		}
	}
	foldOf := deal(slices.Compact(slices.Sorted(slices.Values(people))))
	for fold := range folds {
		rest := slices.Clone(questions)
		for i, q := range rest {
			rest[i].people = slices.DeleteFunc(slices.Clone(q.people), func(o observation) bool { return foldOf[o.id] == fold })
		}
		type answered struct {
			probe  string
			person int64
		}
		places := map[answered]int{}
		for i, f := range fitQuestions(rest) {
			q := questions[i]
			for _, o := range q.people {
				if foldOf[o.id] != fold || f.pilot == nil {
					continue
				}
				at, seen := places[answered{q.probe, o.id}]
				if !seen {
					at, places[answered{q.probe, o.id}] = len(alone), len(alone)
					alone, fitted = append(alone, observation{o.id, 0, o.weight}), append(fitted, observation{o.id, 0, o.weight})
				}
				alone[at].value += q.miss(*f.pilot, o.value)
				fitted[at].value += q.miss(f.fitted, o.value)
			}
		}
	}
	return alone, fitted
}

// deal puts people into folds in a shuffled order, since a file may be sorted by their answers.
func deal(people []int64) map[int64]int {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(people), func(i, j int) { people[i], people[j] = people[j], people[i] })
	foldOf := map[int64]int{}
	for i, id := range people {
		foldOf[id] = i % folds
	}
	return foldOf
}
