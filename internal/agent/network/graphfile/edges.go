package graphfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/throng/throng/sim"
)

// weightNames are what files call a tie's strength, which a matrix that is written as a list has for every pair.
var weightNames = strings.Fields("weight value tie strength freq sign")

// A kind is what one entry of a file says of a pair of nodes.
type kind uint8

const (
	absent   kind = iota // there is no entry, as on an empty line
	untied               // its weight is 0
	unstated             // a tie, of whose direction the file says nothing
	directed
	undirected
)

// kindNamed reads GraphML's and Gephi's words for direction.
func kindNamed(word string, otherwise kind) kind {
	switch {
	case strings.EqualFold(word, "directed"):
		return directed
	case strings.EqualFold(word, "undirected"), strings.EqualFold(word, "mutual"):
		return undirected
	}
	return otherwise
}

// weighed gives the kind of an entry that has a weight. One that is no number leaves the tie as it is.
func (k kind) weighed(weight string) (kind, error) {
	if weight == "" {
		return k, nil
	}
	switch x, err := strconv.ParseFloat(weight, 64); {
	case err == nil && x < 0:
		return k, fmt.Errorf("a tie has the weight %.40s; write 0 for no tie, and a number above 0 for a tie, or delete the weights", weight)
	case err == nil && x == 0:
		return untied, nil
	}
	return k, nil
}

// entries are the pairs of a file, each with its kind.
type entries struct {
	pairs [][2]sim.Agent
	kinds []kind
}

func (e *entries) add(from, to int, k kind) {
	e.pairs, e.kinds = append(e.pairs, [2]sim.Agent{sim.Agent(from), sim.Agent(to)}), append(e.kinds, k)
}

// setEdges keeps the entries that are ties, in place. If only some are undirected, it adds their reversals.
// follows says who follows whom. It returns how many had the weight 0.
func (g *Graph) setEdges(e entries, follows string) (none int) {
	var counts [undirected + 1]int
	for _, k := range e.kinds {
		counts[k]++
	}
	oneWay := counts[unstated] + counts[directed]
	g.Direction = Direction{Follows: follows, Stated: counts[unstated] == 0, Mutual: oneWay == 0}
	var reversals [][2]sim.Agent
	g.Edges = e.pairs[:0]
	for i, pair := range e.pairs {
		if e.kinds[i] >= unstated {
			g.Edges = append(g.Edges, pair)
		}
		if e.kinds[i] == undirected && !g.Mutual {
			reversals = append(reversals, [2]sim.Agent{pair[1], pair[0]})
		}
	}
	if g.Edges = append(g.Edges, reversals...); len(reversals) > 0 {
		g.Note("the edges that it calls undirected (%d) each became two one-way ties", len(reversals))
	}
	return counts[untied]
}

func (g *Graph) noteUntied(none int) {
	if none > 0 {
		g.Note("edges whose weight is 0 are no ties, and were left out (%d)", none)
	}
}

// addCell adds an entry if a cell of a matrix is above 0.
func (e *entries) addCell(row, column int, cell string, k kind) error {
	x, err := strconv.ParseFloat(cell, 64)
	if err != nil || x < 0 {
		return notATie(cell)
	} else if x > 0 {
		e.add(row, column, k)
	}
	return nil
}

func notATie(cell string) error {
	return fmt.Errorf("the matrix holds %.40q; write 0 for no tie, and a number above 0 for a tie", cell)
}
