package social

import (
	"context"
	"slices"

	"github.com/throng/throng/sim"
)

// pagesRead is the most pages of a timeline that one feed costs.
const pagesRead = 3

// readFeeds is buildFeeds on a server.
func (p *platform) readFeeds(s *sim.Step, readers []sim.Agent, arriving bool) ([][]item, error) {
	p.join(s)
	if arriving && len(readers) > 0 {
		p.settle(s)
	}
	feeds := make([][]item, len(readers))
	for i, a := range readers {
		feeds[i] = p.readFeed(s, a)
	}
	return feeds, p.remote.failure
}

// readFeed goes down a home timeline, page by page, until the feed is full or a
// page holds something that the reader has seen, or that an earlier run left.
func (p *platform) readFeed(s *sim.Step, a sim.Agent) (feed []item) {
	r, next := p.remote, ""
	for range pagesRead {
		page := exchange(r, s, a, "home "+next, func(ctx context.Context) (Listing, error) { return r.server.Home(ctx, r.accounts[a], next) })
		caughtUp := false
		for _, status := range page.Statuses {
			origin, outside := p.take(status)
			caughtUp = caughtUp || origin == 0 && !outside || slices.Contains(p.feeds.seen[a], origin)
			id := p.carrierOf(a, origin, status.Booster)
			if id != 0 && len(feed) < p.FeedSize && p.fresh(a, id) && !slices.ContainsFunc(feed, func(earlier item) bool { return p.post(postID(earlier.id)).origin == origin }) {
				feed = append(feed, item{noun: aPost, id: int64(id), followed: true, rank: float64(id)})
			}
		}
		if next = page.Next; caughtUp || next == "" || len(feed) == p.FeedSize {
			break
		}
	}
	return feed
}

// take returns the post that a status is, or 0, and gives it the server's counts.
// outside is whether it came from an account that is not an agent's.
func (p *platform) take(status Status) (id postID, outside bool) {
	r := p.remote
	for _, account := range []string{status.Author, status.Booster} {
		if _, ours := r.agentOf[account]; !ours && account != "" && status.ID != "" {
			r.outsiders[account+" "+status.ID], outside = true, true
		}
	}
	if id = r.postOf[status.ID]; id == 0 {
		return 0, outside
	}
	if held := p.post(id); held.likes != status.Likes || held.shares != status.Shares || held.replies != status.Replies {
		held.likes, held.shares, held.replies = status.Likes, status.Shares, status.Replies
		p.touch(held)
	}
	return id, outside
}

// carrierOf returns the post by which a listed one reaches a reader, or 0. That is
// the boost if the reader follows who made it: some servers name the latest booster, whoever that is.
func (p *platform) carrierOf(reader sim.Agent, origin postID, booster string) postID {
	if origin == 0 {
		return 0
	}
	by, boosted := p.remote.agentOf[booster]
	if boosted && p.follows.has(reader, by) {
		if id := p.repostBy(by, origin); id != 0 {
			return id
		}
	}
	if p.follows.has(reader, p.post(origin).author) {
		return origin
	}
	for _, followee := range p.follows.followees[reader] {
		if id := p.repostBy(followee, origin); id != 0 {
			return id
		}
	}
	return 0
}

func (p *platform) repostBy(a sim.Agent, origin postID) postID {
	if !p.marks[engagement{a, origin}].reposted {
		return 0
	}
	id := p.latest[a]
	for p.post(id).kind != repostKind || p.post(id).origin != origin {
		id = p.post(id).before
	}
	return id
}

// undelivered takes from an agent's unread notices those that the server does not
// list yet, and returns them. An agent with none costs no request.
func (p *platform) undelivered(s *sim.Step, a sim.Agent) (held []notice) {
	r := p.remote
	if r == nil || len(p.chat.unread[a]) == 0 {
		return nil
	}
	listed := exchange(r, s, a, "notifications", func(ctx context.Context) (Listing, error) { return r.server.Notifications(ctx, r.accounts[a]) })
	for _, status := range listed.Statuses {
		p.take(status)
	}
	var delivered []notice
	for _, n := range p.chat.unread[a] {
		if slices.ContainsFunc(listed.Statuses, func(status Status) bool {
			switch n.how {
			case follow:
				return status.ID == "" && status.Author == r.accounts[n.from].ID
			case sendMessage:
				return r.messageOf[status.ID] == int(n.id)
			}
			return r.postOf[status.ID] == postID(n.id)
		}) {
			delivered = append(delivered, n)
		} else {
			held = append(held, n)
		}
	}
	p.chat.unread[a] = delivered
	return held
}

// fetchThread makes ready the page of an opened post, the top of its thread, and the newest of the rest.
func (p *platform) fetchThread(s *sim.Step, m *move) (refusal string) {
	r, opened, status := p.remote, p.original(postID(m.target)), p.statusAimedAt(m)
	listed := exchange(r, s, m.agent, "thread "+status, func(ctx context.Context) (Listing, error) {
		return r.server.Thread(ctx, r.accounts[m.agent], status)
	})
	ids, rest := []postID{opened.origin}, []postID(nil)
	for _, status := range listed.Statuses {
		switch id, _ := p.take(status); {
		case id == 0 || id == opened.origin || !p.visible(m.agent, id):
		case id == opened.thread:
			ids = append(ids, id)
		default:
			rest = append(rest, id)
		}
	}
	slices.Sort(rest)
	room := min(max(p.FeedSize, 2)-len(ids), len(rest))
	r.opened = p.itemsOf(m.agent, slices.Compact(slices.Sorted(slices.Values(append(ids, rest[len(rest)-room:]...)))))
	return listed.Refusal
}

func (p *platform) measureOutsiders(s *sim.Step) {
	if p.remote != nil {
		s.Measure(s.World+".outside_statuses", float64(len(p.remote.outsiders)))
	}
}
