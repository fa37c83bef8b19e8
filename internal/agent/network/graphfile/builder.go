package graphfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

const sourceFollowsTarget = "an edge's source follows its target"

// A builder collects a graph from a file that lists its nodes, and whose edges name them by id. An edge may come before its nodes.
type builder struct {
	*Graph
	entries
	mentions map[string]int // numbers each id in the order first seen; the entries hold these numbers
	nodeOf   []int          // by mention; -1 until the node is listed
	firstAt  []int32        // the line of each mention
}

func newBuilder(g *Graph) *builder { return &builder{Graph: g, mentions: map[string]int{}} }

func (b *builder) mention(id string, line int) int {
	number, known := b.mentions[id]
	if !known {
		number = len(b.nodeOf)
		b.mentions[id], b.nodeOf, b.firstAt = number, append(b.nodeOf, -1), append(b.firstAt, int32(line))
	}
	return number
}

// node lists a node, and returns its position.
func (b *builder) node(id string, line int) (int, error) {
	mention := b.mention(id, line)
	if strings.TrimSpace(id) == "" {
		return 0, errors.New("this node has no id; give it one")
	} else if b.nodeOf[mention] >= 0 {
		return 0, fmt.Errorf("two nodes have the id %.60q; give each its own", id)
	}
	b.nodeOf[mention] = len(b.Nodes)
	b.Nodes, b.lines = append(b.Nodes, table.Plain(strings.TrimSpace(id))), append(b.lines, int32(line))
	return b.nodeOf[mention], nil
}

// An edge is one that a file describes.
type edge struct {
	source, target, weight string
	kind                   kind
	line                   int
}

// set takes the edge's weight from one of its attributes, if that is the weight.
func (e *edge) set(name, text string) {
	if strings.EqualFold(name, "weight") || e.weight == "" && slices.Contains(weightNames, strings.ToLower(name)) {
		e.weight = strings.TrimSpace(text)
	}
}

func (b *builder) edge(e edge) error {
	if e.source == "" || e.target == "" {
		return errors.New("this edge lacks a source or a target; give both, or delete it")
	}
	k, err := e.kind.weighed(e.weight)
	b.add(b.mention(e.source, e.line), b.mention(e.target, e.line), k)
	return err
}

// finish sets the graph's edges, once the whole file has been read.
func (b *builder) finish() error {
	if unlisted := slices.Index(b.nodeOf, -1); unlisted >= 0 {
		for id, mention := range b.mentions {
			if mention == unlisted {
				return b.errorAt(int(b.firstAt[mention]), "this edge names the node %.60q, which the file does not list; add it, or delete the edge", id)
			}
		}
	}
	for i, pair := range b.pairs {
		b.pairs[i] = [2]sim.Agent{sim.Agent(b.nodeOf[pair[0]]), sim.Agent(b.nodeOf[pair[1]])}
	}
	b.noteUntied(b.setEdges(b.entries, sourceFollowsTarget))
	if len(b.several) > 0 {
		b.Note("where a node has several values of %s, the first was read", sim.Line(strings.Join(b.several, ", "), 80))
	}
	return nil
}

// countsNodes reports whether the ids are a prefix and the numbers from first up, in order.
func (g *Graph) countsNodes(prefix string, first int) bool {
	for i, id := range g.Nodes {
		if id != prefix+strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

var errSeveralGraphs = errors.New("a second network starts here; keep one in each file")
