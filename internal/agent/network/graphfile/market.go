package graphfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/sim"
)

// marketStart also matches the single % that some collections write.
var marketStart = regexp.MustCompile(`(?i)^%%?MatrixMarket\s`)

// readMarket reads the Matrix Market format: a banner, comments, a line of sizes, and then the entries.
func (g *Graph) readMarket(text string) error {
	line, text, _ := strings.Cut(text, "\n")
	banner := strings.Fields(strings.ToLower(line))
	if len(banner) != 5 || !slices.Contains([]string{"coordinate", "array"}, banner[2]) || banner[3] == "complex" ||
		!slices.Contains([]string{"general", "symmetric"}, banner[4]) {
		return g.errorAt(1, "this kind of matrix is not a network; write a general or symmetric one, of real numbers, integers or a pattern")
	}
	number, dense, all := 1, banner[2] == "array", directed
	if banner[4] == "symmetric" {
		all = undirected
	}
	for text != "" && (strings.HasPrefix(line, "%") || strings.TrimSpace(line) == "") {
		line, text, _ = strings.Cut(text, "\n")
		number++
	}
	sizes, ok := wholeNumbers(strings.Fields(line))
	if !ok || len(sizes) < 2 || !dense && len(sizes) < 3 {
		return g.errorAt(number, "this line should give the numbers of rows, columns and entries; export the matrix again")
	} else if sizes[0] != sizes[1] {
		return g.errorAt(number, "the matrix has %d rows and %d columns; give one of each for each person", sizes[0], sizes[1])
	} else if err := needNodes(sizes[0]); err != nil {
		return g.errorAt(number, "%w", err)
	}
	var e entries
	var err error
	if dense {
		e, err = g.readArray(text, number+1, sizes[0], all)
	} else {
		e, err = g.readCoordinates(text, number+1, sizes[0], sizes[2], all)
	}
	g.Nodes, g.lines = make([]string, sizes[0]), nil
	g.Unlabel()
	g.noteUntied(g.setEdges(e, rowFollowsColumn))
	return err
}

// wholeNumbers reads words that are all numbers from 0 up.
func wholeNumbers(words []string) (numbers []int, ok bool) {
	for _, word := range words {
		number, err := strconv.Atoi(word)
		if err != nil || number < 0 {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

// readCoordinates reads lines of a row, a column and perhaps a value, which count from 1.
func (g *Graph) readCoordinates(text string, firstLine, nodes, declared int, all kind) (entries, error) {
	l := &layout{header: []string{"row", "column"}, ends: [2]int{0, 1}, weight: -1, direction: -1, all: all, separator: ' '}
	l.parse = func(string) (float64, bool) { return 0, false }
	if first, _, _ := strings.Cut(strings.TrimSpace(text[:min(len(text), startBytes)]), "\n"); len(strings.Fields(first)) > 2 {
		l.header, l.weight = append(l.header, "value"), 2
	}
	e, err := g.scan(l, text, firstLine)
	if err != nil {
		return entries{}, err
	}
	places := make([]sim.Agent, len(g.Nodes))
	for node, id := range g.Nodes {
		number, err := strconv.Atoi(id)
		if err != nil || number < 1 || number > nodes {
			return entries{}, g.errorAt(g.Line(node), "the matrix has no row or column %.40q; they run from 1 to %d", id, nodes)
		}
		places[node] = sim.Agent(number - 1)
	}
	found := 0
	for i, pair := range e.pairs {
		if e.kinds[i] != absent {
			e.pairs[i], found = [2]sim.Agent{places[pair[0]], places[pair[1]]}, found+1
		}
	}
	if found != declared {
		return entries{}, g.errorAt(firstLine-1, "this line gives %d entries, but %d follow; download or export the matrix again", declared, found)
	}
	return e, nil
}

// readArray reads every value, column by column. A symmetric matrix gives only those from its diagonal down.
func (g *Graph) readArray(text string, line, nodes int, all kind) (e entries, _ error) {
	if err := g.reserve(len(text), bytesPerMarkupByte); err != nil {
		return e, err
	}
	sizes, row, column := line-1, 0, 0
	for values := range strings.Lines(text) {
		for value := range strings.FieldsSeq(values) {
			if column == nodes {
				return entries{}, g.errorAt(line, "the matrix has more values than its size allows; export it again")
			} else if err := e.addCell(row, column, value, all); err != nil {
				return entries{}, g.errorAt(line, "%w", err)
			}
			if row++; row == nodes {
				if row, column = 0, column+1; all == undirected {
					row = column
				}
			}
		}
		line++
	}
	if column < nodes {
		return entries{}, g.errorAt(sizes, "the matrix has fewer values than this line gives; download or export it again")
	}
	return e, nil
}
