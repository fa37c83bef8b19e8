package social

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/throng/throng/internal/world/social/activity"
	"github.com/throng/throng/internal/world/social/feed"
	"github.com/throng/throng/internal/world/social/hosted"
	"github.com/throng/throng/internal/world/social/measure"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// A platform carries out moves, whoever chose them. The site says whether one is
// possible and what it changes; the platform tells the other parts, and records it.
type platform struct {
	readsCodes bool        // its feed or its moderation does
	coded      site.PostID // the newest post that has been labelled for them
	*World
	sim.Society
	site     *site.Site
	profiles *site.Profiles
	feeds    *feed.Feeds
	cascades *measure.Cascades
	pull     *activity.Pull // nil without attention
	link     *hosted.Link   // nil unless it is connected to a real server

	inbox       *inbox
	images      *images
	moderator   *moderator
	assigner    *assigner
	experiences *experiences

	refreshes map[sim.Agent]uint32 // how many feeds each agent has had beyond its first
	failure   error                // of a refresh or a reading, where none can be returned
	joined    bool                 // the accounts have been set up on the server

	posts     sim.Table[postRow]
	following sim.Table[followingRow]
	messages  sim.Table[messageRow]
	statuses  sim.Table[hosted.StatusRow]
}

// A move is an attempt at an action, with what the run records of it.
type move struct {
	site.Move
	script sim.Script   // if the study wrote the text, which is read when it is used
	news   *sim.Reading // if the text warns or invites
	amount int          // of a purchase

	// Of a new post.
	subreddit int // from 1; 0 leaves it to chance
	treatment string
	score     int
	source    string // as the table posts has it; empty for an agent's own choice
	image     *attachment

	reason    string
	call      sim.Call
	forbidden bool // not among the agent's allowed actions
	data      details
}

// newMove returns a move whose text is on no topic, until it is read.
func newMove(a sim.Agent, action site.Action, target int64, text string) move {
	return move{Move: site.Move{Agent: a, Action: action, Target: target, Text: text, Claim: sim.Claim{Topic: sim.NoTopic}}}
}

// readAhead has a script's wordings for some agents read together, which spares a call for each as they post.
func (p *platform) readAhead(s *sim.Step, script sim.Script, agents []sim.Agent, text func(sim.Agent) string) {
	if script == nil || p.failure != nil || p.Psyche.RulesRead(s) {
		return
	}
	filled := make([]string, len(agents))
	for i, a := range agents {
		filled[i] = text(a)
	}
	_, p.failure = script.ReadFilled(s, filled)
}

// do carries out a move, or records why it is impossible. It returns the page
// that the move leads to, and whether it leads to one.
func (p *platform) do(s *sim.Step, m *move) (page []site.Item, looked bool) {
	if p.join(s); m.script != nil && p.failure == nil {
		text := m.image.after(m.Text)
		readingOf, err := m.script.ReadFilled(s, []string{text})
		if p.failure = err; err == nil {
			m.Claim, m.news = readingOf(text).Claim, newsIn(readingOf(text))
		}
	}
	if p.failure != nil { // so the step is never stored
		return nil, false
	}
	refusal := p.refusal(m)
	if refusal == "" && p.link != nil {
		image := cmp.Or(m.image, &attachment{})
		refusal = p.link.Relay(s, &m.Move, image.data, image.alt)
	}
	switch {
	case refusal != "":
	case site.Looks.Has(m.Action):
		page, looked = p.look(s, m), true
	default:
		p.apply(s, m)
		p.experiences.ofMove(s, m)
	}
	if p.record(s, m, refusal, page); refusal == "" {
		p.experiences.remember(s, m)
	}
	return page, looked
}

func (p *platform) refusal(m *move) site.Refusal {
	if m.HasImage = m.image != nil; m.forbidden {
		return "not allowed"
	}
	return p.site.Refusal(&m.Move)
}

// look returns the page that one of [site.Looks] leads to.
func (p *platform) look(s *sim.Step, m *move) []site.Item {
	switch a, size := m.Agent, p.FeedSize; m.Action {
	case site.OpenThread:
		if p.link != nil {
			return p.link.ThreadPage(a, m.Post(), size)
		}
		return p.site.ThreadPage(a, m.Post(), size)
	case site.SearchPosts:
		return p.feeds.Search(a, m.Text, size)
	case site.SearchHashtag:
		return p.feeds.Tagged(a, m.Text, size)
	case site.SearchUser:
		return p.profiles.Search(p.site, a, m.Text, size)
	case site.Trend:
		return p.feeds.Trending(s, a, size)
	case site.ListenFromGroup:
		return p.site.GroupsPage(a, size)
	}
	p.refreshes[m.Agent]++
	pages, err := p.buildFeeds(s, []sim.Agent{m.Agent}, p.refreshes[m.Agent])
	if p.failure = cmp.Or(p.failure, err); err != nil {
		return nil
	}
	return pages[0]
}

// buildFeeds returns each reader's feed. draw numbers the reader's feeds in this step, from 0 for the one that opens a visit.
func (p *platform) buildFeeds(s *sim.Step, readers []sim.Agent, draw uint32) ([][]site.Item, error) {
	if p.link == nil {
		return p.feeds.Build(s, p.feedSettings(), readers, draw)
	}
	p.join(s)
	return p.link.ReadFeeds(s, readers, p.FeedSize, draw == 0)
}

// apply carries out a move that is possible, and is not a look.
func (p *platform) apply(s *sim.Step, m *move) {
	vote, casts := m.Action.Vote()
	p.hearOwn(s, m)
	if vote > 0 && casts || m.Action == site.Repost {
		m.Side = p.sideOf(m.Agent, p.site.Original(m.Post()))
	}
	if p.site.Apply(&m.Move, s.Index); m.news != nil {
		p.experiences.keepNews(s, m)
	}
	switch a := m.Action; {
	case site.Publishes.Has(a):
		p.published(s, m)
	case vote != 0:
		origin := p.site.Post(m.Post()).Origin
		if !casts {
			vote = -vote
		} else if vote > 0 {
			p.feeds.Engage(m.Agent, origin)
		}
		p.cascades.Vote(origin, vote, s.AnswerWeight(m.Agent, m.call))
		p.changed(origin)
	case a == site.ReportPost:
		p.moderator.reported(s, p.site.Original(m.Post()), m.Text)
	case a == site.Follow:
		p.inbox.notify(m.Other(), notice{why: site.NewFollower, from: m.Agent})
	case a == site.SendMessage:
		m.data.Message = p.site.Messages()
		p.messages.Add(s, messageRow{s.World, m.data.Message, m.Agent, m.Target, sim.NoTarget, m.Text})
		p.inbox.notify(m.Other(), notice{site.DirectMessage, m.Agent, int64(m.data.Message)})
	case a == site.SendToGroup:
		m.data.Message = p.site.Messages()
		p.messages.Add(s, messageRow{s.World, m.data.Message, m.Agent, sim.NoTarget, int(m.Target), m.Text})
	case a == site.CreateGroup:
		m.data.Group = p.site.Groups()
	case a == site.EditProfile:
		p.profiles.SetBio(m.Agent, m.Text)
	case a.Aim() == site.ASubreddit:
		m.data.Name = p.Subreddits[m.Target-1].Name
	case a == site.PurchaseProduct:
		m.amount, m.data.Name = max(m.amount, 1), p.Products[m.Target-1]
	}
}

// sideOf is an agent's [site.Move.Side] on a post's topic or, if it has none, on the study's first.
func (p *platform) sideOf(a sim.Agent, approved *site.Post) int8 {
	if len(p.Psyche.Topics()) == 0 {
		return 0
	}
	switch attitude := p.Psyche.Attitude(a, max(approved.Claim.Topic, 0)); {
	case attitude < 0:
		return 1
	case attitude > 0:
		return 2
	}
	return 0
}

// changed tells feeds and measures that an original's counts have changed.
func (p *platform) changed(origin site.PostID) {
	p.feeds.Changed(origin)
	p.cascades.Changed(origin)
}

// record stores a move's event. A move on a repost is recorded as one on its original.
func (p *platform) record(s *sim.Step, m *move, refusal site.Refusal, page []site.Item) {
	event := sim.Event{
		Agent: m.Agent, Action: m.Action.String(), Target: m.Target, Value: float64(m.amount), Error: string(refusal), Reason: m.reason, Call: m.call,
	}
	if m.Action.OnPost() && p.site.Exists(m.Target) {
		if event.Target = int64(p.site.Post(m.Post()).Origin); event.Target != m.Target {
			m.data.Via = m.Post()
		}
	}
	if m.Action.TextKey() != "" && m.data.Post == 0 && m.data.Message == 0 {
		m.data.Text = m.Text
	}
	event.Data = m.data.encode(page)
	s.Event(event)
}

// A messageRow is one direct or group message.
type messageRow struct {
	World     string
	Message   int       // its id, from 1
	Agent     sim.Agent // who sent it
	Recipient int64     `table:"null"` // of a direct message
	GroupID   int       `table:"null"` // of a group message
	Content   string
}

// A followingRow is all that one agent follows, at the start and whenever that changes.
type followingRow struct {
	World     string
	Follower  sim.Agent
	Followees string // a JSON array of agents
}

// recordFollows stores the lists that have changed. They take a fraction of the space and time of a row for each follow.
func (p *platform) recordFollows(s *sim.Step) {
	var text []byte
	for _, a := range p.site.Follows.TakeChanged() {
		text = append(text[:0], '[')
		for i, followee := range p.site.Follows.Followees(a) {
			if i > 0 {
				text = append(text, ',')
			}
			text = strconv.AppendUint(text, uint64(followee), 10)
		}
		p.following.Add(s, followingRow{s.World, a, string(append(text, ']'))})
	}
}

// details is the data of an event.
type details struct {
	Post      site.PostID // that it made
	Via       site.PostID // the repost through which it reached its target
	Message   int
	Group     int    // that it made
	Name      string // of the product or subreddit
	Text      string // unless a post or message holds it
	Response  string // to an interview
	Suggested string
	Bot       string
	Scripted  bool
}

// encode writes the details that are set, and the ids on the page that the event
// led to, as a JSON object. json.Marshal would cost more than the action itself.
func (d *details) encode(page []site.Item) string {
	b := make([]byte, 0, 128)
	key := func(name string) []byte { return append(append(append(b, `,"`...), name...), `":`...) }
	number := func(name string, value int) {
		if value != 0 {
			b = strconv.AppendInt(key(name), int64(value), 10)
		}
	}
	text := func(name, value string) {
		if value != "" {
			encoded, _ := json.Marshal(value) // text
			b = append(key(name), encoded...)
		}
	}
	number("post_id", int(d.Post))
	number("via", int(d.Via))
	number("message_id", d.Message)
	number("group_id", d.Group)
	text("name", d.Name)
	text("text", d.Text)
	text("response", d.Response)
	if found := appendIDs(make([]byte, 0, 64), page); len(found) > 0 {
		b = append(append(append(key("found"), '['), found[1:]...), ']')
	}
	text("suggested", d.Suggested)
	text("bot", d.Bot)
	if d.Scripted {
		b = append(key("scripted"), "true"...)
	}
	if len(b) == 0 {
		return "{}"
	}
	b[0] = '{'
	return string(append(b, '}'))
}

// appendIDs puts a comma before each id.
func appendIDs(b []byte, page []site.Item) []byte {
	for _, found := range page {
		if found.Noun != site.AMessage {
			b = strconv.AppendInt(append(b, ','), found.ID, 10)
		}
	}
	return b
}
