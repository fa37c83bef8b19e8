package graphfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/table"
)

// endNames are the headers that say which end of a tie a column is.
var endNames = [2][]string{
	strings.Fields("follower follower_id source source_id src from from_id from_node_id ego node_1 id_1 sender nominator"),
	strings.Fields("followee followee_id followed following follows target target_id dst to to_id to_node_id alter node_2 id_2 receiver recipient nominee"),
}

var (
	jsonStart = regexp.MustCompile(`^\s*[\[{]`)
	// dictionary matches the data that NetworkX writes after an edge, and withDictionaries a file whose first edge has them.
	dictionary       = regexp.MustCompile(`(?m)[ \t,;|]\{(['"\d].*)?\}\r?$`)
	withDictionaries = regexp.MustCompile(`^\s*(#.*\s+)*[^\n]*[ \t,;|]\{(['"\d].*)?\}\r?(\n|$)`)
	// declaration matches the comments in which SNAP and KONECT give a network's direction.
	declaration = regexp.MustCompile(`(?i)^\s*(?:[#%].*\s+)*?(?:# *(directed|undirected) (?:graph|network)|% *(asym|sym|bip) )`)
)

// How much of a list is read as a table, to find its header and columns.
const headLines, headBytes = 1000, 1 << 20

// A sheet is a list or a matrix, or the start of one, as a table.
type sheet struct {
	*table.Table
	headed bool
}

func readSheet(name, text string) (s sheet, err error) {
	s.headed = true // as JSON is
	s.Table, err = table.ReadList(name, []byte(text), func(first, last []string) bool {
		s.headed = isHeader(first, last)
		return s.headed
	})
	return s, err
}

// isHeader recognises known names, or any words above ids.
func isHeader(first, last []string) bool {
	isID := func(cell string) bool { _, err := strconv.ParseFloat(cell, 64); return err == nil }
	if table.Find(first, endNames[0]...) >= 0 || table.Find(first, endNames[1]...) >= 0 {
		return true
	}
	return !slices.ContainsFunc(first, isID) && len(last) > 1 && isID(last[0]) && isID(last[1])
}

// errNeedsTable says that a file is not text with one tie on each line.
var errNeedsTable = errors.New("its lines cannot be read one by one; write a follower and a followee on each, as in 0,1")

// readList reads an edge list or an adjacency matrix, and says which it was.
func (g *Graph) readList(name, text string) (format string, _ error) {
	const edgeList = "an edge list"
	if strings.Contains(strings.ToLower(name), ".adjlist") {
		return "", g.errorAt(1, "an adjacency list cannot be read; in NetworkX, save the network with write_edgelist or write_graphml")
	}
	start, all := text[:min(len(text), startBytes)], unstated
	if said := declaration.FindStringSubmatch(start); said != nil {
		all = kindNamed(said[1], map[string]kind{"asym": directed, "sym": undirected}[strings.ToLower(said[2])])
		if all == absent {
			return "", g.errorAt(1, "this network has two kinds of node, which are numbered alike; give each node an id of its own, and delete this line")
		}
	}
	if strings.HasPrefix(strings.TrimSpace(start), "<?xml") {
		return "", g.errorAt(1, "this XML is neither GraphML nor GEXF; export the network as one of those")
	} else if !isBinary(text) && !jsonStart.MatchString(start) {
		dictionaries := withDictionaries.MatchString(start)
		if err := g.readLines(name, text, all, dictionaries); !errors.Is(err, errNeedsTable) {
			return edgeList, err
		} else if dictionaries {
			return "", g.errorAt(1, "%w", err)
		}
	}
	if err := g.reserve(len(text), bytesPerTableByte); err != nil {
		return "", err
	}
	s, err := readSheet(name, text)
	if err != nil {
		return "", err
	}
	if m, ok := s.asMatrix(); ok {
		return "an adjacency matrix", g.readMatrix(s, m)
	}
	return edgeList, g.readRows(s, all)
}

// readLines takes the layout from the start of a list, and then reads its lines without making a table of them.
func (g *Graph) readLines(name, text string, all kind, dictionaries bool) error {
	head := text[:len(text)-len(afterLines(text, headLines))]
	if len(head) > headBytes {
		return errNeedsTable
	}
	whole := len(head) == len(text)
	if dictionaries {
		head = dictionary.ReplaceAllString(head, "")
	}
	s, err := readSheet(name, head)
	if err != nil && (whole || !strings.Contains(head, `"`)) { // or else the head may end within a cell
		return err
	} else if err != nil || len(s.Rows) == 0 {
		return errNeedsTable
	} else if _, ok := s.asMatrix(); ok || !whole && len(s.Header) >= len(s.Rows) {
		return errNeedsTable
	}
	l, err := s.layout(all)
	if err != nil {
		return err
	}
	l.dictionaries = dictionaries
	body := afterLines(text, s.Line(0)-1)
	if !l.findSeparator(body, s.Rows[0]) {
		return errNeedsTable
	}
	e, err := g.scan(l, body, s.Line(0))
	if err == nil {
		g.finishList(s, l, e)
	}
	return err
}

// afterLines returns what follows a text's first lines.
func afterLines(text string, lines int) string {
	for ; lines > 0 && text != ""; lines-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// readRows reads a list that is all in a table.
func (g *Graph) readRows(s sheet, all kind) error {
	l, err := s.layout(all)
	if err != nil {
		return err
	}
	r, err := g.newRows(l, len(s.Rows))
	if err != nil {
		return err
	}
	b := &batch{set: &r.ids}
	for row, cells := range s.Rows {
		if err := r.set(b, row, cells, ""); err != nil {
			return s.Errorf(row, "%w", err)
		}
	}
	if err = b.flush(); err != nil {
		return g.Blame(-1, err)
	} else if err = g.number(r, s.Line); err == nil {
		g.finishList(s, l, r.entries)
	}
	return err
}

// A layout says which cells of an edge list's rows hold what.
type layout struct {
	header []string
	ends   [2]int
	// The columns of the weight and of Gephi's word for direction, or -1.
	weight, direction int
	others            []string // the names of the rest, quoted
	all               kind     // of the rows that give no direction
	parse             func(cell string) (float64, bool)

	separator    byte // a space stands for any run of spaces and tabs
	dictionaries bool
}

// layout finds the follower and the followee by the header, and otherwise takes the first columns left.
func (s sheet) layout(all kind) (*layout, error) {
	l := &layout{header: s.Header, ends: [2]int{s.Column(endNames[0]...), s.Column(endNames[1]...)}, weight: -1, direction: -1, all: all, parse: s.Parse}
	weight, direction, named := s.Column(weightNames...), s.Column("type"), !slices.Contains(l.ends[:], -1)
	if !s.headed && len(s.Header) > 2 && slices.ContainsFunc(s.Rows, func(row []string) bool { x, _ := s.Parse(row[2]); return x < 0 }) {
		weight = 2 // of a signed network, whose enemies must not become friends
	}
	for column, name := range s.Header {
		switch open := slices.Index(l.ends[:], -1); {
		case name == "" || slices.Contains(l.ends[:], column):
		case open >= 0:
			l.ends[open] = column
		case column == direction && len(s.Rows) > 0 && kindNamed(s.Rows[0][column], absent) != absent:
			l.direction = column
		default:
			if l.others = append(l.others, strconv.Quote(name)); column == weight {
				l.weight = column
			}
		}
	}
	if slices.Contains(l.ends[:], -1) {
		return nil, s.Errorf(-1, "a tie needs two columns; write the follower and the followee on each line, as in 0,1")
	}
	for column, name := range s.Header {
		if s.headed && !named && name != "" && column != weight && !slices.Contains(l.ends[:], column) && s.holdsNodes(column, l.ends) {
			return nil, s.Errorf(-1, "columns %q, %q and %q may each hold nodes; name the follower's source and the followee's target, "+
				"and give each tie a row of its own", s.Header[l.ends[0]], s.Header[l.ends[1]], name)
		}
	}
	return l, nil
}

// holdsNodes reports whether most of a column's different cells, and more than one, are nodes of the columns that were taken for the ends.
func (s sheet) holdsNodes(column int, ends [2]int) bool {
	nodes, cells, shared := map[string]bool{}, map[string]bool{}, 0
	for _, row := range s.Rows {
		nodes[row[ends[0]]], nodes[row[ends[1]]], cells[row[column]] = true, true, true
	}
	delete(cells, "")
	for cell := range cells {
		if nodes[cell] {
			shared++
		}
	}
	return shared > 1 && 2*shared > len(cells)
}

// finishList keeps a list's ties, and notes how they were found.
func (g *Graph) finishList(s sheet, l *layout, e entries) {
	from, to := s.Header[l.ends[0]], s.Header[l.ends[1]]
	if g.Notes = append(g.Notes, s.Notes...); len(l.others) > 0 {
		g.Note("ties were read from columns %q and %q, and not from %s", from, to, strings.Join(l.others, ", "))
	}
	if !s.headed && !l.dictionaries && !s.numeric(s.Rows[0][0]) && !s.numeric(s.Rows[0][1]) && firstStandsAlone(e) {
		g.Note("line %d was read as a tie; if it names the columns, call them source and target", s.Line(0))
	}
	if none := g.setEdges(e, fmt.Sprintf("column %q follows column %q", from, to)); l.weight < 0 {
		g.noteUntied(none)
	} else if none > 0 {
		g.Note("rows with 0 in column %q are no ties, and were left out (%d)", s.Header[l.weight], none)
	}
}

// firstStandsAlone reports whether the nodes of the first entry are in no other, as the words of a header would be.
func firstStandsAlone(e entries) bool {
	first := e.pairs[0][:]
	for i, pair := range e.pairs[1:] {
		if e.kinds[i+1] != absent && (slices.Contains(first, pair[0]) || slices.Contains(first, pair[1])) {
			return false
		}
	}
	return len(e.pairs) > 1
}
