package validate

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/results/store"
)

// A marker reads a model's finished results file, and fills in its card.
type marker struct {
	*analysis.Reader
	results *analysis.Results
	card    scorecard.Card
}

// Score gives the card of a finished results file of the built-in study.
func Score(file *store.File) (scorecard.Card, error) {
	return mark(file, func(m *marker) error {
		for _, p := range [][2]string{
			{"opinions", "Opinions"}, {"gaps", "Gaps between groups"}, {"games", "Games"}, {"conjoint", "Conjoint"}, {"effects", "Classic effects"},
		} {
			m.card.Parts = append(m.card.Parts, scorecard.Part{Name: p[0], Title: p[1], Source: people().Sources[p[0]]})
		}
		err := errors.Join(m.addOpinions(), m.addAmounts(), m.addMeans())
		m.addExperiments()
		return err
	})
}

func mark(file *store.File, addTests func(*marker) error) (scorecard.Card, error) {
	reader, err := analysis.NewReader(file)
	if err != nil {
		return scorecard.Card{}, err
	}
	results, err := analysis.Analyse(file)
	if err != nil {
		return scorecard.Card{}, err
	}
	first := reader.Plan.Cells[0]
	m := &marker{reader, results, scorecard.Card{
		Model: first.Mind, Agents: first.Agents, Temperature: first.Temperature, File: filepath.Base(file.Path), Sensitivity: []scorecard.Shift{},
	}}
	for _, h := range results.Health {
		m.card.Decisions, m.card.Missing = m.card.Decisions+h.Decisions, m.card.Missing+h.Missing.Total()
	}
	if err := addTests(m); err != nil {
		return m.card, err
	}
	var scores []float64
	for i := range m.card.Parts {
		p := &m.card.Parts[i]
		if p.Score = score(slices.DeleteFunc(slices.Clone(m.card.Tests), func(t scorecard.Test) bool { return t.Part != p.Name })); p.Score != nil {
			scores = append(scores, *p.Score)
		}
	}
	if scores != nil {
		m.card.Score = new(stat.Mean(scores, nil))
	}
	return m.card, nil
}

func (m *marker) test(part, name, title string) scorecard.Test {
	return scorecard.Test{Name: name, Model: m.card.Model, Part: part, Title: title}
}

func (m *marker) add(t scorecard.Test) { m.card.Tests = append(m.card.Tests, t) }

// runOf returns an arm's run and its agents. Those are nil if the user has removed the arm.
func (m *marker) runOf(arm string) (analysis.Run, *analysis.Society, error) {
	for _, run := range m.Finished() {
		if run.Arm == arm {
			society, err := m.Society(run)
			return run, society, err
		}
	}
	return analysis.Run{}, nil, nil
}

func (m *marker) addAmounts() error {
	for _, known := range people().Amounts {
		run, society, err := m.runOf(known.Arm)
		if err != nil {
			return err
		}
		points := len(known.Counts)
		agents := newTally(points)
		err = store.Each(m.File, func(e *struct{ Agent, Amount int }) { agents.add(e.Amount, society.Weights[e.Agent]) },
			"SELECT agent, CAST(value AS INTEGER) AS amount FROM events WHERE run = ? AND action = ? AND ok AND value < ?", run.ID, known.Action, points)
		if err != nil {
			return err
		}
		m.add(ofAmounts(points, 0, float64(points-1)).distribution(m.test("games", known.Name, known.Title), known.Counts, agents))
	}
	return nil
}

// addMeans counts each agent once, by the mean of its answers.
func (m *marker) addMeans() error {
	const middle = 0.5
	for _, known := range people().Means {
		shares, err := store.All[float64](m.File, `SELECT avg(value / coalesce(data ->> ?, ?)) FROM events JOIN runs USING (run)
			WHERE arm = ? AND action = ? AND ok GROUP BY agent`, cmp.Or(known.Of, "nothing"), known.Range, known.Arm, known.Action)
		if err != nil {
			return err
		}
		var figures []scorecard.Figure
		if n := float64(len(shares)); n > 1 {
			mean, deviation := stat.MeanStdDev(shares, nil)
			figures = append(figures, scorecard.Figure{Label: "mean", People: known.Value, Agents: mean, Error: stat.StdErr(deviation, n)})
		}
		m.add(estimates(m.test("games", known.Name, known.Title), middle, figures))
	}
	return nil
}

func (m *marker) addExperiments() {
	for _, known := range people().Experiments {
		var figures []scorecard.Figure
		span := cmp.Or(known.Range, 1)
		for _, effect := range known.Effects {
			for _, c := range m.results.Conjoint {
				if c.Probe == known.Name && c.Level == cmp.Or(effect.Level, c.Level) && c.StandardError != nil && m.againstFirstLevel(c) {
					figures = append(figures, scorecard.Figure{Label: effect.Label, People: effect.Value, Agents: c.Estimate / span, Error: *c.StandardError / span})
				}
			}
		}
		m.add(differences(m.test(known.Part, known.Name, known.Title), figures))
	}
}

// againstFirstLevel reports whether a component is an effect with the baseline that people's has. In a small sample, nobody may have seen that.
func (m *marker) againstFirstLevel(c analysis.Component) bool {
	asked, _ := m.Plan.Cells[c.Cell].Probe(c.Probe)
	return c.Estimand == analysis.AMCE &&
		slices.ContainsFunc(asked.Attributes, func(a analysis.Attribute) bool { return a.Name == c.Attribute && a.Levels[0] == c.Baseline })
}
