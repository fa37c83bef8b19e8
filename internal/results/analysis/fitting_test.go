package analysis

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/test/shareddata"
)

// twinQuestions reads the Twin-2K outcomes. The files give no scales, so each runs from its least answer to its greatest.
func twinQuestions(t *testing.T) (questions []question) {
	read := func(name string) *tables.Table {
		data, err := os.ReadFile(shareddata.Path(t, "teachers/twin2k_mega_"+name+".csv"))
		table, readErr := tables.Read(name+".csv", data)
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		return table
	}
	twins, people := read("llm"), read("human")
	for c := 1; c < len(people.Header); c++ {
		var simulated, human []reply
		var values []float64
		for row := range people.Rows {
			twin, okTwin := twins.Parse(twins.Rows[row][c])
			if own, ok := people.Parse(people.Rows[row][c]); ok && okTwin {
				simulated, human = append(simulated, reply{value: twin, weight: 1}), append(human, reply{value: own, weight: 1, count: 1, row: row})
				values = append(values, twin, own)
			}
		}
		p := Probe{Name: people.Header[c], Numeric: true, Bounds: []float64{slices.Min(values), slices.Max(values)}}
		questions = append(questions, questionsOf(p, simulated, human)[0].question)
	}
	return questions
}

func middleOf(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func TestACorrectionLearnedOnHalfOfTwin2KRestoresTheSpreadOfTheOtherHalf(t *testing.T) {
	all, random := twinQuestions(t), rand.New(rand.NewPCG(1, 2))
	var before, after, near, nearBefore, levels, levelsBefore []float64
	for range 20 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		questions := slices.Clone(all)
		for i := len(all) / 2; i < len(all); i++ {
			questions[i].people = nil
		}
		var raw, fitted []float64
		for i, f := range fitQuestions(questions) {
			if truth := surveyOf(all[i].people).estimate; f.pilot == nil {
				raw, fitted = append(raw, all[i].agents.SD/truth.SD), append(fitted, f.fitted.SD/truth.SD)
				nearBefore, near = append(nearBefore, math.Abs(all[i].agents.SD/truth.SD-1)), append(near, math.Abs(f.fitted.SD/truth.SD-1))
				levelsBefore, levels = append(levelsBefore, math.Abs(all[i].agents.Mean-truth.Mean)), append(levels, math.Abs(f.fitted.Mean-truth.Mean))
			}
		}
		before, after = append(before, middleOf(raw)), append(after, middleOf(fitted))
	}
	t.Logf("median ratio of spreads: %.3f to %.3f (%.3f to %.3f over splits); its median distance from 1: %.3f to %.3f; mean error of levels: %.3f to %.3f",
		middleOf(before), middleOf(after), slices.Min(after), slices.Max(after), middleOf(nearBefore), middleOf(near), stat.Mean(levelsBefore, nil), stat.Mean(levels, nil))
	if slices.Max(before) > 0.75 || slices.Min(after) < 0.9 || slices.Max(after) > 1.1 || stat.Mean(levels, nil) > stat.Mean(levelsBefore, nil) {
		t.Error("want every split's ratio between 0.9 and 1.1, and levels that are no worse")
	}
}

func TestOnTwin2KAFitIsNearerEveryoneThanASmallPilotIs(t *testing.T) {
	all := twinQuestions(t)
	for people, most := range map[int]float64{10: 0.9, 30: 1, 150: 1.02} {
		random, alone, fitted := rand.New(rand.NewPCG(3, uint64(people))), 0.0, 0.0
		for range 10 {
			questions := slices.Clone(all)
			for i, q := range all {
				questions[i].people = nil
				for _, at := range random.Perm(len(q.people))[:min(people, len(q.people))] {
					questions[i].people = append(questions[i].people, q.people[at])
				}
			}
			for i, f := range fitQuestions(questions) {
				truth := surveyOf(all[i].people).estimate
				alone, fitted = alone+math.Abs(f.pilot.Mean-truth.Mean), fitted+math.Abs(f.fitted.Mean-truth.Mean)
			}
		}
		if t.Logf("with %d people, the fit's levels err %.3f times as much as the pilot's", people, fitted/alone); fitted > most*alone {
			t.Errorf("want at most %g", most)
		}
	}
}

func TestAgentsWhoAreFarOffLeaveTheSharesToThePilot(t *testing.T) {
	p := Probe{Name: "vote", Choices: []string{"yes", "no", "unsure"}}
	agents := []reply{{value: 2, weight: 1}}
	fit, ok := fitOf(questionsOf(p, agents, []reply{{value: 0, weight: 60, count: 60}, {value: 1, weight: 40, count: 40, row: 1}}))
	if !ok || fit.Verdict == BeatsPilot || fit.Gain.N != 100 {
		t.Fatalf("%+v", fit)
	}
	yes, no, unsure := fit.Rows[0].Fitted.Mean, fit.Rows[1].Fitted.Mean, fit.Rows[2].Fitted.Mean
	if math.Abs(yes-0.6) > 0.02 || math.Abs(yes+no+unsure-1) > 1e-9 {
		t.Errorf("the shares are %g, %g and %g", yes, no, unsure)
	}
	if _, ok := fitOf(questionsOf(p, agents, []reply{{value: 0, weight: 9, count: 9}})); ok {
		t.Error("nine people gave a fit")
	}
}
