package social

import (
	"math"

	"github.com/throng/throng/sim"
)

// A cascade is a post with its reposts and quotes, and theirs, as a tree. A post
// has one from its first share or, if it is studied, from the start.
type cascade struct {
	root             postID
	studied          bool // the study put the post there, observes it or gave it a treatment
	sharers, reached map[sim.Agent]struct{}
	levels           []int   // how many posts are at each depth
	breadth          int     // the widest of those
	depths, wiener   float64 // sums of distances: from the root, and between all pairs
	touched          bool
	recorded         postStats
}

// postStats is a cascade's state, stored whenever it changes.
type postStats struct {
	World                                string
	Post                                 postID
	Score, Size, Depth, Breadth, Reached int
	Virality                             float64
}

func (p *post) studied() bool { return p.cascade != nil && p.cascade.studied }

// study follows a new post, and counts it in the cascadeMetrics.
func (m *measures) study(root *post) {
	m.follow(root)
	root.cascade.studied = true
	m.studied++
}

// follow starts a post's cascade, which has reached all who were shown it so far.
func (m *measures) follow(root *post) {
	root.size = 1
	root.cascade = &cascade{root: root.origin, sharers: map[sim.Agent]struct{}{root.author: {}}, reached: map[sim.Agent]struct{}{}, levels: []int{1}, breadth: 1}
	for _, a := range root.viewers {
		root.cascade.reached[a] = struct{}{}
	}
	root.viewers = nil
	m.touch(root.cascade)
}

// reach notes that an agent was shown a post.
func (m *measures) reach(shown *post, a sim.Agent) {
	if c := shown.cascade; c != nil {
		c.reached[a] = struct{}{}
		m.touch(c)
	} else {
		shown.viewers = append(shown.viewers, a)
	}
}

func (m *measures) touch(c *cascade) {
	if !c.touched {
		c.touched, m.touched = true, append(m.touched, c)
	}
}

// grow adds a new repost or quote to its parent's cascade, in time that follows
// only its depth.
func (p *platform) grow(id postID) {
	leaf := p.post(id)
	parent := p.post(leaf.parent)
	if parent.cascade == nil {
		p.measures.follow(parent)
	}
	c := parent.cascade
	// Moving from the root down an edge brings that subtree nearer by one, and all else farther.
	n := float64(p.post(c.root).size)
	fromParent := c.depths
	for at := parent; ; at = p.post(at.parent) {
		if at.size++; at.depth == 0 {
			break
		}
		fromParent += n - 2*float64(at.size-1)
	}
	leaf.cascade, leaf.depth, leaf.size = c, parent.depth+1, 1
	c.wiener, c.depths, c.sharers[leaf.author] = c.wiener+fromParent+n, c.depths+float64(leaf.depth), struct{}{}
	if int(leaf.depth) == len(c.levels) {
		c.levels = append(c.levels, 0)
	}
	c.levels[leaf.depth]++
	c.breadth = max(c.breadth, c.levels[leaf.depth])
	p.measures.touch(c)
}

// stats takes size as distinct accounts, and structural virality as the mean
// distance between two posts of the tree (Goel and others, 2016), or 0 for one alone.
func (p *platform) stats(world string, c *cascade) postStats {
	root := p.post(c.root)
	pairs := float64(root.size) * float64(root.size-1) / 2
	return postStats{world, c.root, root.score(), len(c.sharers), len(c.levels) - 1, c.breadth, len(c.reached), c.wiener / math.Max(pairs, 1)}
}

// cascadeMetrics are means over the studied posts. column is in post_stats.
var cascadeMetrics = []struct {
	name, column, about string
	of                  func(postStats) float64
}{
	{"score", "score", "likes less dislikes", func(s postStats) float64 { return float64(s.Score) }},
	{"reach", "reached", "agents who were shown it or a share of it", func(s postStats) float64 { return float64(s.Reached) }},
	{"cascade_size", "size", "accounts in its cascade", func(s postStats) float64 { return float64(s.Size) }},
	{"cascade_depth", "depth", "longest chain of shares", func(s postStats) float64 { return float64(s.Depth) }},
	{"cascade_breadth", "breadth", "most shares at one depth", func(s postStats) float64 { return float64(s.Breadth) }},
	{"virality", "virality", "structural virality", func(s postStats) float64 { return s.Virality }},
}

func (p *platform) measureCascades(s *sim.Step) {
	m := &p.measures
	for _, c := range m.touched {
		if now := p.stats(s.World, c); now != c.recorded {
			if c.studied {
				for i, metric := range cascadeMetrics {
					m.totals[i] += metric.of(now) - metric.of(c.recorded)
				}
			}
			c.recorded = now
			m.statsTable.Add(s, now)
		}
		c.touched = false
	}
	m.touched = m.touched[:0]
	for i, metric := range cascadeMetrics {
		s.Measure(s.World+"."+metric.name, m.totals[i]/float64(m.studied))
	}
}
