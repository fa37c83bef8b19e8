package social

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/throng/throng/sim"
)

// A builder builds feeds one after another, reusing its lists.
type builder struct {
	*platform
	s          *sim.Step
	rank       ranker
	popular    []postID
	r          sim.Rand
	ids        []postID
	candidates []item
}

// build returns a feed, best first, with each text once however many reposted it.
func (b *builder) build(a sim.Agent, r sim.Rand) ([]item, error) {
	b.r, b.candidates = r, b.candidates[:0]
	strangers := b.discovery()
	if b.Feed != randomFeed || strangers < b.FeedSize {
		b.gatherFollowed(a)
	}
	if len(b.Subreddits) > 0 { // the chart holds the best of the reader's own, too
		b.gatherOthers(a, discoveryDraws)
	} else if strangers > 0 {
		b.gatherOthers(a, min(drawsPerPlace*strangers, discoveryDraws))
	}
	for i := range b.candidates {
		c := candidate{s: b.s, reader: a, item: &b.candidates[i], carrier: b.post(postID(b.candidates[i].id)), r: &b.r}
		c.origin = b.post(c.carrier.origin)
		var err error
		if c.item.rank, err = b.rank(c); err != nil {
			return nil, fmt.Errorf("for post %d and agent %d: %w", c.item.id, a, err)
		}
	}
	feed := make([]item, 0, b.FeedSize+b.Notifications)
	for len(feed) < b.FeedSize && len(b.candidates) > 0 {
		best := 0
		for i := range b.candidates {
			if c, top := &b.candidates[i], &b.candidates[best]; c.rank > top.rank || c.rank == top.rank && c.id > top.id {
				best = i
			}
		}
		c := b.candidates[best]
		b.candidates[best] = b.candidates[len(b.candidates)-1]
		b.candidates = b.candidates[:len(b.candidates)-1]
		origin := b.post(postID(c.id)).origin
		if (c.followed || strangers > 0) && !slices.ContainsFunc(feed, func(earlier item) bool { return b.post(postID(earlier.id)).origin == origin }) {
			if feed = append(feed, c); !c.followed {
				strangers--
			}
		}
	}
	return feed, nil
}

func (b *builder) gatherFollowed(a sim.Agent) {
	followees, ids := b.follows.followees[a], b.ids[:0]
	first := b.r.IntN(max(len(followees), 1))
	for i := range min(len(followees), followeesRead) {
		if id := b.latest[followees[(first+i)%len(followees)]]; id != 0 {
			ids = append(ids, id)
		}
	}
	if len(ids) > followedPosts { // only those who posted last can have the newest posts
		slices.Sort(ids)
		ids = ids[:copy(ids, ids[len(ids)-followedPosts:])]
	}
	for _, id := range ids {
		for n := 1; n < postsPerSource && b.post(id).before != 0; n++ {
			id = b.post(id).before
			ids = append(ids, id)
		}
	}
	for own := b.forums.of(a); own != 0; own &= own - 1 {
		listed := b.forums.posts[bits.TrailingZeros64(own)]
		ids = append(ids, listed[max(len(listed)-postsPerSource, 0):]...)
	}
	slices.Sort(ids)
	for _, id := range slices.Backward(slices.Compact(ids)) {
		if len(b.candidates) < followedPosts && b.fresh(a, id) {
			b.candidates = append(b.candidates, item{noun: aPost, id: int64(id), followed: true})
		}
	}
	b.ids = ids
}

// gatherOthers adds popular posts, and recent ones or, for a random feed, any.
func (b *builder) gatherOthers(a sim.Agent, draws int) {
	consider := func(id postID) bool {
		fresh := b.fresh(a, id)
		if fresh {
			b.candidates = append(b.candidates, item{noun: aPost, id: int64(id), followed: b.subscribed(a, b.post(id))})
		}
		return fresh
	}
	for i, taken := 0, 0; i < len(b.popular) && taken < draws; i++ {
		if consider(b.popular[i]) {
			taken++
		}
	}
	pool := b.feeds.listed
	if b.Feed != randomFeed {
		pool = pool[max(len(pool)-discoveryWindow, 0):]
	}
	for i := range min(len(pool), 2*discoveryDraws) {
		if len(pool) > 2*discoveryDraws && b.Feed != chronologicalFeed {
			if i >= draws && b.Feed != randomFeed {
				break
			}
			i = b.r.IntN(len(pool))
		}
		consider(pool[len(pool)-1-i])
	}
}
