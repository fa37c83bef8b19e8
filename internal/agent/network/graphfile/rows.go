package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// rows are the entries of an edge list, which several goroutines may set at once.
// Until [Graph.number] is called, an end is a token: a small id itself, or for any other id, textToken and its place among the shards.
type rows struct {
	*layout
	entries
	small  uint64 // the numbers below it are small
	seed   maphash.Seed
	shards [shards]shard
}

const (
	shards    = 256
	textToken = 1 << 31
)

// A shard numbers the ids whose hash picks it.
type shard struct {
	sync.Mutex
	places map[string]uint32
	_      [48]byte // so that it fills a cache line
}

func (g *Graph) newRows(l *layout, n int) (*rows, error) {
	if n > maxEdges {
		return nil, g.errorAt(1, "the list has over %s; use a part of the network", count(maxEdges, "line"))
	} else if err := g.reserve(n, bytesPerEdge); err != nil {
		return nil, err
	}
	return &rows{layout: l, entries: entries{make([][2]sim.Agent, n), make([]kind, n)}, small: uint64(2*n + 1<<20), seed: maphash.MakeSeed()}, nil
}

// set reads one row. weight is that of its dictionary, if it has one.
func (r *rows) set(row int, cells []string, weight string) (err error) {
	for end, column := range r.ends {
		if cells[column] == "" {
			return fmt.Errorf("column %q is blank; give both ends of the tie, or delete the row", r.header[column])
		} else if r.pairs[row][end], err = r.token(cells[column]); err != nil {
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

func (r *rows) token(id string) (sim.Agent, error) {
	const mostDigits, checkEvery = 10, 1024
	number, digits := uint64(0), 0
	for digits < len(id) && id[digits]-'0' <= 9 {
		number, digits = 10*number+uint64(id[digits]-'0'), digits+1
	}
	if digits == len(id) && digits <= mostDigits && number < r.small && (id[0] != '0' || digits == 1) {
		return sim.Agent(number), nil
	}
	which := uint32(maphash.String(r.seed, id) % shards)
	s := &r.shards[which]
	s.Lock()
	defer s.Unlock()
	place, known := s.places[id]
	if !known {
		if s.places == nil {
			s.places = map[string]uint32{}
		} else if n := len(s.places); n%checkEvery == 0 {
			if err := needNodes(n * shards); err != nil { // as the others are about as full
				return 0, err
			}
		}
		place = uint32(len(s.places))
		s.places[strings.Clone(id)] = place // a copy lies near the others, where the file's text would not
	}
	return sim.Agent(textToken | (place*shards + which)), nil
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
	texts, places := r.texts()
	// A token's slot holds first 1 more than the row where it first appears, and then its position.
	slots, nodes := make([]uint32, smalls+places), 0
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
	for _, text := range texts {
		if add(table.Plain(text.id), &slots[smalls+int(text.place)]); !utf8.ValidString(text.id) {
			return g.Blame(len(g.Nodes)-1, errNotUTF8)
		} else if len(text.id) <= len("#null!") && table.Blank(text.id) {
			return g.Blame(len(g.Nodes)-1, fmt.Errorf("%s stands for a missing value; give both ends of the tie, or delete the row", text.id))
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

type placedID struct {
	id    string
	place uint32
}

// texts empties the shards. It returns their ids in rising order, the shorter first, and the number of places that they span.
func (r *rows) texts() (texts []placedID, places int) {
	total := 0
	for i := range r.shards {
		total, places = total+len(r.shards[i].places), max(places, shards*len(r.shards[i].places))
	}
	texts = make([]placedID, 0, total)
	for i := range r.shards {
		for id, place := range r.shards[i].places {
			texts = append(texts, placedID{id, place*shards + uint32(i)})
		}
		r.shards[i].places = nil
	}
	slices.SortFunc(texts, func(a, b placedID) int { return cmp.Or(len(a.id)-len(b.id), strings.Compare(a.id, b.id)) })
	return texts, places
}
