package feed

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/world/social/site"
)

func TestAPostSetHoldsJustItsLastFilling(t *testing.T) {
	var set postSet
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{seenKept, 3, 0} {
		ids := make([]site.PostID, n)
		for i := range ids {
			ids[i] = site.PostID(1 + random.IntN(5000))
		}
		set.fill(ids)
		for id := site.PostID(1); id <= 5000; id++ {
			if set.has(id) != slices.Contains(ids, id) {
				t.Fatalf("among %d posts, has(%d) is %t", n, id, set.has(id))
			}
		}
	}
}
