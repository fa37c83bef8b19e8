package social

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheChangeLogIsBoundedAndForgetsNoPost(t *testing.T) {
	const perStep = changesRescored / 4
	p, random := &platform{}, rand.New(rand.NewPCG(1, 0))
	var all []postID
	for range 12 {
		p.blocks = append(p.blocks, new([postsPerBlock]post))
		for int(p.newest)+1 < len(p.blocks)*postsPerBlock {
			p.newest++
			p.post(p.newest).origin = p.newest
		}
		for range perStep {
			id := p.newest - postID(random.IntN(postsPerBlock-1))
			p.touch(p.post(id))
			all = append(all, id)
		}
		p.feeds.changes.trim()
	}
	if kept := len(p.feeds.changes.latest); kept != changesRescored {
		t.Errorf("the log keeps %d of %d changes", kept, len(all))
	}
	distinct := func(ids []postID) []postID { return slices.Compact(slices.Sorted(slices.Values(ids))) }
	for _, n := range []int{0, perStep - 1, len(all) - changesRescored - 1, len(all) - changesRescored, len(all) - 1, len(all)} {
		if got, want := distinct(p.changedAfter(n)), distinct(all[n:]); !slices.Equal(got, want) {
			t.Errorf("%d posts changed after change %d, want %d", len(got), n, len(want))
		}
	}
}
