package graphfile

import (
	"slices"

	"github.com/throng/throng/internal/lib/table"
)

// A matrix is where the numbers of an adjacency matrix lie in a table, and what names its rows and columns.
type matrix struct {
	top, left int      // the first row and column of numbers
	labels    []string // of the columns; nil if there are none
}

// asMatrix recognises a table that is not an edge list: its columns are named as its rows are,
// or it is a square of numbers. A square of three could be three weighted edges, so it must have an empty diagonal.
func (s sheet) asMatrix() (matrix, bool) {
	width := len(s.Header)
	if width < 3 || len(s.Rows) == 0 || s.headed && (s.Column(endNames[0]...) >= 0 || s.Column(endNames[1]...) >= 0) {
		return matrix{}, false
	}
	names, top := s.Header, 0
	if !s.headed {
		names, top = s.Rows[0], 1
	}
	switch rows := s.Rows[top:]; {
	case len(rows) == width-1 && (names[0] == "" || (width > 4 || !s.numeric(names[0])) && sameNodes(names[1:], rows)):
		return matrix{top, 1, names[1:]}, true
	case len(rows) == width && s.isSquare(rows):
		return matrix{top, 0, names}, true
	case !s.headed && len(s.Rows) == width && s.isSquare(s.Rows):
		return matrix{}, true
	}
	// No edge list of four columns names only nodes 0 and 1, so this is a matrix of the wrong shape, and is refused as one.
	binary := func(row []string) bool {
		return !slices.ContainsFunc(row[1:], func(cell string) bool { return cell != "0" && cell != "1" })
	}
	return matrix{top: top}, width > 3 && len(s.Rows) > 2 && !slices.ContainsFunc(s.Rows[top:], func(row []string) bool { return !binary(row) })
}

// sameNodes reports whether the rows start with the labels, which are all different, in any order.
func sameNodes(labels []string, rows [][]string) bool {
	starts := make([]string, len(rows))
	for i, row := range rows {
		starts[i] = row[0]
	}
	slices.Sort(starts)
	return slices.Equal(slices.Compact(starts), slices.Sorted(slices.Values(labels)))
}

func (s sheet) numeric(cell string) bool {
	_, ok := s.Parse(cell)
	return ok
}

func (s sheet) isSquare(rows [][]string) bool {
	binary, hollow := true, true
	for i, row := range rows {
		for j, cell := range row {
			x, ok := s.Parse(cell)
			if !ok && !table.Blank(cell) {
				return false
			}
			binary, hollow = binary && (x == 0 || x == 1), hollow && (i != j || x == 0)
		}
	}
	return binary || hollow
}

const rowFollowsColumn = "a row follows a column"

// readMatrix takes each number above 0 as a tie from its row to its column.
func (g *Graph) readMatrix(s sheet, m matrix) error {
	rows, width := s.Rows[m.top:], len(s.Header)-m.left
	if len(rows) != width || m.labels == nil && m.top > 0 {
		return s.Errorf(-1, "this looks like a matrix, but it is not square; give one row and one column for each person, or list the ties")
	}
	g.Nodes, g.lines = make([]string, width), slices.Repeat([]int32{int32(s.Line(-1))}, width)
	if copy(g.Nodes, m.labels); m.labels == nil || m.labels[0] == "V1" { // V1 is R's name for a column that has none
		g.Unlabel()
	}
	named := m.left > 0 && !g.Unlabelled
	if named && !sameNodes(m.labels, rows) {
		return s.Errorf(-1, "the rows and columns of this matrix have different names; name both after the same people")
	}
	columns := map[string]int{}
	for j, label := range g.Nodes {
		columns[label] = j
	}
	if len(columns) < width {
		return s.Errorf(-1, "two columns of the matrix have the same name; give each person one")
	}
	var e entries
	for i, row := range rows {
		from := i
		if named {
			from = columns[row[0]]
		}
		for j, cell := range row[m.left:] {
			x, ok := s.Parse(cell)
			if !ok && !table.Blank(cell) && from != j || x < 0 {
				return s.Errorf(m.top+i, "%w", notATie(cell))
			} else if x > 0 {
				e.add(from, j, unstated)
			}
		}
	}
	g.Notes = append(g.Notes, s.Notes...)
	g.setEdges(e, rowFollowsColumn)
	return nil
}
