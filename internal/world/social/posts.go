package social

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/sim"
)

// postID counts from 1; 0 is none. Comments are posts too.
type postID int32

type postKind uint8

const (
	originalKind postKind = iota
	replyKind
	repostKind
	quoteKind
)

func (k postKind) String() string { return [...]string{"post", "reply", "repost", "quote"}[k] }

type post struct {
	author    sim.Agent
	step      int32
	origin    postID // the post whose text and counts it shows: itself, unless a repost
	before    postID // its author's previous post
	kind      postKind
	subreddit uint8 // from 1; 0 is none
	docketed  bool  // sent to be judged
	flagged   bool
	removed   bool
	boost     float32 // multiplies its rank

	likes, dislikes, shares, replies, reports int32
	sides                                     [2]int32 // likes and shares from those against, and for, its topic
	lastChange                                int      // to those counts, by its number in the log

	parent      postID // what it answers, quotes or reposts, as its author saw it
	thread      postID // the post at the top of its thread
	latestReply postID // in the thread under it
	priorReply  postID // in its thread
	depth, size int32  // in its cascade: its distance from the root, and the posts from it down

	text    string
	label   string // that a moderator put on it
	claim   sim.Claim
	vector  []float32
	cascade *cascade    // nil unless it is studied, shared or a share
	viewers []sim.Agent // who were shown it while it had no cascade
}

func (p *post) score() int      { return int(p.likes - p.dislikes) }
func (p *post) engagement() int { return int(p.likes + p.shares + p.replies) }

// An engagement is one agent's dealings with one post.
type engagement struct {
	agent sim.Agent
	post  postID
}

type marks struct {
	vote               int8
	side               int8 // that its like was counted for, from 1; 0 is none
	reposted, reported bool
}

// postsPerBlock lets the list of posts grow without being moved.
const postsPerBlock = 1024

type posts struct {
	blocks  []*[postsPerBlock]post
	newest  postID
	latest  []postID // by author
	engaged []postID // by agent: the origin it last wrote, liked or shared
	marks   map[engagement]marks
	table   sim.Table[postRow]
}

type postRow struct {
	World     string
	Post      postID
	Agent     sim.Agent
	Kind      string
	Parent    postID `table:"null"`
	Content   string
	Topic     string `table:"null"`
	Stance    float64
	Treatment string `table:"null"`
	Planted   int    // the score that it started with
	Subreddit string `table:"null"`
	Source    string
}

func newPosts(env *sim.Env) posts {
	agents := env.People.Len()
	return posts{latest: make([]postID, agents), engaged: make([]postID, agents), marks: map[engagement]marks{}, table: sim.NewTable[postRow](env, "posts", sim.RecordEvents)}
}

func (p *posts) post(id postID) *post     { return &p.blocks[id/postsPerBlock][id%postsPerBlock] }
func (p *posts) original(id postID) *post { return p.post(p.post(id).origin) }
func (p *posts) exists(id int64) bool     { return id >= 1 && id <= int64(p.newest) }

func (p *platform) loadEarlierPosts(env *sim.Env) {
	for a := range sim.Agent(env.People.Len()) {
		earlier, _ := env.People.Value(a, "previous_tweets").([]any)
		for _, text := range earlier {
			if m := (move{agent: a, text: fmt.Sprint(text)}); strings.TrimSpace(m.text) != "" {
				p.write(env.Step, &m)
				p.Psyche.Remember(env.Step, a, m.memory)
			}
		}
	}
}

// source says who had a post written.
func (m *move) source() string {
	switch {
	case m.action == nil:
		return "earlier"
	case m.data.Bot != "":
		return "bot"
	case m.introduces:
		return "introduction"
	case m.promoted:
		return "promoted"
	case m.data.Scripted:
		return "timeline"
	}
	return "agent"
}

func (p *platform) publish(s *sim.Step, m *move, kind postKind, parent postID) {
	p.newest++
	id := p.newest
	if int(id/postsPerBlock) == len(p.blocks) {
		p.blocks = append(p.blocks, new([postsPerBlock]post))
	}
	made := p.post(id)
	*made = post{author: m.agent, kind: kind, step: int32(s.Index), parent: parent, origin: id, thread: id, before: p.latest[m.agent], text: m.text, boost: 1}
	row := postRow{World: s.World, Post: id, Agent: m.agent, Kind: kind.String(), Parent: parent, Stance: math.NaN(), Source: m.source()}
	switch {
	case kind == repostKind:
		made.origin, made.text, made.claim = p.post(parent).origin, "", p.original(parent).claim
	case m.claim != nil:
		made.claim = *m.claim
	default:
		made.claim = p.Psyche.Read(m.text)
	}
	if parent == 0 {
		made.subreddit = p.chooseSubreddit(s, m)
		row.Parent, row.Treatment = -1, p.deal(s, m, made)
		if row.Treatment != "" || row.Source != "agent" && row.Source != "bot" && !m.introduces || p.Observed != nil && id == p.Observed.post() {
			p.measures.study(made)
		}
	} else {
		made.subreddit = p.original(parent).subreddit
	}
	if made.claim.Topic != sim.NoTopic {
		row.Topic, row.Stance = p.Psyche.Topics()[made.claim.Topic].Name, made.claim.Stance
	}
	if made.subreddit != 0 {
		row.Subreddit = p.Subreddits[made.subreddit-1].Name
	}
	if kind != replyKind || !p.site.forum {
		p.latest[m.agent] = id
		p.list(id)
	}
	row.Content, row.Planted, m.data.Post, p.engaged[m.agent] = made.text, made.score(), id, made.origin
	if p.table.Add(s, row); kind != repostKind {
		p.attach(s, id, m.image)
	}
	p.notifyMentioned(made)
}

func (p *platform) write(s *sim.Step, m *move) string {
	p.publish(s, m, originalKind, 0)
	m.memory = "You posted: " + quoted(m.text)
	return ""
}

func (p *platform) comment(s *sim.Step, m *move) string {
	parent := p.original(postID(m.target))
	p.publish(s, m, replyKind, parent.origin)
	made, top := p.post(p.newest), p.post(parent.thread)
	made.thread, made.priorReply, top.latestReply = parent.thread, top.latestReply, p.newest
	if parent.replies++; top != parent {
		top.replies++
	}
	p.touch(top)
	p.notify(parent.author, notice{how: createComment, from: m.agent, id: int64(p.newest)})
	m.memory = "You replied to " + p.name(parent.author) + ": " + quoted(m.text)
	return ""
}

func (p *platform) repost(s *sim.Step, m *move) string {
	origin := p.original(postID(m.target))
	key := engagement{m.agent, origin.origin}
	had := p.marks[key]
	if had.reposted {
		return "already reposted"
	}
	had.reposted = true
	p.marks[key], m.memory = had, "You reposted: "+quoted(origin.text)
	p.share(s, m, repostKind)
	return ""
}

func (p *platform) quote(s *sim.Step, m *move) string {
	author := p.original(postID(m.target)).author
	p.share(s, m, quoteKind)
	p.notify(author, notice{how: quotePost, from: m.agent, id: int64(p.newest)})
	m.memory = "You quoted " + p.name(author) + ": " + quoted(m.text)
	return ""
}

func (p *platform) share(s *sim.Step, m *move, kind postKind) {
	seen := postID(m.target)
	origin := p.original(seen)
	p.publish(s, m, kind, seen)
	if origin.shares++; kind == repostKind {
		p.countSide(origin, m.agent)
	}
	p.touch(origin)
	p.grow(p.newest)
	if origin.flagged && kind == repostKind {
		p.punish(s, m.agent, origin.origin, p.post(seen).author)
	}
}

// countSide notes which side of the post's topic, or else of the first, an
// approving agent is on. It returns that side, from 1, or 0 for neither.
func (p *platform) countSide(approved *post, a sim.Agent) (side int8) {
	if len(p.Psyche.Topics()) == 0 {
		return 0
	}
	if attitude := p.Psyche.Attitude(a, max(approved.claim.Topic, 0)); attitude != 0 {
		side = 1 + int8(max(math.Copysign(1, attitude), 0))
		approved.sides[side-1]++
	}
	return side
}

var voteWords = map[int8]string{1: "liked", -1: "disliked"}

func (p *post) count(vote int8, change int32) {
	if vote > 0 {
		p.likes += change
	} else {
		p.dislikes += change
	}
}

// casting is the action that gives a vote. A contrary one must be withdrawn first.
func casting(vote int8) func(*platform, *sim.Step, *move) string {
	return func(p *platform, _ *sim.Step, m *move) string {
		origin := p.original(postID(m.target))
		key := engagement{m.agent, origin.origin}
		had := p.marks[key]
		if had.vote != 0 {
			return "already " + voteWords[had.vote]
		}
		if origin.author == m.agent && !p.SelfVotes {
			return "own post"
		}
		had.vote = vote
		if origin.count(vote, 1); vote > 0 {
			p.engaged[m.agent], had.side = origin.origin, p.countSide(origin, m.agent)
		}
		p.marks[key], m.memory = had, "You "+voteWords[vote]+": "+quoted(origin.text)
		p.touch(origin)
		return ""
	}
}

func withdrawing(vote int8) func(*platform, *sim.Step, *move) string {
	return func(p *platform, _ *sim.Step, m *move) string {
		origin := p.original(postID(m.target))
		key := engagement{m.agent, origin.origin}
		had := p.marks[key]
		if had.vote != vote {
			return "not " + voteWords[vote]
		}
		if had.side != 0 {
			origin.sides[had.side-1]--
		}
		had.vote, had.side = 0, 0
		p.marks[key] = had
		origin.count(vote, -1)
		p.touch(origin)
		return ""
	}
}
