package graphfile

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/lib/table"
)

// leastPartBytes is the least text that is worth a goroutine.
const leastPartBytes = 1 << 18

// scan reads the lines of an edge list on all cores, and sets the graph's nodes. There is an entry for each line.
// firstLine is the number in the file of the first.
func (g *Graph) scan(l *layout, text string, firstLine int) (entries, error) {
	var parts []string
	starts := []int{0} // the first row of each part
	for size := max(len(text)/runtime.GOMAXPROCS(0), leastPartBytes); text != ""; {
		rest := afterLines(text[min(size, len(text)):], 1)
		part := strings.TrimSuffix(text[:len(text)-len(rest)], "\n")
		parts, starts, text = append(parts, part), append(starts, starts[len(starts)-1]+strings.Count(part, "\n")+1), rest
	}
	r, err := g.newRows(l, starts[len(parts)])
	if err != nil {
		return entries{}, err
	}
	errs := make([]error, len(parts))
	var workers sync.WaitGroup
	for i, part := range parts {
		workers.Go(func() {
			if row, err := r.scan(part, starts[i]); err != nil {
				errs[i] = g.errorAt(firstLine+row, "%w", err)
			}
		})
	}
	workers.Wait()
	if err := cmp.Or(errs...); err != nil {
		return entries{}, err
	}
	return r.entries, g.number(r, func(row int) int { return firstLine + row })
}

// scan sets the rows of some lines, from a row on. With an error, it returns the row at fault.
func (r *rows) scan(text string, row int) (int, error) {
	cells := make([]string, 0, len(r.header)+16) // with room, so that no two cores write to one cache line
	b := &batch{set: &r.ids}
	for ; text != ""; row++ {
		line := text
		if end := strings.IndexByte(text, '\n'); end >= 0 {
			line, text = text[:end], text[end+1:]
		} else {
			text = ""
		}
		if isComment(line) {
			continue
		}
		line, weight := r.cutDictionary(line)
		var ok bool
		if cells, ok = r.split(cells[:0], line); !ok {
			return row, errNeedsTable
		}
		filled := len(cells)
		for filled > 0 && cells[filled-1] == "" {
			filled--
		}
		if filled == 0 {
			continue
		} else if len(cells) < len(r.header) || filled > len(r.header) {
			return row, fmt.Errorf("this row does not have the %d cells of those above it; "+
				"complete it or delete it, and put quotes around a cell that holds the separator", len(r.header))
		}
		if err := r.set(b, row, cells, weight); err != nil {
			return row, err
		}
	}
	return row - 1, b.flush()
}

// isComment is true of "# note" and "%", but not of #REF! or #name.
func isComment(line string) bool {
	if line == "" || line[0] != '#' && line[0] != '%' {
		return false
	}
	rest := strings.TrimLeft(line, "#%")
	return rest == "" || rest[0] <= ' '
}

// cutDictionary takes NetworkX's data off a line, and returns the weight in them.
func (l *layout) cutDictionary(line string) (rest, weight string) {
	if !l.dictionaries {
		return line, ""
	}
	rest, data, _ := strings.Cut(line, string([]byte{l.separator, '{'}))
	_, weight, _ = strings.Cut(data, "'weight': ")
	if end := strings.IndexAny(weight, ",})"); end >= 0 {
		weight = weight[:end]
	}
	return rest, weight[strings.IndexByte(weight, '(')+1:] // as in np.float64(0.5)
}

// split appends a line's cells, without space or quotes around them. It is not ok if a quote is left open.
// encoding/csv would allocate for each line, and take several times as long.
func (l *layout) split(cells []string, line string) (_ []string, ok bool) {
	separator, spaced := l.separator, l.separator == ' '
	for at := 0; at <= len(line) && len(cells) <= len(l.header)+maxEmptyCells; at++ {
		for at < len(line) && line[at] <= ' ' && (spaced || line[at] != separator) {
			at++
		}
		start := at
		for at < len(line) && line[at] == '"' {
			inside := strings.IndexByte(line[at+1:], '"')
			if inside < 0 {
				return nil, false
			}
			at += inside + len(`""`)
		}
		quoted := at > start
		for at < len(line) && line[at] != separator && (!spaced || line[at] > ' ') {
			at++
		}
		cell := line[start:at]
		if quoted {
			cell = strings.TrimSpace(cell)
			cell = strings.TrimSpace(strings.ReplaceAll(strings.TrimSuffix(cell[1:], `"`), `""`, `"`))
		} else if cell != "" && cell[len(cell)-1] <= ' ' {
			cell = strings.TrimSpace(cell)
		}
		cells = append(cells, cell)
	}
	return cells, true
}

// maxEmptyCells is how far past its last column a line is read.
const maxEmptyCells = 1000

// findSeparator looks for the separator that cuts a text's first line into the cells that its table has.
func (l *layout) findSeparator(text string, want []string) bool {
	line, _, _ := strings.Cut(text, "\n")
	for _, l.separator = range []byte("\t;,| ") {
		rest, _ := l.cutDictionary(table.Plain(line))
		cells, _ := l.split(nil, rest)
		if len(cells) >= len(want) && slices.Equal(cells[:len(want)], want) {
			return true
		}
	}
	return false
}
