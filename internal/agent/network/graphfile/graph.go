// Package graphfile reads users' network files: edge lists, adjacency matrices, Matrix Market, GraphML, GEXF, GML and Pajek.
//
// A file gives a [Graph], or else an error of the form "FILE:LINE: cause; remedy".
package graphfile

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/sim"
)

// A Graph is the nodes and edges of a file, as it gives them: with loops, repeats and isolated nodes.
type Graph struct {
	Name string
	// Nodes holds the id by which each node is known outside the file.
	Nodes []string
	// Edges are each a follower and a followee, as positions in Nodes.
	Edges [][2]sim.Agent
	// Unlabelled says that the nodes have only an order, and so are named by the numbers from 0.
	Unlabelled bool
	// Numbered says that the file gives its nodes numbers as well as their ids.
	Numbered bool
	Direction
	// Notes are what a user should be told about how the file was read. They quote no node.
	Notes []string

	lines []int32 // where each node first appears; it may stop short
	attributes
}

// Direction says which way a file's ties run.
type Direction struct {
	// Follows says, in words, who follows whom if the ties are one-way.
	Follows string `json:"follows"`
	// Stated says that the file tells whether they are, and Mutual that it calls them all undirected.
	Stated bool `json:"stated"`
	Mutual bool `json:"mutual"`
}

// Limits on a file, and the memory that its parts take until they have been joined to a population.
const (
	maxBytes = 900 << 20
	maxEdges = 200_000_000
	maxNodes = 50_000_000

	bytesPerEdge = 24
	bytesPerNode = 120
	// These are for each byte of a file whose parts cannot be counted beforehand.
	bytesPerTableByte, bytesPerMarkupByte = 40, 8
)

const (
	xmlProlog   = `^\s*(<\?[^>]*>\s*|<!--(?s:.*?)-->\s*|<!DOCTYPE[^>]*>\s*)*`
	gmlPreamble = `^\s*(#.*\s+|(?i:creator|version|comment)\s.*\s+)*`
)

// A format is recognised by how its files start.
type format struct {
	name  string
	start *regexp.Regexp
	read  func(g *Graph, text string) error
}

// described are the formats that list their nodes, with attributes.
var described = []format{
	{"GraphML", regexp.MustCompile(xmlProlog + `<(\w+:)?graphml\b`), readGraphML},
	{"GEXF", regexp.MustCompile(xmlProlog + `<(\w+:)?gexf\b`), readGEXF},
	{"GML", regexp.MustCompile(gmlPreamble + `graph\s*\[`), readGML},
	{"Pajek", regexp.MustCompile(`(?i)^\s*(%.*\s+)*\*(vertices|network)\b`), readPajek},
}

// startBytes is how much of a file shows its format.
const startBytes = 16 << 10

func describedFormat(text string) (format, bool) {
	for _, f := range described {
		if f.start.MatchString(text[:min(len(text), startBytes)]) {
			return f, true
		}
	}
	return format{}, false
}

// Read reads a network file, which may be packed. It refuses one that would not fit in memory.
// The graph may refer to data, which must not change.
func Read(name string, data []byte) (*Graph, error) {
	g := &Graph{Name: name}
	inner, data, err := g.unpack(data)
	if err != nil {
		return nil, err
	}
	text, err := g.decode(data)
	if err != nil {
		return nil, err
	}
	f, ok := describedFormat(text)
	switch {
	case ok:
		if err = g.reserve(len(text), bytesPerMarkupByte); err == nil {
			err = f.read(g, text)
		}
	case marketStart.MatchString(text[:min(len(text), startBytes)]):
		f.name, err = "Matrix Market", g.readMarket(text)
	default:
		f.name, err = g.readList(inner, text)
	}
	if err != nil {
		return nil, err
	} else if len(g.Edges) == 0 {
		return nil, g.errorAt(1, "there are no ties in the file; add some, or remove the network")
	}
	notes := g.Notes
	g.Notes = nil
	g.Note("it was read as %s, with %s and %s", f.name, count(len(g.Nodes), "node"), count(len(g.Edges), "tie"))
	g.Notes = append(g.Notes, notes...)
	return g, nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Note adds to the notes.
func (g *Graph) Note(format string, args ...any) {
	g.Notes = append(g.Notes, g.Name+": "+fmt.Sprintf(format, args...))
}

// Line is where a node first appears in the file, counting from 1.
func (g *Graph) Line(node int) int {
	if node < 0 || node >= len(g.lines) {
		return 1
	}
	return max(int(g.lines[node]), 1)
}

// Blame gives an error the file's name and a node's line. Node -1 stands for the whole file.
func (g *Graph) Blame(node int, err error) error { return g.errorAt(g.Line(node), "%w", err) }

func (g *Graph) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", g.Name, line, fmt.Errorf(format, args...))
}

// need refuses so many items of a size if they do not fit in memory.
func need(items int, size int64) error {
	if err := memory.Need(int64(items) * size); err != nil {
		return fmt.Errorf("%w; use a part of the network", err)
	}
	return nil
}

// reserve is need for what no one line is to blame for.
func (g *Graph) reserve(items int, size int64) error {
	if err := need(items, size); err != nil {
		return fmt.Errorf("%s: %w", g.Name, err)
	}
	return nil
}

func needNodes(nodes int) error {
	if nodes > maxNodes {
		return fmt.Errorf("the network has over %s; use a part of it", count(maxNodes, "node"))
	}
	return need(nodes, bytesPerNode)
}

// Unlabel names the nodes by their order alone.
func (g *Graph) Unlabel() {
	g.Unlabelled = true
	for i := range g.Nodes {
		g.Nodes[i] = strconv.Itoa(i)
	}
}
