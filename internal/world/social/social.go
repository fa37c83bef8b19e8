// Package social is a social platform, with presets for Twitter, Reddit and
// Mastodon. In each step some agents visit: each is shown a page, as the platform
// stood before any of the visits, and acts on it or looks further.
//
// This package has the settings, and joins the parts. Below it:
//
//   - site holds the state, and the rules of what can be done and seen
//   - feed ranks posts, activity draws visitors, and measure computes metrics
//   - visit is the decision on a page, as prompt and rule
//   - hosted ties a platform to a real server, of which mastodon is the client
//   - stored reads a platform back from a results file, for mastoapi, oasis and gexf
package social

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/world/social/activity"
	"github.com/throng/throng/internal/world/social/feed"
	"github.com/throng/throng/internal/world/social/measure"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/internal/world/social/visit"
	"github.com/throng/throng/sim"
)

// World is one platform. Its exported fields are its keys in a study.
type World struct {
	// Feed ranks each agent's feed: chronological, random, hot, interest, engagement, bridging, or a formula.
	Feed     string `study:"live"`
	FeedSize int    `study:"live" min:"1" max:"20"` // the most posts in a feed
	// Discovery is the most posts in a feed from beyond the accounts and subreddits that the reader follows.
	// The default is the whole feed on reddit and for hot and random (1 with subreddits), 0 for chronological, and otherwise 2.
	Discovery     *int          `study:"live" min:"0" max:"20"`
	HalfLife      time.Duration `study:"live"`                  // the age at which a post's rank has halved
	Controversy   float64       `study:"live" min:"0"`          // the weight of divided votes in the hot feed
	Scores        bool          `study:"live"`                  // whether readers see votes and shares
	Notifications int           `study:"live" min:"0" max:"10"` // the most notifications that a visit shows
	Rounds        int           `study:"live" min:"1" max:"10"` // the most decisions in a visit
	// PostLength is the most characters that a model is asked to write, and that a page shows of a text.
	PostLength int `study:"live" min:"20" max:"10000" needs:"prompts"`
	// PreviewLength is the characters that a page has for each place in the feed, bylines included. Longer posts are shortened to fit.
	PreviewLength int `study:"live" min:"100" max:"10000" needs:"prompts"`

	Activation  float64   `study:"live" min:"0" max:"1"` // an agent's chance of visiting in a step, before weights and hours
	Hours       []float64 `min:"0"`                      // 24 multipliers of the chance of visiting, one for each hour from midnight
	Weights     string    // a formula that multiplies an agent's chance of visiting
	PostsPerDay string    // a formula: further visits, at most one a step, to which the agent comes to write a post
	ActiveHours string    // the column that lists the hours in which each agent visits and acts, as in [9, 10, 11]
	Delay       string    // a formula: the minutes from deciding to acting. Looking is never delayed.
	WhenFree    bool      `study:"live"` // with a city, keeps agents away while they sleep, work, study, drive or cycle
	// Attention has each new post draw its author's followers to visit, soon or late. With {}, their waits are those of real cascades on Twitter.
	Attention *activity.Attention
	// Stories is the chance that the last thing that a visitor lived through in another world is on its mind.
	// Rules then post it. A model is told what happened, and chooses for itself.
	Stories   float64 `study:"live" min:"0" max:"1"`
	Influence string  // a formula that multiplies the rank of an account's posts and, under rules, their persuasion

	Conduct
	Roles     []Role // actions and bias for the agents of each role. A role does not inherit bias.
	SelfVotes bool   // whether an agent can vote on its own post

	Subreddits []Subreddit       // up to 64 communities, each with a filter of its first members
	Products   []string          `rules:"presence"` // names of things to buy. A first page offers two.
	Treatments []Treatment       // conditions, the control first, of which each new original post gets one at random
	Bots       []Bots            // groups of accounts that no mind runs
	Moderation Moderation        `study:"live"`  // how posts are flagged, and what is then done
	Rules      visit.Assumptions `needs:"rules"` // what the rules assume about scores, labels and wording
	Images     Images            // pictures that agents can attach, and how pictures are seen

	Observed *measure.Observed // the growth of a real cascade, to compare one post's with
	// NetworkEvery is the steps between measures of the follow network; 0 is never.
	// By default it is measured at the last step, unless it has over 200,000 follows.
	NetworkEvery *int   `min:"0"`
	Camps        string // a formula that numbers each agent's camp, or is 0 for none, for the metric cross_ties

	Server        string         // for mastodon: the address of a real server to be the platform
	Introductions *bool          // whether each agent first posts its name on that server; the default is true
	Settle        *time.Duration // real time for that server to deliver posts before they are read; the default is 2s

	preset   preset
	platform *platform
	visits   *visits
	scripts  *scripts
	network  *measure.Network
	env      *sim.Env // for the notes of Vet
}

// A preset is what tells the platforms apart, beyond their default settings.
type preset struct {
	name   string
	length int  // of a post, in characters
	forum  bool // see site.Config
	hosted bool // it can be a real server
}

const defaultHalfLife = 6 * time.Hour

func newWorld(p preset, ranking string, actions []string) sim.World {
	return &World{
		preset: p, Feed: ranking, Conduct: Conduct{Actions: actions}, Rules: visit.Assumptions{LabelEffect: 0.5},
		FeedSize: 5, HalfLife: defaultHalfLife, Scores: true, Notifications: 1, Rounds: 3, Activation: 0.1, SelfVotes: true, WhenFree: true, Stories: 0.5,
		PostLength: p.length, PreviewLength: 160,
	}
}

// Twitter returns the twitter preset.
func Twitter() sim.World {
	return newWorld(preset{name: "Twitter", length: 280}, "interest", site.Names(
		site.LikePost, site.Repost, site.CreateComment, site.QuotePost, site.CreatePost, site.Follow, site.Unfollow, site.DoNothing))
}

// Reddit returns the reddit preset.
func Reddit() sim.World {
	return newWorld(preset{name: "Reddit", length: 1500, forum: true}, feed.Hot, site.Names(
		site.LikePost, site.DislikePost, site.CreateComment, site.CreatePost, site.OpenThread,
		site.LikeComment, site.DislikeComment, site.SearchPosts, site.SearchUser, site.Trend, site.Refresh, site.Follow, site.Mute, site.DoNothing))
}

var mastodonActions = site.Names(site.LikePost, site.Repost, site.CreateComment, site.CreatePost, site.OpenThread, site.SearchHashtag,
	site.Follow, site.Unfollow, site.Mute, site.Block, site.SendMessage, site.DoNothing)

// Mastodon returns the mastodon preset.
func Mastodon() sim.World {
	return newWorld(preset{name: "Mastodon", length: 500, hosted: true}, feed.Chronological, slices.Clone(mastodonActions))
}

// ProfileColumns implements [sim.ProfileReader]. The OASIS export reads notice.
func (w *World) ProfileColumns() []string {
	return []string{
		"username", "bio", "description", "notice", "interested_topics", "previous_tweets", "activity_level_frequency", w.ActiveHours, w.Rules.Phrasing,
	}
}

func (w *World) feedSettings() feed.Settings {
	return feed.Settings{Ranking: w.Feed, Size: w.FeedSize, Discovery: w.Discovery, HalfLife: w.HalfLife, Controversy: w.Controversy}
}

// Start builds the platform's parts, and records the follows.
func (w *World) Start(env *sim.Env) error {
	if env.Clock.StepLength > 24*time.Hour {
		return sim.BadSetting("", "a step of %s is too long for a social platform; set step_length to 1d or less", env.Clock.StepLength)
	}
	if err := w.reserve(env); err != nil {
		return err
	}
	w.env = env
	if err := w.build(env); err != nil {
		return err
	}
	if err := cmp.Or(w.visits.terms.CheckPhrasings(), w.Vet(w)); err != nil {
		return err
	}
	p := w.platform
	if p.site.Follows.Initial == 0 && len(w.Subreddits) == 0 && p.feeds.Discovery(w.feedSettings()) == 0 {
		env.Note("%s: nobody follows anybody, so this feed stays empty; add a network", env.World)
	}
	w.noteIdleSettings(env)
	p.recordFollows(env.Step)
	w.visits.kind().Declare(env)
	w.scripts.offer(env)
	return nil
}

// Prepare implements [sim.Preparer]. The population's earlier posts wait until then because a model may have to read them.
func (w *World) Prepare(s *sim.Step) error { return w.platform.loadEarlierPosts(s) }

// noteIdleSettings names the settings that the platform does not use as it starts.
func (w *World) noteIdleSettings(env *sim.Env) {
	boosted := slices.ContainsFunc(w.Treatments, func(t Treatment) bool { return t.Boost != nil && *t.Boost != 0 })
	chronological, downranked := w.Feed == feed.Chronological, w.Moderation.Downrank != nil && *w.Moderation.Downrank != 0
	for _, setting := range []struct {
		key  string
		idle bool
	}{
		{"half_life", w.HalfLife != defaultHalfLife && (chronological || w.Feed == feed.Random || w.Feed == feed.Hot)},
		{"controversy", w.Controversy != 0 && w.Feed != feed.Hot},
		{"a treatment's boost", boosted && chronological}, {"moderation.downrank", downranked && chronological},
		{"influence", w.Influence != "" && chronological},
	} {
		if setting.idle {
			env.Note("%s: %s does not change the order of a %s feed", env.World, setting.key, w.Feed)
		}
	}
	env.Needs("when_free", w.visits.schedule != nil, "a city")
	env.Needs("attention", w.platform.site.Follows.Initial > 0 || w.visits.terms.Actions.Has(site.Follow), "followers; add a network")
	env.Needs("rounds", w.visits.terms.Actions&site.Looks != 0, "an action that leads to another page; add one such as refresh to actions")
	env.Needs("rules.label_effect", w.Moderation.Label != "", "a label under moderation")
}

// Vet checks the live settings of next, which the running world is to be given.
func (w *World) Vet(next sim.World) error {
	settings, ok := next.(*World)
	switch {
	case !ok:
		return nil
	case settings.HalfLife <= 0:
		return sim.BadSetting("half_life", "give a length of time above zero, as in 6h")
	}
	if err := w.vetHosted(settings); err != nil {
		return err
	}
	if err := w.platform.feeds.Check(settings.Feed); err != nil {
		return sim.Blame("feed", err)
	}
	return sim.Blame("moderation", settings.Moderation.check(w.env, w.visits.terms.Actions))
}

func (w *World) reserve(env *sim.Env) error {
	agents, ties := int64(env.People.Len()), env.Network.Size
	if env.Network.Mutual {
		ties *= 2
	}
	perStep := w.Activation * float64(agents)
	if w.Attention != nil { // the lists of followers, and a visit on its way for each follow
		if err := env.Reserve(agents*24+ties*40, nil); err != nil {
			return err
		}
	}
	visits := int64(min(perStep*float64(env.Clock.Steps), 1e15))
	return env.Reserve(agents*200+ties*16+visits*150+int64(perStep)*900+int64(min(perStep, visitorsAtOnce))*1500, map[sim.Level]int64{
		sim.RecordEvents: ties*8 + visits*120,
		sim.RecordAll:    visits * int64(w.FeedSize) * 40,
	})
}

// Step lets delayed actions, bots and moderators take their turns, and then visitors.
func (w *World) Step(s *sim.Step) error {
	p, vs := w.platform, w.visits
	p.join(s)
	for _, m := range vs.delayed.Before(s.Elapsed() + s.Clock.StepLength) {
		p.do(s, m)
	}
	if vs.bots.step(s); p.failure != nil {
		return p.failure
	}
	p.readsCodes = slices.ContainsFunc(p.Codes.Scores(sim.Posts), func(name string) bool {
		return strings.Contains(w.Feed+" "+w.Moderation.Flag, "post."+strings.Split(name, ".")[0])
	})
	if err := p.codePosts(s); err != nil {
		return err
	}
	if err := p.moderator.step(s); err != nil {
		return err
	}
	if err := vs.run(s); err != nil {
		return err
	}
	if s.Index == s.Clock.Steps-1 {
		w.scripts.dropUnplayed(s)
	}
	p.feeds.EndStep()
	p.recordFollows(s)

	s.Measure(s.World+".visits", float64(vs.count))
	s.Measure(s.World+".promoted", float64(p.feeds.PaidImpressions))
	s.Measure(s.World+".heeded", vs.heeded/vs.suggested)
	p.moderator.measure(s)
	vs.pages.exposure.Measure(s)
	p.cascades.Measure(s)
	if w.network.Measure(s); p.link != nil {
		s.Measure(s.World+".outside_statuses", float64(p.link.Outsiders()))
	}
	return p.link.Err()
}
