package graphfile

import (
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/sim"
)

const (
	shards = 256
	// textToken marks a token as the place of an id in an idSet.
	textToken = 1 << 31
)

// An idSet gives each distinct id a place, for several goroutines at once. Looking ids up one by one in a map would
// wait on memory for each. Here they are looked up in batches, each in a shard that is small enough for a core's cache.
type idSet struct {
	seed   maphash.Seed
	shards [shards]shard
}

// A shard is a hash table, with linear probing, of the ids whose hash picks it.
type shard struct {
	sync.Mutex
	slots []slot   // at most half full
	text  []byte   // the ids, one after another
	ends  []uint32 // of each in text
}

// A slot's number is 1 more than an id's index in its shard, or 0 if the slot is empty.
type slot struct{ hash, number uint32 }

func (s *shard) id(index uint32) []byte {
	if index == 0 {
		return s.text[:s.ends[0]]
	}
	return s.text[s.ends[index-1]:s.ends[index]]
}

// probe returns the slot that has an id, or the empty one where it belongs.
func (s *shard) probe(hash uint32, id string) *slot {
	for at := hash; ; at++ {
		if found := &s.slots[at&uint32(len(s.slots)-1)]; found.number == 0 || found.hash == hash && string(s.id(found.number-1)) == id {
			return found
		}
	}
}

// makeRoom grows the table so that so many more ids fit.
func (s *shard) makeRoom(more int) error {
	old, size := s.slots, max(len(s.slots), 1)
	for size < 2*(len(s.ends)+more) {
		size *= 2
	}
	if size == len(old) {
		return nil
	} else if len(s.ends) > batchSize { // so that the other shards are about as full
		if err := needNodes(len(s.ends) * shards); err != nil {
			return err
		}
	}
	s.slots = make([]slot, size)
	for _, moved := range old {
		if moved.number > 0 {
			*s.probe(moved.hash, "") = moved // no id is empty
		}
	}
	return nil
}

const batchSize = 512

// A batch holds, by shard, the ids that one goroutine has yet to look up.
type batch struct {
	set     *idSet
	waiting [shards][]lookup
}

type lookup struct {
	id    string
	hash  uint32
	token *sim.Agent
}

// add has an id's token set, at the latest when the batch is flushed.
func (b *batch) add(id string, token *sim.Agent) error {
	hash := maphash.String(b.set.seed, id)
	which := uint32(hash % shards)
	if b.waiting[which] = append(b.waiting[which], lookup{id, uint32(hash >> 32), token}); len(b.waiting[which]) < batchSize {
		return nil
	}
	return b.flushShard(which)
}

func (b *batch) flush() error {
	for which := range uint32(shards) {
		if err := b.flushShard(which); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) flushShard(which uint32) error {
	s, waiting := &b.set.shards[which], b.waiting[which]
	s.Lock()
	defer s.Unlock()
	if err := s.makeRoom(len(waiting)); err != nil {
		return err
	}
	for _, l := range waiting {
		found := s.probe(l.hash, l.id)
		if found.number == 0 {
			s.text = append(s.text, l.id...)
			s.ends = append(s.ends, uint32(len(s.text)))
			*found = slot{l.hash, uint32(len(s.ends))}
		}
		*l.token = sim.Agent(textToken | ((found.number-1)*shards + which))
	}
	b.waiting[which] = waiting[:0]
	return nil
}

// span is 1 more than the highest place, or more.
func (set *idSet) span() (places int) {
	for i := range set.shards {
		places = max(places, shards*len(set.shards[i].ends))
	}
	return places
}

// rising yields each id and its place, in rising order with the shorter first.
func (set *idSet) rising(yield func(id string, place int) bool) {
	type sortable struct {
		start         uint64 // the first bytes, which settle most comparisons
		length, place uint32
	}
	at := func(place uint32) []byte { return set.shards[place%shards].id(place / shards) }
	all, bytes := make([]sortable, 0, set.span()), 0
	for which := range uint32(shards) {
		for index := range uint32(len(set.shards[which].ends)) {
			var start [8]byte
			id := set.shards[which].id(index)
			copy(start[:], id)
			all, bytes = append(all, sortable{binary.BigEndian.Uint64(start[:]), uint32(len(id)), index*shards + which}), bytes+len(id)
		}
	}
	slices.SortFunc(all, func(a, b sortable) int {
		if order := cmp.Or(cmp.Compare(a.length, b.length), cmp.Compare(a.start, b.start)); order != 0 {
			return order
		}
		return slices.Compare(at(a.place), at(b.place))
	})
	var block strings.Builder // one for all, in the order in which they will be read
	block.Grow(bytes)
	for _, s := range all {
		if block.Write(at(s.place)); !yield(block.String()[block.Len()-int(s.length):], int(s.place)) {
			return
		}
	}
}
