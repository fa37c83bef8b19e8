package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/internal/study"
)

// A Fit corrects the level and the spread of one cell's answers by a pilot on people, and says whether that beats the pilot alone.
type Fit struct {
	Arm     string          `json:"arm"`
	Factors json.RawMessage `json:"factors"`
	Rows    []Fitted        `json:"rows"`
	// PilotError and FittedError are the mean scores on people who were left out, as shares of the scale. Lower is better.
	PilotError  float64 `json:"pilot_error"`
	FittedError float64 `json:"fitted_error"`
	// Gain is the first less the second, with an interval over people.
	Gain    Interval `json:"gain"`
	Verdict string   `json:"verdict"`
	Summary string   `json:"summary"`
}

// Fitted is the mean of one numeric probe, or the share of one choice.
type Fitted struct {
	Metric string   `json:"metric"`
	Share  bool     `json:"share"`
	Agents Moments  `json:"agents"`
	Pilot  *Moments `json:"pilot"` // nil if people were not asked
	// Carried is the agents', corrected only by their errors on the other probes. Fitted blends that with Pilot.
	Carried Moments `json:"carried"`
	Fitted  Moments `json:"fitted"`
}

// The verdicts on a fit.
const (
	BeatsPilot   = "better than the pilot alone"
	LosesToPilot = "worse than the pilot alone"
	TiesPilot    = "not clearly better than the pilot alone"
)

const (
	// FewestToFit is how many people a fit needs.
	FewestToFit   = 10
	fewestToCarry = 3      // probes of one kind that people answered, before a probe that they did not is corrected
	mostFitted    = 20_000 // people that one row of counts is taken for; larger counts are all scaled down
)

// A scaled question knows how to put its moments back on its probe's scale.
type scaled struct {
	question
	metric string
	span   [2]float64
}

func (s scaled) restore(m Moments) Moments {
	width := s.span[1] - s.span[0]
	return Moments{s.span[0] + m.Mean*width, m.SD * width}
}

func (res *Results) addFits(r *Reader) error {
	res.Fits = []Fit{}
	if len(r.Plan.Humans) == 0 {
		return nil
	}
	byCell := make([][]scaled, len(r.Plan.Cells))
	pilots, probes := make([][]reply, len(r.Plan.Humans)), make([]Probe, len(r.Plan.Humans))
	for i, h := range r.Plan.Humans {
		var err error
		if probes[i], pilots[i], err = loadHumans(h, r.Plan, &r.humans, res.warn); err != nil {
			return err
		}
		makePoolable(pilots[i], slices.IndexFunc(r.Plan.Humans, func(other study.Humans) bool { return other.File == h.File }))
	}
	for _, p := range r.Plan.Cells[0].Probes {
		if len(r.Plan.Humans) >= fewestToCarry && !p.Multiple && !p.Ranked && !p.Conjoint && !p.freeText() {
			probes = append(probes, p)
		}
	}
	for at, p := range probes {
		simulated, err := lastReplies(r, study.Humans{}, p)
		if err != nil {
			return err
		}
		for i, c := range r.Plan.Cells {
			covers := func(entry int) bool { return cmp.Or(r.Plan.Humans[entry].Arm, c.Arm) == c.Arm }
			own, _ := c.Probe(p.Name)
			if len(simulated[i]) == 0 || !own.sameScale(p) || at < len(pilots) && !covers(at) ||
				slices.ContainsFunc(byCell[i], func(s scaled) bool { return s.probe == p.Name }) {
				continue
			}
			var human []reply
			for entry, pilot := range pilots {
				if probes[entry].Name == p.Name && probes[entry].sameScale(p) && covers(entry) && !repeatsEarlier(r.Plan.Humans, entry, covers) {
					human = append(human, pilot...)
				}
			}
			byCell[i] = append(byCell[i], questionsOf(p, simulated[i], human)...)
		}
	}
	for i, questions := range byCell {
		if fit, ok := fitOf(questions); ok {
			fit.Arm, fit.Factors = r.Plan.Cells[i].Arm, json.RawMessage(r.Plan.Cells[i].Factors)
			res.Fits = append(res.Fits, fit)
		}
	}
	return nil
}

// makePoolable numbers a file's rows apart from those of other files, and gives its people a mean weight of 1.
func makePoolable(replies []reply, file int) {
	var people, weight float64
	for _, given := range replies {
		people, weight = people+float64(given.count), weight+given.weight
	}
	for i := range replies {
		replies[i].row += file << 32
		replies[i].weight *= people / weight
	}
}

// repeatsEarlier reports whether an entry compares the same file with the same probe as an earlier one does, so that its people are counted already.
func repeatsEarlier(entries []study.Humans, entry int, covers func(int) bool) bool {
	for i, h := range entries[:entry] {
		if h.File == entries[entry].File && h.Probe == entries[entry].Probe && covers(i) {
			return true
		}
	}
	return false
}

// questionsOf puts a probe's answers on the scale from 0 to 1. A person is known by their row.
func questionsOf(p Probe, simulated, human []reply) (all []scaled) {
	largest := 1
	for _, given := range human {
		largest = max(largest, given.count)
	}
	add := func(metric string, span [2]float64, score func(float64) float64) {
		q, agents := question{probe: p.Name, share: !p.Numeric}, observe(simulated, score)
		q.agents.Mean, _ = weightedMean(agents)
		q.agents.SD = math.Sqrt(spreadOf(agents))
		for _, given := range human {
			people := int(math.Ceil(float64(given.count) * min(mostFitted/float64(largest), 1)))
			for i := range people {
				q.people = append(q.people, observation{int64(given.row)<<16 + int64(i), score(given.value), given.weight / float64(people)})
			}
		}
		all = append(all, scaled{q, p.Name + "." + metric, span})
	}
	if span := p.span(); span[0] < span[1] {
		add("mean", span, func(value float64) float64 { return (value - span[0]) / (span[1] - span[0]) })
	}
	for i := 0; i < len(p.Choices) && !p.Numeric; i++ {
		add(p.Choices[i], [2]float64{0, 1}, func(value float64) float64 { return indicator(int(value) == i) })
	}
	return all
}

// fitOf returns false if too few people answered.
func fitOf(all []scaled) (fit Fit, ok bool) {
	questions, piloted := make([]question, len(all)), map[bool]map[string]bool{}
	for i, s := range all {
		if questions[i] = s.question; len(s.people) > 1 {
			inner(piloted, s.share)[s.probe] = true
		}
	}
	alone, fitted := crossValidate(questions)
	if len(alone) == 0 {
		return fit, false
	}
	if fit.Gain = overRespondents([][]observation{alone, fitted}, []float64{1, -1}); fit.Gain.N < FewestToFit {
		return fit, false
	}
	for i, f := range fitQuestions(questions) {
		s := all[i]
		row := Fitted{Metric: s.metric, Share: s.share, Agents: s.restore(s.agents), Carried: s.restore(f.carried), Fitted: s.restore(f.fitted)}
		if f.pilot != nil {
			row.Pilot = new(s.restore(*f.pilot))
		}
		if f.pilot != nil || len(piloted[s.share]) >= fewestToCarry {
			fit.Rows = append(fit.Rows, row)
		}
	}
	fit.PilotError, _ = weightedMean(alone)
	fit.FittedError, _ = weightedMean(fitted)
	switch fit.Verdict = TiesPilot; {
	case *fit.Gain.Low > 0:
		fit.Verdict = BeatsPilot
	case *fit.Gain.High < 0:
		fit.Verdict = LosesToPilot
	}
	fit.Summary = fmt.Sprintf("Fitted to %s people, the agents' answers are %s: their error on those who were left out is %.4f, against %.4f.",
		Figure(float64(fit.Gain.N)), fit.Verdict, fit.FittedError, fit.PilotError)
	return fit, true
}
