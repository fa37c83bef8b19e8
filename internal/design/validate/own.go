package validate

import (
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/results/scorecard"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// ScoreOwn gives the card of a finished study of the user's, with a test for each entry under humans, and for each of its columns by.
func ScoreOwn(file *store.File) (scorecard.Card, error) {
	return mark(file, func(m *marker) error {
		var files []string
		for _, h := range m.Plan.Humans {
			sides, err := m.Sides(h)
			if err != nil {
				return err
			}
			s, points, pointOf := scaleOf(sides)
			count := func(answers []analysis.Weighted) *tally {
				t := newTally(points)
				for _, a := range answers {
					t.add(pointOf(a.Value), a.Weight)
				}
				return t
			}
			name := strings.TrimSuffix(h.Probe+"."+h.Arm, ".")
			m.add(s.distribution(m.test("survey", name, name), count(sides.People).weights, count(sides.Agents)))
			for i, by := range h.By {
				m.add(differences(m.test("survey_gaps", name+".gap_by_"+by, name+" by "+by), gapsOf(sides, i)))
			}
			if !slices.Contains(files, h.File) {
				files = append(files, h.File)
			}
		}
		m.card.Survey = m.Plan.Name
		m.card.Parts = []scorecard.Part{{Name: "survey", Title: "Your survey", Source: strings.Join(files, ", ")}}
		if slices.ContainsFunc(m.Plan.Humans, func(h study.Humans) bool { return len(h.By) > 0 }) {
			m.card.Parts = append(m.card.Parts, scorecard.Part{Name: "survey_gaps", Title: "Gaps between groups", Source: m.card.Parts[0].Source})
		}
		return nil
	})
}

// scaleOf gives a probe a point for each choice or, where people gave only whole numbers, for each of those.
// Other numbers are rounded to hundredths of their range.
func scaleOf(sides analysis.Sides) (_ scale, points int, pointOf func(value float64) int) {
	if !sides.Probe.Numeric {
		return ofChoices(sides.Probe.Choices), len(sides.Probe.Choices), func(value float64) int { return int(value) }
	}
	fractional := func(x float64) bool { return x != math.Trunc(x) }
	steps, span := 100.0, sides.Most-sides.Least
	if span < steps && !fractional(span) && !slices.ContainsFunc(sides.People, func(a analysis.Weighted) bool { return fractional(a.Value - sides.Least) }) {
		steps = span
	}
	if span == 0 { // so there is one answer, and nothing to get wrong
		steps, span = 1, 1
	}
	points = int(steps) + 1
	return ofAmounts(points, sides.Least, sides.Least+span), points, func(value float64) int { return int(math.Round((value - sides.Least) / span * steps)) }
}
