package social

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// A postRow is one post, comment, repost or quote.
type postRow struct {
	World     string
	Post      site.PostID // its id, from 1
	Agent     sim.Agent
	Kind      string      // post, reply, repost or quote
	Parent    site.PostID `table:"null"` // what it answers, reposts or quotes
	Content   string
	Topic     string  `table:"null"` // that the text is on
	Stance    float64 // the side that it takes, from -1 to 1
	Treatment string  `table:"null"`
	Planted   int     // the score that it started with
	Subreddit string  `table:"null"`
	Source    string  // agent, timeline, earlier, bot, promoted or introduction
}

// The sources of posts. The first three are the study's own stimuli, which the means over posts count.
const (
	fromTimeline, fromEarlier, fromPromotion = "timeline", "earlier", "promoted"
	fromAgent, fromBot, fromIntroduction     = "agent", "bot", "introduction"
)

func (p *platform) loadEarlierPosts(s *sim.Step) error {
	var authors []sim.Agent
	var texts []string
	for a := range sim.Agent(p.People.Len()) {
		earlier, _ := p.People.Value(a, "previous_tweets").([]any)
		for _, cell := range earlier {
			if text := fmt.Sprint(cell); strings.TrimSpace(text) != "" {
				authors, texts = append(authors, a), append(texts, text)
			}
		}
	}
	readings, err := p.Psyche.Read(s, texts...)
	for i, read := range readings {
		m := newMove(authors[i], site.CreatePost, sim.NoTarget, texts[i])
		m.Claim, m.source = read.Claim, fromEarlier // its warnings and invitations are of the past
		p.apply(s, &m)
		p.experiences.remember(s, &m)
	}
	return err
}

// published records the site's newest post, which a move has just made, and tells the other parts of it.
func (p *platform) published(s *sim.Step, m *move) {
	id := p.site.Newest()
	made := p.site.Post(id)
	row := postRow{
		World: s.World, Post: id, Agent: m.Agent, Kind: site.KindNames[made.Kind], Parent: cmp.Or(made.Parent, sim.NoTarget),
		Content: made.Text, Stance: math.NaN(), Source: cmp.Or(m.source, fromAgent),
	}
	p.cascades.Add(id, s.AnswerWeight(m.Agent, m.call))
	if made.Kind == site.OriginalKind {
		made.Subreddit, row.Treatment = p.assigner.subreddit(s, m), p.assigner.treat(s, m, made)
		chosen := row.Treatment != "" || p.Observed.Is(id)
		if chosen || m.source == fromTimeline || m.source == fromEarlier || m.source == fromPromotion {
			p.cascades.Study(id, s.Added && !chosen)
		}
	}
	if made.Claim.Topic != sim.NoTopic {
		row.Topic, row.Stance = p.Psyche.Topics()[made.Claim.Topic].Name, made.Claim.Stance
	}
	if made.Subreddit != 0 {
		row.Subreddit = p.Subreddits[made.Subreddit-1].Name
	}
	row.Planted, m.data.Post = made.Score(), id
	if p.posts.Add(s, row); made.Kind != site.RepostKind {
		p.images.attach(s, id, m.image)
	}
	p.feeds.Add(id)
	p.pull.Add(s, made)
	for _, to := range site.Mentions(made.Text, p.profiles.Called) {
		p.inbox.notify(to, notice{site.Mentioned, m.Agent, int64(id)})
	}
	switch made.Kind {
	case site.ReplyKind:
		p.changed(made.Thread)
		p.inbox.notify(p.site.Post(made.Parent).Author, notice{site.Replied, m.Agent, int64(id)})
	case site.QuoteKind, site.RepostKind:
		origin := p.site.Original(made.Parent)
		p.changed(origin.Origin)
		if p.cascades.Grow(id); made.Kind == site.QuoteKind {
			p.inbox.notify(origin.Author, notice{site.Quoted, m.Agent, int64(id)})
		} else if origin.Flagged {
			p.moderator.punish(s, m.Agent, origin.Origin, p.site.Post(made.Parent).Author)
		}
	}
}
