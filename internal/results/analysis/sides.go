package analysis

import (
	"fmt"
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
type Weighted struct {
	Value, Weight float64
	Count         int      // of people; 0 for an agent's
	Groups        []string // theirs in each column of the entry's by, or "" for none
}

// Sides reads what an entry under humans compares, in the first cell that it applies to.
func (r *Reader) Sides(h study.Humans) (Sides, error) {
	p, human, err := loadHumans(h, r.Plan, &r.humans, func(string, ...any) {})
	if err != nil {
		return Sides{}, err
	}
	byCell, err := lastReplies(r, h, p)
	if err != nil {
		return Sides{}, err
	}
	s := Sides{Probe: p, Least: p.span()[0], Most: p.span()[1]}
	cell := slices.IndexFunc(r.Plan.Cells, func(c Cell) bool { return h.Arm == "" || h.Arm == c.Arm }) // loadHumans has found the arm
	finished := r.Finished()
	run := slices.IndexFunc(finished, func(run Run) bool { return run.Cell == cell })
	if run < 0 {
		return s, fmt.Errorf("%s has no finished run of %s", r.File.Path, r.Plan.Cells[cell].Label())
	}
	society, err := r.Society(finished[run])
	if err != nil {
		return s, err
	}
	groupings, err := groupHumans(h, r.File.Input, society.Scope)
	if err != nil {
		return s, err
	}
	for _, given := range human {
		answer := Weighted{Value: given.value, Weight: given.weight, Count: given.count}
		for _, g := range groupings {
			answer.Groups = append(answer.Groups, g.rows[given.row])
		}
		s.People = append(s.People, answer)
	}
	if own, _ := r.Plan.Cells[cell].Probe(p.Name); !own.sameScale(p) {
		return s, nil
	}
	for _, given := range byCell[cell] {
		answer := Weighted{Value: given.value, Weight: given.weight}
		for i, g := range groupings {
			answer.Groups = append(answer.Groups, g.nameOf(given.groups[i]))
		}
		s.Agents = append(s.Agents, answer)
	}
	return s, nil
}
