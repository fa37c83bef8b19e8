package social

import (
	"cmp"
	"math"
	"strconv"

	"github.com/throng/throng/internal/world/social/measure"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/internal/world/social/visit"
	"github.com/throng/throng/sim"
)

// A pageRow is the posts of one page that an agent was shown. The view impressions has a row for each.
type pageRow struct {
	World  string
	Agent  sim.Agent
	Source string // feed, or the action that led to the page
	Posts  string // JSON: [post, position, score, rank] each, and then 1 if it is promoted
}

// A page is what one reader is shown.
type page struct {
	reader sim.Agent
	look   site.Action // that led to it; NoAction for the feed that opens a visit
	items  []site.Item

	// For a visit; see [visit.View].
	role      int
	suggested site.Action
	query     string
	ledBy     sim.Call
	story     *visit.Story
}

// A pageLog records the pages that are shown, and measures what reaches their readers.
type pageLog struct {
	*platform
	exposure *measure.Exposure
	table    sim.Table[pageRow]
}

// add records pages, each for a different reader. seen says that they are a visit's, and not a scripted look's.
func (l *pageLog) add(s *sim.Step, pages []page, seen bool) {
	encoded := make([]string, len(pages))
	s.Parallel(len(pages), func(from, to int) {
		var buffer []byte
		for i := from; i < to; i++ {
			buffer = l.appendPosts(buffer[:0], pages[i].items)
			encoded[i] = string(buffer)
			for _, shown := range pages[i].items {
				if shown.Noun == site.APost && seen {
					l.feeds.MarkSeen(pages[i].reader, l.site.Post(shown.Post()).Origin)
				}
			}
		}
	})
	for i, page := range pages {
		if encoded[i] != "" {
			l.table.Add(s, pageRow{s.World, page.reader, cmp.Or(page.look.String(), "feed"), encoded[i]})
		}
		if !seen {
			continue
		}
		l.exposure.Add(s, page.reader, page.ledBy, page.items, l.cascades.Studied)
		for _, shown := range page.items {
			if shown.Noun == site.APost {
				l.cascades.Reach(shown.Post(), page.reader)
			}
		}
	}
}

// appendPosts writes pageRow.Posts, or nothing if the page has no post but in notifications.
func (l *pageLog) appendPosts(b []byte, page []site.Item) []byte {
	for i, shown := range page {
		if shown.Noun != site.APost || shown.Notice != site.NoNotice {
			continue
		}
		score := math.NaN()
		if origin := l.site.Original(shown.Post()); l.Scores {
			score = l.site.ShownScore(origin.Likes, origin.Dislikes)
		}
		b = strconv.AppendInt(append(b, ",["...), shown.ID, 10)
		for _, number := range [...]float64{float64(i + 1), score, shown.Rank} {
			b = appendNumber(append(b, ','), number)
		}
		if shown.Promoted {
			b = append(b, ",1"...)
		}
		b = append(b, ']')
	}
	if len(b) == 0 {
		return b
	}
	b[0] = '['
	return append(b, ']')
}

// appendNumber writes JSON with ten significant digits, which hold any post's id.
func appendNumber(b []byte, x float64) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(b, "null"...)
	case x == float64(int32(x)):
		return strconv.AppendInt(b, int64(x), 10)
	}
	return strconv.AppendFloat(b, x, 'g', 10, 64)
}
