package feed

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/world/social/site"
)

const (
	chartLength = 1000 // how many posts a chart holds
	// changesRescored is how far back a chart looks when its score has changed.
	changesRescored = 20 * chartLength
)

// A changeLog numbers, from 1, the changes to posts' counts, and keeps the latest.
type changeLog struct {
	latest            []site.PostID
	last              []int // by post: the number of its last change
	count, beforeStep int
}

func (l *changeLog) add(id site.PostID) {
	if int(id) >= len(l.last) {
		l.last = append(l.last, make([]int, int(id)+1-len(l.last))...)
	}
	l.latest, l.count = append(l.latest, id), l.count+1
	l.last[id] = l.count
}

// trim ends a step. It keeps all that a chart needs if it is read in every step.
func (l *changeLog) trim() {
	kept := max(l.count-l.beforeStep, changesRescored)
	l.latest, l.beforeStep = l.latest[max(len(l.latest)-kept, 0):], l.count
}

// after lists the posts that changed after the nth change, some perhaps
// twice. If the log no longer goes back so far, it looks at every post.
func (l *changeLog) after(n int) (ids []site.PostID) {
	if l.count-n <= len(l.latest) {
		return l.latest[len(l.latest)-(l.count-n):]
	}
	for id, last := range l.last {
		if last > n {
			ids = append(ids, site.PostID(id))
		}
	}
	return ids
}

// A chart is the best posts by a score that is the same for every reader. It
// is kept up from the posts that changed, so its cost does not grow with the platform.
type chart struct {
	ids   []site.PostID
	read  int // how many changes it has seen
	step  int
	stale bool // the score itself has changed
}

// top brings the chart up to date and returns it, best first.
func (c *chart) top(f *Feeds, step int, score func(*site.Post) float64) []site.PostID {
	changes := f.changes.count
	if c.read == changes && c.step == step && !c.stale {
		return c.ids
	}
	if c.stale {
		c.read = max(min(c.read, changes-changesRescored), 0)
	}
	// Those that stay are mostly in order already, which makes sorting them apart quick.
	kept := f.ranked(slices.DeleteFunc(c.ids, func(id site.PostID) bool { return f.changes.last[id] > c.read }), score)
	changed := f.ranked(slices.Compact(slices.Sorted(slices.Values(f.changes.after(c.read)))), score)
	*c = chart{ids: c.ids[:0], read: changes, step: step}
	for len(c.ids) < chartLength && len(kept)+len(changed) > 0 {
		if len(kept) == 0 || len(changed) > 0 && changed[0].compare(kept[0]) < 0 {
			kept, changed = changed, kept
		}
		c.ids, kept = append(c.ids, kept[0].id), kept[1:]
	}
	return c.ids
}

type scored struct {
	id    site.PostID
	score float64
}

// compare puts the better post first, and of equals the newer.
func (s scored) compare(other scored) int {
	if order := cmp.Compare(other.score, s.score); order != 0 {
		return order
	}
	return cmp.Compare(other.id, s.id)
}

// ranked scores and orders the posts that a chart may hold.
func (f *Feeds) ranked(ids []site.PostID, score func(*site.Post) float64) []scored {
	all := make([]scored, 0, len(ids))
	for _, id := range ids {
		if post := f.site.Post(id); !post.Removed && post.Kind != site.RepostKind && f.site.Listed(post) {
			all = append(all, scored{id, score(post)})
		}
	}
	slices.SortFunc(all, scored.compare)
	return all
}
