package people

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/iancoleman/strcase"

	"github.com/throng/throng/sim"
)

// leftOut is the place of someone who is in the file, but not in the population.
const leftOut = -1

// An origin says where in their file the rows were. It is zero if there is no file.
type origin struct {
	Rows      int   `json:"rows"`      // of the whole file
	Positions []int `json:"positions"` // of those that remain, rising

	// The rest is known only while the file itself is at hand.
	passed             []int // the positions of the rows that pass the filter; nil without one
	goneIDs, goneNames map[string]bool
	possibleIDs        []possibleID
}

// A possibleID is a column that is named like an id.
type possibleID struct {
	name      string
	positions func() map[string]int // nil unless each row has its own
}

var idName = regexp.MustCompile(`(^|_)(id|idno|caseid|node)$`)

// positionsBy finds each cell by its id. It is nil unless all are different.
func positionsBy(c cells) map[string]int {
	positions := make(map[string]int, len(c.codes))
	for row, cell := range c.all() {
		positions[idOf(cell)] = row
	}
	if len(positions) < len(c.codes) {
		return nil
	}
	return positions
}

// beginOrigin is called while the pool has all of its file's rows.
func (p *Pool) beginOrigin(c Config) {
	p.origin = origin{Rows: p.rows, Positions: make([]int, p.rows), goneIDs: map[string]bool{}, goneNames: map[string]bool{}}
	for row := range p.rows {
		p.origin.Positions[row] = row
	}
	whole := map[*column]cells{}
	for _, column := range p.columns {
		if c.ID != "" || column == p.id || !idName.MatchString(strcase.ToSnake(column.Name)) {
			continue
		}
		whole[column] = cells{}
		p.origin.possibleIDs = append(p.origin.possibleIDs, possibleID{column.Name, sync.OnceValue(func() map[string]int {
			_ = column.read() // one with a fault has no cells, and so no ids
			return positionsBy(whole[column])
		})})
	}
	p.eachColumn(func(column *column) {
		if _, possible := whole[column]; possible {
			whole[column] = column.cells
		}
	})
}

// checkPositions refuses to take numbers for positions if a column of ids has them all, for other rows.
func (o origin) checkPositions(numbers []string) error {
	for _, column := range o.possibleIDs {
		all, moved := true, false
		for _, reference := range numbers {
			number, _ := numberOf(reference)
			position, found := column.positions()[idOf(reference)]
			all, moved = all && found, moved || position != number
		}
		if all && moved {
			return fmt.Errorf("these numbers could be the population's %s, or the positions of its rows; "+
				"say which with population.id: %[1]s, or population.id: %s",
				column.name, noID)
		}
	}
	return nil
}

// retain keeps the rows at some rising positions, and the follows among them.
func (p *Pool) retain(kept []int) {
	if len(kept) == p.rows {
		return
	}
	now := slices.Repeat([]int{leftOut}, p.rows)
	for to, from := range kept {
		now[from] = to
	}
	if p.origin.Rows > 0 {
		p.origin.Positions = only(p.origin.Positions, kept)
		p.rememberGone(now)
	}
	follows := p.follows[:0]
	for _, tie := range p.follows {
		if from, to := now[tie[0]], now[tie[1]]; from != leftOut && to != leftOut {
			follows = append(follows, [2]sim.Agent{sim.Agent(from), sim.Agent(to)})
		}
	}
	if lost := len(p.follows) - len(follows); lost > 0 {
		p.note("%d of %d follows were left out with the people whom they join", lost, len(p.follows))
	}
	p.eachColumn(func(c *column) { c.cells = c.only(kept) })
	p.rows, p.weights, p.follows = len(kept), only(p.weights, kept), follows
}

// rememberGone notes the ids and names of the rows that are about to be left out, to tell them from mistakes.
func (p *Pool) rememberGone(now []int) {
	names := p.naming()
	p.eachColumn(func(c *column) {
		isID, isName := c == p.id, slices.Contains(names, c)
		for row := 0; (isID || isName) && row < len(now); row++ {
			if now[row] == leftOut && isID {
				p.origin.goneIDs[idOf(c.at(row))] = true
			}
			if now[row] == leftOut && isName {
				p.origin.goneNames[c.nameAt(row)] = true
			}
		}
	})
}

// Passed returns the positions of the rows that pass the filter, in a file of so many rows. They are
// nil if there is no filter, or if the pool was restored.
func (p *Pool) Passed() (positions []int, rows int) { return p.origin.passed, p.origin.Rows }
