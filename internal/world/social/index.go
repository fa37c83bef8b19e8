package social

import (
	"cmp"
	"slices"

	"github.com/throng/throng/sim"
)

const (
	chartLength = 1000 // how many posts a chart holds
	// changesRescored is how far back a chart looks when its score has changed.
	changesRescored = 20 * chartLength
)

// A changeLog numbers, from 1, the changes to posts' counts, and keeps the latest.
type changeLog struct {
	latest            []postID
	count, beforeStep int
}

// trim ends a step. It keeps all that a chart needs if it is read in every step.
func (l *changeLog) trim() {
	kept := max(l.count-l.beforeStep, changesRescored)
	l.latest, l.beforeStep = l.latest[max(len(l.latest)-kept, 0):], l.count
}

// changedAfter lists the posts that changed after the nth change, some perhaps
// twice. If the log no longer goes back so far, it asks every post.
func (p *platform) changedAfter(n int) (ids []postID) {
	if log := &p.feeds.changes; log.count-n <= len(log.latest) {
		return log.latest[len(log.latest)-(log.count-n):]
	}
	for id := postID(1); id <= p.newest; id++ {
		if p.post(id).lastChange > n {
			ids = append(ids, id)
		}
	}
	return ids
}

// A chart is the best posts by a score that is the same for every reader. It
// is kept up from the posts that changed, so its cost does not grow with the platform.
type chart struct {
	ids  []postID
	read int // how many changes it has seen
	step int
	// stale is set when the score itself has changed.
	stale bool
}

// top brings the chart up to date and returns it, best first.
func (c *chart) top(p *platform, s *sim.Step, score func(*post) float64) []postID {
	changes := p.feeds.changes.count
	if c.read == changes && c.step == s.Index && !c.stale {
		return c.ids
	}
	if c.stale {
		c.read = max(min(c.read, changes-changesRescored), 0)
	}
	type scored struct {
		id    postID
		score float64
	}
	ids := slices.Concat(c.ids, p.changedAfter(c.read))
	slices.Sort(ids)
	var all []scored
	for _, id := range slices.Compact(ids) {
		if post := p.post(id); !post.removed && post.kind != repostKind && (post.kind != replyKind || !p.site.forum) {
			all = append(all, scored{id, score(post)})
		}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) })
	*c = chart{ids: c.ids[:0], read: changes, step: s.Index}
	for _, best := range all[:min(len(all), chartLength)] {
		c.ids = append(c.ids, best.id)
	}
	return c.ids
}

// list makes a new post a candidate for feeds.
func (p *platform) list(id postID) {
	made := p.post(id)
	p.feeds.listed = append(p.feeds.listed, id)
	if made.subreddit != 0 {
		p.forums.posts[made.subreddit-1] = append(p.forums.posts[made.subreddit-1], id)
	}
	p.touch(made)
}

// touch notes that a post's counts have changed.
func (p *platform) touch(changed *post) {
	log := &p.feeds.changes
	log.latest, log.count = append(log.latest, changed.origin), log.count+1
	p.post(changed.origin).lastChange = log.count
	if changed.cascade != nil {
		p.measures.touch(changed.cascade)
	}
}
