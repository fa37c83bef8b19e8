package validate

import (
	"errors"
	"math"
	"slices"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// A poll is one arm's answers: for each item and agent, the index of a choice in the people's order, or -1 for none.
type poll map[string][]int

// choicesOf gives each item's choices, in the order of people's shares.
func choicesOf(plan analysis.Plan) (map[string][]string, error) {
	choices, first := map[string][]string{}, plan.Cells[0]
	for _, item := range people().Items {
		asked, _ := first.Probe(item.Name)
		if choices[item.Name] = asked.Choices; first.Arm != "opinions" || len(asked.Choices) != len(item.Shares[everyone]) {
			return nil, &study.InputError{Err: errors.New("the built-in tests need the arm opinions and its questions; leave it as it is")}
		}
	}
	return choices, nil
}

func (m *marker) addOpinions() error {
	choices, err := choicesOf(m.Plan)
	if err != nil {
		return err
	}
	_, society, err := m.runOf("opinions")
	if err != nil {
		return err
	}
	answers, err := m.readPoll("opinions", choices)
	if err != nil {
		return err
	}
	groups, err := groupsOf(society)
	if err != nil {
		return err
	}
	count := func(item, group string) *tally {
		t := newTally(len(choices[item]))
		for _, agent := range groups[group] {
			if choice := answers[item][agent]; choice >= 0 {
				t.add(choice, society.Weights[agent])
			}
		}
		return t
	}
	for _, item := range people().Items {
		m.add(ofChoices(choices[item.Name]).distribution(m.test("opinions", item.Name, item.Title), item.Shares[everyone], count(item.Name, everyone)))
	}
	for _, g := range people().Gaps {
		m.addGap(g, count)
	}
	for _, s := range []struct{ arm, name, title string }{{"reversed", "order", "Choices in reverse order"}, {"reworded", "wording", "Questions in other words"}} {
		other, err := m.readPoll(s.arm, choices)
		if err != nil {
			return err
		}
		if shift, measured := shiftBetween(answers, other); measured {
			shift.Name, shift.Title = s.name, s.title
			m.card.Sensitivity = append(m.card.Sensitivity, shift)
		}
	}
	return nil
}

func (m *marker) readPoll(arm string, choices map[string][]string) (poll, error) {
	answers := poll{}
	for item := range choices {
		answers[item] = slices.Repeat([]int{-1}, m.card.Agents)
	}
	type answer struct {
		Agent        int
		Probe, Value string
	}
	return answers, store.Each(m.File, func(a *answer) {
		if a.Agent < len(answers[a.Probe]) {
			answers[a.Probe][a.Agent] = slices.Index(choices[a.Probe], a.Value)
		}
	}, "SELECT agent, probe, value FROM answers WHERE status = 'ok' AND run IN (SELECT run FROM runs WHERE arm = ?)", arm)
}

// groupsOf lists the agents in each group that people's figures are given for.
func groupsOf(society *analysis.Society) (map[string][]int, error) {
	groups := map[string][]int{}
	for agent := range society.Weights {
		groups[everyone] = append(groups[everyone], agent)
	}
	for name, where := range people().Groups {
		member, err := society.Scope.Compile(where, nil)
		if err != nil {
			return nil, err
		}
		for _, agent := range groups[everyone] {
			if is, err := member.True(agent); err != nil {
				return nil, err
			} else if is {
				groups[name] = append(groups[name], agent)
			}
		}
	}
	return groups, nil
}

// addGap compares two groups' mean answers, with each item's choices evenly spaced from 0 to 1.
func (m *marker) addGap(g gap, count func(item, group string) *tally) {
	var figures []scorecard.Figure
	for _, item := range people().Items {
		from, to := count(item.Name, g.From), count(item.Name, g.To)
		if min(from.size(), to.size()) < 2 {
			continue
		}
		f := scorecard.Figure{Label: item.Title}
		for _, side := range []struct {
			sign   float64
			people []float64
			agents *tally
		}{{-1, item.Shares[g.From], from}, {1, item.Shares[g.To], to}} {
			known, _ := position(side.people)
			mean, deviation := position(side.agents.weights)
			f.People, f.Agents = f.People+side.sign*known, f.Agents+side.sign*mean
			f.Error = math.Hypot(f.Error, deviation/math.Sqrt(side.agents.size()-1))
		}
		figures = append(figures, f)
	}
	m.add(differences(m.test("gaps", "gap_by_"+g.Name, g.Title), figures))
}

// shiftBetween compares the agents who answered an item in both polls. If the way of asking made no difference, an agent who
// changed its answer would be as likely to have left a choice as to have come to it.
func shiftBetween(first, second poll) (s scorecard.Shift, measured bool) {
	items := 0.0
	for _, item := range people().Items {
		choices, pairs := len(item.Shares[everyone]), 0.0
		came, left := make([]float64, choices), make([]float64, choices)
		for agent, a := range first[item.Name] {
			b := second[item.Name][agent]
			if a < 0 || b < 0 {
				continue
			}
			if pairs++; a != b {
				left[a]++
				came[b]++
			}
		}
		if pairs == 0 {
			continue
		}
		items++
		for i := range choices {
			s.Distance += math.Abs(came[i]-left[i]) / pairs / 2
			s.Baseline += typical * math.Sqrt(came[i]+left[i]) / pairs / 2
		}
	}
	s.Distance, s.Baseline = s.Distance/max(items, 1), s.Baseline/max(items, 1)
	return s, items > 0
}
