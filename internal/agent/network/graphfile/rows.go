package graphfile

import (
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// rows are the entries of an edge list, which several goroutines may set at once.
// Until [Graph.number] is called, an end is a token: a small number itself, or for any other id, textToken and its place among ids.
type rows struct {
	*layout
	entries
	small uint64 // the numbers below it are small
	ids   idSet
}

func (g *Graph) newRows(l *layout, n int) (*rows, error) {
	if n > maxEdges {
		return nil, g.errorAt(1, "the list has over %s; use a part of the network", count(maxEdges, "line"))
	} else if err := g.reserve(n, bytesPerEdge); err != nil {
		return nil, err
	}
	return &rows{layout: l, entries: entries{make([][2]sim.Agent, n), make([]kind, n)}, small: uint64(2*n + 1<<20), ids: idSet{seed: maphash.MakeSeed()}}, nil
}

// set reads one row. weight is that of its dictionary, if it has one. The batch must be flushed after the last.
func (r *rows) set(b *batch, row int, cells []string, weight string) (err error) {
	for end, column := range r.ends {
		if cells[column] == "" {
			return fmt.Errorf("column %q is blank; give both ends of the tie, or delete the row", r.header[column])
		} else if err = r.setToken(b, cells[column], &r.pairs[row][end]); err != nil {
			return err
		}
	}
	k := r.all
	if r.direction >= 0 {
		k = kindNamed(cells[r.direction], k)
	}
	if r.weight < 0 {
		r.kinds[row], err = k.weighed(weight)
		return err
	}
	if weight = cells[r.weight]; strings.ContainsAny(weight, ",−") { // as a spreadsheet may write it
		if x, ok := r.parse(weight); ok {
			weight = fmt.Sprint(x)
		}
	}
	if r.kinds[row], err = k.weighed(weight); err != nil {
		return fmt.Errorf("column %q holds %.40s; write 0 for no tie, and a number above 0 for a tie, or delete that column", r.header[r.weight], cells[r.weight])
	}
	return nil
}

// setToken takes 7, 7.0 and 7e+00 for one id, as pandas and NumPy write whole numbers in all those ways.
func (r *rows) setToken(b *batch, id string, token *sim.Agent) error {
	const mostDigits, exactBelow = 10, 1e15
	number, digits := uint64(0), 0
	for digits < len(id) && id[digits]-'0' <= 9 {
		number, digits = 10*number+uint64(id[digits]-'0'), digits+1
	}
	if digits == len(id) && digits <= mostDigits && number < r.small && (id[0] != '0' || digits == 1) {
		*token = sim.Agent(number)
		return nil
	}
	if rest := id[digits:]; digits > 0 && (strings.HasPrefix(rest, ".") && strings.Trim(rest[1:], "0") == "" || strings.Contains(rest, "e+")) {
		if x, err := strconv.ParseFloat(id, 64); err == nil && x < exactBelow && x == math.Trunc(x) {
			return r.setToken(b, strconv.FormatUint(uint64(x), 10), token)
		}
	}
	return b.add(id, token)
}

// number sets the graph's nodes, in rising order of id, and turns the rows' tokens into their positions. lineOf gives a row's line.
func (g *Graph) number(r *rows, lineOf func(row int) int) error {
	smalls := 0
	for _, pair := range r.pairs {
		for _, token := range pair {
			if token < textToken {
				smalls = max(smalls, int(token)+1)
			}
		}
	}
	slotOf := func(token sim.Agent) int { return int(token&^textToken) + int(token/textToken)*smalls }
	// A token's slot holds first 1 more than the row where it first appears, and then its position.
	slots, nodes := make([]uint32, smalls+r.ids.span()), 0
	for row, pair := range r.pairs {
		for _, token := range pair {
			if slot := &slots[slotOf(token)]; *slot == 0 && r.kinds[row] != absent {
				*slot, nodes = uint32(row+1), nodes+1
			}
		}
	}
	if err := needNodes(nodes); err != nil {
		return g.Blame(-1, err)
	}
	g.Nodes, g.lines = make([]string, 0, nodes), make([]int32, 0, nodes)
	add := func(id string, slot *uint32) {
		g.lines = append(g.lines, int32(lineOf(int(*slot)-1)))
		*slot, g.Nodes = uint32(len(g.Nodes)), append(g.Nodes, id)
	}
	for id := range smalls {
		if slots[id] != 0 {
			add(strconv.Itoa(id), &slots[id])
		}
	}
	for id, place := range r.ids.rising {
		if add(table.Plain(id), &slots[smalls+place]); !utf8.ValidString(id) {
			return g.Blame(len(g.Nodes)-1, errNotUTF8)
		} else if len(id) <= len("#null!") && table.Blank(id) {
			return g.Blame(len(g.Nodes)-1, fmt.Errorf("%s stands for a missing value; give both ends of the tie, or delete the row", id))
		}
	}
	for row, pair := range r.pairs {
		if r.kinds[row] != absent {
			r.pairs[row] = [2]sim.Agent{sim.Agent(slots[slotOf(pair[0])]), sim.Agent(slots[slotOf(pair[1])])}
		}
	}
	return nil
}

var errNotUTF8 = errors.New("this is not UTF-8 text; save the file as UTF-8")
