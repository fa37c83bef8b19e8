package feed

import "github.com/throng/throng/internal/world/social/site"

// A postSet holds up to seenKept posts, by open addressing. It is filled for every feed, which a map is too slow for.
type postSet [4 * seenKept]site.PostID

// fill replaces what the set holds.
func (s *postSet) fill(ids []site.PostID) {
	*s = postSet{}
	for _, id := range ids {
		*s.slot(id) = id
	}
}

func (s *postSet) has(id site.PostID) bool { return *s.slot(id) != 0 }

// slot is the one that holds a post, or else the empty one where it belongs.
func (s *postSet) slot(id site.PostID) *site.PostID {
	for at := uint32(id) * 2654435761 >> 16; ; at++ {
		if slot := &s[at%uint32(len(s))]; *slot == id || *slot == 0 {
			return slot
		}
	}
}
