package network

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"

	"github.com/throng/throng/internal/agent/network/graphfile"
	"github.com/throng/throng/sim"
)

// Ties are those of a network file, once its nodes have been found in a population.
// They hold nothing of anyone whom the population leaves out.
type Ties struct {
	// Pairs are each a follower and a followee. They are in order, and none is repeated.
	Pairs [][2]sim.Agent `json:"-"`
	// OfRows says that the pairs are of [People.Row], and not of agents.
	OfRows bool `json:"of_rows"`
	graphfile.Direction
	Notes []string `json:"notes"`
	// Digest is equal for ties whose files were the same.
	Digest string `json:"digest"`
}

// A Directory finds the people whom a network file names.
type Directory interface {
	// Locator is shown all of a file's nodes, which are the numbers from 0 if it is unlabelled.
	// locate gives a node's agent or, if ofRows, its row; or -1 for someone who was left out.
	Locator(nodes []string, unlabelled bool) (locate func(node string) (int, error), ofRows bool, err error)
}

// leftOut is the place of a node whose person the population leaves out.
const leftOut = math.MaxUint32

// Join keeps a graph's ties between two different people who are both in a population. It uses the graph up.
func Join(g *graphfile.Graph, people Directory) (*Ties, error) {
	places, ofRows, err := place(g, people)
	if err != nil && !ofRows && g.Numbered { // agents who have only numbers take the nodes in order
		g.Unlabel()
		if inOrder, _, failed := place(g, people); failed == nil {
			places, err = inOrder, nil
			g.Note("the agents do not have those ids, so the nodes are agents 0 to %d in order", len(places)-1)
		}
	}
	if err != nil {
		return nil, err
	}
	kept, loops, lost := g.Edges[:0], 0, 0
	for _, pair := range g.Edges {
		switch from, to := places[pair[0]], places[pair[1]]; {
		case from == leftOut || to == leftOut:
			lost++
		case from == to:
			loops++
		default:
			kept = append(kept, [2]sim.Agent{from, to})
		}
	}
	if loops > 0 {
		g.Note("ties from an agent to itself were left out (%d)", loops)
	}
	if lost > 0 {
		g.Note("%d of %d ties were left out with the people whom they join", lost, len(g.Edges))
	}
	g.Nodes, g.Edges = nil, nil
	return &Ties{Pairs: distinct(kept, false), OfRows: ofRows, Direction: g.Direction, Notes: g.Notes}, nil
}

// place finds each node once. Of those that it cannot find, it blames the first in the file.
func place(g *graphfile.Graph, people Directory) (places []sim.Agent, ofRows bool, err error) {
	locate, ofRows, err := people.Locator(g.Nodes, g.Unlabelled)
	if err != nil {
		return nil, true, g.Blame(-1, err)
	}
	places = make([]sim.Agent, len(g.Nodes))
	blamed := math.MaxInt
	for node, id := range g.Nodes {
		if g.Line(node) >= blamed {
			continue
		}
		found, failed := locate(id)
		if places[node] = sim.Agent(found); failed != nil {
			blamed, err = g.Line(node), g.Blame(node, failed)
		}
	}
	return places, ofRows, err
}

// Encode returns what results hold in place of the file: a line of JSON, and then each pair as two varints.
// They are how far its follower is past the one before, and its followee.
func (t *Ties) Encode() []byte {
	head, _ := json.Marshal(t) // texts and flags always encode
	const usualBytes = 4
	data := append(append(make([]byte, 0, len(head)+1+usualBytes*len(t.Pairs)), head...), '\n')
	var follower sim.Agent
	for _, pair := range t.Pairs {
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(pair[0]-follower)), uint64(pair[1]))
		follower = pair[0]
	}
	return data
}

// DecodeTies reads what [Ties.Encode] returned, for a population of so many agents and so many rows.
func DecodeTies(data []byte, agents, rows int) (*Ties, error) {
	head, data, _ := bytes.Cut(data, []byte("\n"))
	t := new(Ties)
	if err := json.Unmarshal(head, t); err != nil {
		return nil, err
	}
	end, varints := uint64(agents), 0
	if t.OfRows {
		end = uint64(rows)
	}
	for _, b := range data {
		varints += int(^b >> 7)
	}
	t.Pairs = make([][2]sim.Agent, 0, varints/2)
	for follower := uint64(0); len(data) > 0; {
		step, n := binary.Uvarint(data)
		followee, m := binary.Uvarint(data[max(n, 0):])
		if follower += step; n <= 0 || m <= 0 || max(step, follower, followee) >= end {
			return nil, errors.New("a tie is cut short, or leaves the population")
		}
		t.Pairs, data = append(t.Pairs, [2]sim.Agent{sim.Agent(follower), sim.Agent(followee)}), data[n+m:]
	}
	return t, nil
}
