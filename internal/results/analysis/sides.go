package analysis

import (
	"slices"

	"github.com/throng/throng/internal/study"
)

// Sides are the answers of people and of agents to one probe.
type Sides struct {
	Probe          Probe
	Least, Most    float64 // that an answer can be, if it is a number
	People, Agents []Weighted
}

// Weighted is a number, or the index of a choice, and the weight of those who gave it.
type Weighted struct{ Value, Weight float64 }

// Sides reads what an entry under humans compares, in the first cell that it applies to.
func (r *Reader) Sides(h study.Humans) (Sides, error) {
	p, human, err := loadHumans(h, r.Plan, r.File.Input, func(string, ...any) {})
	if err != nil {
		return Sides{}, err
	}
	byCell, err := lastReplies(r, h, p)
	if err != nil {
		return Sides{}, err
	}
	s := Sides{Probe: p, Least: p.span()[0], Most: p.span()[1]}
	for _, given := range human {
		s.People = append(s.People, Weighted{given.value, given.weight})
	}
	cell := slices.IndexFunc(r.Plan.Cells, func(c Cell) bool { return h.Arm == "" || h.Arm == c.Arm }) // loadHumans has found the arm
	if own, _ := r.Plan.Cells[cell].Probe(p.Name); own.sameScale(p) {
		for _, given := range byCell[cell] {
			s.Agents = append(s.Agents, Weighted{given.value, given.weight})
		}
	}
	return s, nil
}
