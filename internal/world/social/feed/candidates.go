package feed

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// Bounds that keep the cost of a feed from growing with the platform.
const (
	followeesRead   = 500  // a random run of this many, for an agent who follows more
	postsPerSource  = 20   // the newest of each followee or subreddit
	followedPosts   = 40   // the newest of all those
	discoveryWindow = 2000 // the newest posts of all
	drawsPerPlace   = 4    // from that window, and as many from the chart, for each place that strangers can take
	discoveryDraws  = 20   // the most of those draws
	// spareRoom lets notifications be added to most feeds without a copy.
	spareRoom = 1
)

// A builder builds feeds one after another, reusing its lists.
type builder struct {
	*Feeds
	Settings
	rank       ranker
	popular    []site.PostID
	r          sim.Rand
	ids        []site.PostID
	sources    []source
	candidates []site.Item

	seenByReader postSet
}

// build returns a feed, best first, with each text once however many reposted it.
func (b *builder) build(a sim.Agent, r sim.Rand) ([]site.Item, error) {
	b.r, b.candidates = r, b.candidates[:0]
	b.seenByReader.fill(b.seen[a])
	strangers := b.Feeds.Discovery(b.Settings)
	if b.Ranking != Random || strangers < b.Size {
		b.gatherFollowed(a)
	}
	if b.site.Subreddits > 0 { // the chart holds the best of the reader's own, too
		b.gatherOthers(a, discoveryDraws)
	} else if strangers > 0 {
		b.gatherOthers(a, min(drawsPerPlace*strangers, discoveryDraws))
	}
	for i := range b.candidates {
		c := candidate{reader: a, item: &b.candidates[i], carrier: b.site.Post(b.candidates[i].Post()), r: &b.r}
		c.origin = b.site.Post(c.carrier.Origin)
		var err error
		if c.item.Rank, err = b.rank(c); err != nil {
			return nil, fmt.Errorf("for post %d and agent %d: %w", c.item.ID, a, err)
		}
	}
	feed := make([]site.Item, 0, b.Size+spareRoom)
	for len(feed) < b.Size && len(b.candidates) > 0 {
		best := 0
		for i := range b.candidates {
			if c, top := &b.candidates[i], &b.candidates[best]; c.Rank > top.Rank || c.Rank == top.Rank && c.ID > top.ID {
				best = i
			}
		}
		c := b.candidates[best]
		b.candidates[best] = b.candidates[len(b.candidates)-1]
		b.candidates = b.candidates[:len(b.candidates)-1]
		origin := b.site.Post(c.Post()).Origin
		if (c.Followed || strangers > 0) && !b.site.HasText(feed, origin) {
			if feed = append(feed, c); !c.Followed {
				strangers--
			}
		}
	}
	return feed, nil
}

func (b *builder) gatherFollowed(a sim.Agent) {
	followees, ids := b.site.Follows.Followees(a), b.ids[:0]
	first := b.r.IntN(max(len(followees), 1))
	for i := range min(len(followees), followeesRead) {
		if id := b.site.Latest(followees[(first+i)%len(followees)]); id != 0 {
			ids = append(ids, id)
		}
	}
	if len(ids) > followedPosts { // only those who posted last can have the newest posts
		slices.Sort(ids)
		ids = ids[:copy(ids, ids[len(ids)-followedPosts:])]
	}
	sources := b.sources[:0]
	for _, id := range ids {
		sources = append(sources, source{id, postsPerSource - 1})
	}
	for own := b.site.Subscriptions(a); own != 0; own &= own - 1 {
		listed := b.bySubreddit[bits.TrailingZeros64(own)]
		for _, id := range listed[max(len(listed)-postsPerSource, 0):] {
			sources = append(sources, source{id, 0})
		}
	}
	slices.SortFunc(sources, func(x, y source) int { return cmp.Compare(x.post, y.post) })
	b.ids, b.sources = ids, sources
	b.takeNewest(a, sources)
}

// A source is a post, and how many of its author's earlier ones may be read too.
type source struct {
	post    site.PostID
	earlier int32
}

// takeNewest merges sources, which are in order of post, and reads no further back than it must.
func (b *builder) takeNewest(a sim.Agent, sources []source) {
	for last := site.PostID(0); len(sources) > 0 && len(b.candidates) < followedPosts; {
		at := len(sources) - 1
		newest := sources[at]
		if newest.post != last && b.eligible(a, newest.post) {
			b.candidates = append(b.candidates, site.Item{Noun: site.APost, ID: int64(newest.post), Followed: true})
		}
		last = newest.post
		next := source{b.site.Post(last).Before, newest.earlier - 1}
		if next.post == 0 || next.earlier < 0 {
			sources = sources[:at]
			continue
		}
		for ; at > 0 && sources[at-1].post > next.post; at-- {
			sources[at] = sources[at-1]
		}
		sources[at] = next
	}
}

// eligible is [Feeds.Eligible] for the reader whose feed is being built.
func (b *builder) eligible(a sim.Agent, id site.PostID) bool {
	return !b.seenByReader.has(b.site.Post(id).Origin) && b.allowed(a, id)
}

// gatherOthers adds popular posts, and recent ones or, for a random feed, any.
func (b *builder) gatherOthers(a sim.Agent, draws int) {
	consider := func(id site.PostID) bool {
		eligible := b.eligible(a, id)
		if eligible {
			b.candidates = append(b.candidates, site.Item{Noun: site.APost, ID: int64(id), Followed: b.site.Followed(a, b.site.Post(id))})
		}
		return eligible
	}
	for i, taken := 0, 0; i < len(b.popular) && taken < draws; i++ {
		if consider(b.popular[i]) {
			taken++
		}
	}
	pool := b.listed
	if b.Ranking != Random {
		pool = pool[max(len(pool)-discoveryWindow, 0):]
	}
	for i := range min(len(pool), 2*discoveryDraws) {
		if len(pool) > 2*discoveryDraws && b.Ranking != Chronological {
			if i >= draws && b.Ranking != Random {
				break
			}
			i = b.r.IntN(len(pool))
		}
		consider(pool[len(pool)-1-i])
	}
}
