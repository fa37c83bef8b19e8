package social

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/world/social/activity"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/internal/world/social/visit"
	"github.com/throng/throng/sim"
)

// A Schedule is a world that takes up agents' time, as a city does.
type Schedule interface {
	Free(*sim.Step, sim.Agent) bool
}

// stories are what agents have lived through in other worlds, and could post about.
type stories interface {
	// Story is an agent's latest experience with a Tell, unless it has been told. Otherwise it is the zero value.
	Story(sim.Agent) sim.Experience
	// Told says that the story has come to the agent's mind on a visit, or been let go.
	Told(sim.Agent)
}

const (
	productsShown = 2 // how many a first page offers
	// visitorsAtOnce bounds the views that are held in memory.
	visitorsAtOnce = 1 << 15
)

// visits brings agents to a platform, asks what they do there, and has it done.
type visits struct {
	*platform
	terms    *visit.Platform
	activity *activity.Activity
	pages    *pageLog
	bots     *bots
	schedule Schedule // or nil
	stories  stories

	summoned []sim.Agent // whom the timeline sends in this step
	delayed  sim.Queue[*move]

	count             int
	suggested, heeded float64 // visits, weighted by agent
}

func (vs *visits) kind() *sim.Kind[visit.View, visit.Answer] {
	vs.terms.ExtraFields = slices.Concat(vs.Psyche.Says(), vs.Psyche.Question()) // a world that starts later can add to them
	return vs.terms.Kind(vs.FeedSize+vs.Notifications+min(len(vs.Products), productsShown), vs.PostLength)
}

// run holds a step's visits. Those who look further decide again, in
// rounds, each on the platform as the round before left it.
func (vs *visits) run(s *sim.Step) error {
	pages, err := vs.arrive(s)
	vs.count += len(pages)
	for round := 0; err == nil && len(pages) > 0; round++ {
		var choices []choice
		if choices, err = vs.decide(s, round, pages); err != nil {
			return err
		}
		var next []page
		for i := range choices {
			c, from := &choices[i], &pages[i]
			if items, stays := vs.act(s, round, from, c); stays {
				next = append(next, page{reader: c.Agent, look: c.Action, items: items, role: from.role, query: c.Text, ledBy: c.call})
			}
		}
		pages, err = next, cmp.Or(vs.link.Err(), vs.failure, vs.feeds.Embed(s.Context(), nil))
		if err == nil && len(pages) > 0 {
			err = vs.codePosts(s)
		}
	}
	return err
}

// decide shows a round's pages, and returns what each reader chose, with its text read. The platform stays as it is.
func (vs *visits) decide(s *sim.Step, round int, pages []page) ([]choice, error) {
	vs.pages.add(s, pages, true)
	if err := vs.images.readLibrary(s); err != nil {
		return nil, err
	}
	if err := vs.hearPages(s, pages); err != nil {
		return nil, err
	}
	if err := vs.images.view(s, pages); err != nil {
		return nil, err
	}
	kind, choices := vs.kind(), make([]choice, 0, len(pages))
	var decisions []visit.Decision
	for some := range slices.Chunk(pages, visitorsAtOnce) {
		if decisions == nil || !kind.Instant(s) { // any other mind may keep a view
			decisions = make([]visit.Decision, len(some))
		}
		decisions = decisions[:len(some)]
		vs.describe(s, round, decisions, some)
		if err := kind.Ask(s, decisions); err != nil {
			return nil, err
		}
		for i := range decisions {
			choices = append(choices, vs.take(s, &decisions[i]))
		}
	}
	return choices, vs.readChoices(s, choices)
}

// arrive draws the visitors, and builds their first pages.
func (vs *visits) arrive(s *sim.Step) ([]page, error) {
	writers := vs.activity.Writers(s)
	visitors := slices.Concat(vs.activity.Visitors(s, vs.Activation), writers, vs.pull.Visitors(s, vs.feeds.Eligible), vs.summoned)
	vs.summoned = nil
	slices.Sort(visitors)
	visitors = slices.DeleteFunc(slices.Compact(visitors), func(a sim.Agent) bool {
		return vs.site.Banned(a) || vs.bots.runs(a) || vs.schedule != nil && vs.WhenFree && !vs.schedule.Free(s, a)
	})
	// Acting in a random order gives no agent the newest posts by its id.
	s.Draws("order").Shuffle(visitors)
	if err := vs.feeds.Embed(s.Context(), visitors); err != nil {
		return nil, err
	}
	feeds, err := vs.buildFeeds(s, visitors, 0)
	if err != nil {
		return nil, err
	}
	pages, draws := make([]page, len(visitors)), s.Draws("page")
	for i, a := range visitors {
		p, r := &pages[i], draws.For(a, 0)
		p.reader, p.role = a, roleOf(vs.terms, a)
		role := &vs.terms.Roles[p.role]
		if p.suggested = role.Suggested[r.Pick(role.Shares)]; role.Allowed.Has(site.CreatePost) {
			if _, writing := slices.BinarySearch(writers, a); writing {
				p.suggested = site.CreatePost
			}
			p.story = vs.recallStory(s, a)
		}
		p.items = append(vs.feeds.Advertise(a, feeds[i], vs.FeedSize), vs.inbox.take(s, a, vs.Notifications, vs.link)...)
		first := r.IntN(max(len(vs.Products), 1))
		for n := 0; n < min(len(vs.Products), productsShown) && role.Allowed.Has(site.PurchaseProduct); n++ {
			p.items = append(p.items, site.Item{Noun: site.AProduct, ID: int64((first+n)%len(vs.Products) + 1)})
		}
	}
	return pages, vs.link.Err()
}

// recallStory returns what a visitor has lived through in another world, if that is on its mind. Either way the story is used up.
func (vs *visits) recallStory(s *sim.Step, a sim.Agent) *visit.Story {
	e := vs.stories.Story(a)
	if e.Tell == "" || vs.Stories == 0 {
		return nil
	}
	vs.stories.Told(a)
	if r := s.Draws("stories").For(a, 0); r.Float64() >= vs.Stories {
		return nil
	}
	if e.Claim.Topic != sim.NoTopic && !vs.Psyche.Heard(a, e.Claim.Topic) || e.Claim == (sim.Claim{}) {
		e.Claim = sim.Claim{Topic: sim.NoTopic}
	}
	return &visit.Story{Happened: cmp.Or(e.Text, e.Tell), Text: e.Tell, Reading: sim.Reading{Claim: e.Claim, Warning: e.Warning, Invite: e.Invite}}
}

// describe makes each decision of all that a reader meets on its page now. It reuses the decisions' lists.
func (vs *visits) describe(s *sim.Step, round int, decisions []visit.Decision, pages []page) {
	layout := visit.Layout{Scores: vs.Scores, FeedSize: vs.FeedSize, PostLength: vs.PostLength, Preview: vs.PreviewLength}
	draws := s.Draws("tending")
	s.Parallel(len(decisions), func(from, to int) {
		for i := from; i < to; i++ {
			p, v, a := &pages[i], &decisions[i].View, pages[i].reader
			decisions[i] = visit.Decision{Agent: a, N: uint32(round), View: visit.View{
				Agent: a, Role: p.role, Suggested: p.suggested, Look: p.look, Query: p.query, LedBy: p.ledBy,
				Last: round == vs.Rounds-1, Layout: layout, Followers: vs.site.Follows.Followers(a), Bio: vs.profiles.EditedBio(a),
				Pictures: vs.images.offered(a), Attitudes: v.Attitudes[:0], Details: v.Details[:0],
				Page: append(v.Page[:0], make([]visit.Item, len(p.items))...),
			}}
			if p.story != nil {
				v.Story = *p.story
			}
			for topic := range vs.terms.Topics {
				v.Attitudes = append(v.Attitudes, vs.Psyche.Attitude(a, topic))
			}
			for j := range v.Page {
				v.Attach(&v.Page[j], vs.describeItem(s, a, &p.items[j], &v.Page[j]))
			}
			if vs.terms.HasCharacter {
				v.Character = visit.CharacterOf(vs.experiences.character, v, draws.For(a, uint32(round)))
			}
		}
	})
}

// showsParent reports whether an item's page can give what its original answers or quotes. A notification does not.
func (p *platform) showsParent(reader sim.Agent, item *site.Item, origin *site.Post) bool {
	return origin.Parent != 0 && item.Notice == site.NoNotice && p.site.Visible(reader, origin.Parent)
}

func (vs *visits) describeItem(s *sim.Step, reader sim.Agent, item *site.Item, to *visit.Item) (detail visit.Detail) {
	to.ID, to.Noun, to.Notice, to.Followed, to.Promoted = item.ID, item.Noun, item.Notice, item.Followed, item.Promoted
	to.Speaker, to.Author, to.Claim.Topic = sim.Nobody, sim.Nobody, sim.NoTopic
	switch item.Noun {
	case site.APost:
		carrier, origin := vs.site.Post(item.Post()), vs.site.Original(item.Post())
		to.Speaker, to.Author, to.Text, to.Claim, detail.Label = carrier.Author, origin.Author, origin.Text, origin.Claim, origin.Label
		to.Likes, to.Dislikes, to.Shares, to.Replies, to.Reports = origin.Likes, origin.Dislikes, origin.Shares, origin.Replies, origin.Reports
		to.Novel = item.Novel
		to.Repost, to.Comment, to.Subreddit, to.Age = carrier != origin, origin.Kind == site.ReplyKind, origin.Subreddit, carrier.Age(s)
		to.Interest, to.Influence = vs.feeds.Interest(reader, origin.Origin), vs.feeds.Influence(to.Speaker)
		if to.Parent = int32(origin.Parent); item.Notice == site.NoNotice {
			detail.Picture = vs.images.describe(reader, origin.Origin)
		}
		if origin.Parent == 0 {
			to.Stimulus = vs.cascades.Studied(origin.Origin)
		} else if to.HasContext = vs.showsParent(reader, item, origin); to.HasContext {
			parent := vs.site.Original(origin.Parent)
			detail.Context, detail.Topical = parent.Text, parent.Claim.Topic != sim.NoTopic && parent.Claim.Topic != origin.Claim.Topic
		}
	case site.AMessage:
		sent := vs.site.Message(int(item.ID))
		to.Speaker, to.Author, to.Text, to.Claim, to.Influence = sent.From, sent.From, sent.Text, sent.Claim, vs.feeds.Influence(sent.From)
		if sent.Group != 0 {
			to.Parent, detail.Context = int32(sent.Group), vs.site.Group(sent.Group).Name
		}
	case site.AnAccount:
		a := sim.Agent(item.ID)
		to.Speaker, to.Author, to.Text, to.Size = a, a, vs.profiles.Bio(a), int32(vs.site.Follows.Followers(a))
	case site.AGroup:
		group := vs.site.Group(int(item.ID))
		to.Text, to.Size, to.Following = group.Name, int32(group.Members), vs.site.IsMember(reader, int(item.ID))
	case site.AProduct:
		to.Text = vs.Products[item.ID-1]
	}
	if to.Speaker != sim.Nobody {
		to.Following = vs.site.Follows.Has(reader, to.Speaker)
	}
	return detail
}
