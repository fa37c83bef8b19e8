package social

import (
	"cmp"
	"strings"

	"github.com/throng/throng/internal/world/social/activity"
	"github.com/throng/throng/internal/world/social/feed"
	"github.com/throng/throng/internal/world/social/measure"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/internal/world/social/visit"
	"github.com/throng/throng/sim"
)

// build makes the world's parts. They declare their tables as they are made, and a run's hash depends on that order.
func (w *World) build(env *sim.Env) (err error) {
	config := site.Config{Agents: env.People.Len(), Subreddits: len(w.Subreddits), Products: len(w.Products), SelfVotes: w.SelfVotes, Forum: w.preset.forum}
	p := &platform{
		World: w, Society: env.Society, site: site.New(config, env.Network), profiles: site.NewProfiles(env.People), refreshes: map[sim.Agent]uint32{},
		posts:     sim.NewTable[postRow](env, "posts", sim.RecordEvents),
		following: sim.NewTable[followingRow](env, "following", sim.RecordEvents),
		messages:  sim.NewTable[messageRow](env, "messages", sim.RecordEvents),
	}
	character, _ := sim.Find[sim.Character](env)
	p.inbox, p.images, p.experiences = newInbox(env, p.site), &images{platform: p}, &experiences{env.Psyche, character, p.site, p.profiles.Name, map[textID]news{}}
	terms := &visit.Platform{Name: w.preset.name, Config: config, People: env.People, Topics: env.Psyche.Topics(), Rules: w.Rules, HasCharacter: character != nil}
	for _, sub := range w.Subreddits {
		terms.SubredditNames = append(terms.SubredditNames, sub.Name)
	}
	vs := &visits{platform: p, terms: terms, pages: &pageLog{platform: p, table: sim.NewTable[pageRow](env, "pages", sim.RecordAll)}}
	vs.schedule, _ = sim.Find[Schedule](env)
	vs.stories, _ = sim.Find[stories](env)
	w.platform, w.visits, w.scripts = p, vs, &scripts{platform: p, visits: vs}
	if err := cmp.Or(p.startHosting(env), w.readConduct(env, terms)); err != nil {
		return err
	}

	habits := activity.Settings{Hours: w.Hours, Weights: w.Weights, PostsPerDay: w.PostsPerDay, Delay: w.Delay, ActiveHours: w.ActiveHours}
	var failures [4]error
	var influence []float32
	vs.activity, failures[0] = activity.New(env, habits)
	influence, failures[1] = env.Column("influence", w.Influence, 1e9)
	p.assigner, failures[2] = newAssigner(env, p.site, w.Subreddits, w.Treatments)
	vs.bots, failures[3] = newBots(env, p)
	if err := cmp.Or(failures[:]...); err != nil {
		return err
	}

	p.pull = vs.activity.Pull(env, p.site, w.Attention)
	declareCounts(env)
	p.feeds, p.cascades = feed.New(env, p.site, influence, p.images.wordsOf), measure.NewCascades(env, p.site, ByPostTreatment)
	env.Metrics(measure.Count("visits", "visits", " so far", ""), measure.Count("promoted", "paid impressions", " so far", ""),
		measure.Share("heeded", "the share of suggestions taken", "suggested actions that were taken", visit.Name))
	p.moderator, vs.pages.exposure = newModerator(env, p), measure.NewExposure(env, p.site)
	env.Metrics(measure.Count("unplayed_rows", "rows of the timeline's tables", " that were left at the end", ""))
	if w.network, err = measure.NewNetwork(env, p.site, w.NetworkEvery, w.Camps); err != nil {
		return err
	}
	if w.Observed != nil {
		if err := p.cascades.Compare(env, w.Observed); err != nil {
			return sim.Blame("observed", err)
		}
	}
	err = p.images.start(env, terms.Actions)
	for _, image := range p.images.library {
		terms.Pictures = append(terms.Pictures, image.alt)
	}
	return err
}

// counted names the metrics that count actions.
var counted = map[site.Action]string{
	site.LikePost: "likes", site.DislikePost: "dislikes", site.LikeComment: "comment_likes", site.DislikeComment: "comment_dislikes",
	site.CreatePost: "posts", site.CreateComment: "replies", site.Repost: "reposts", site.QuotePost: "quotes", site.ReportPost: "reports",
	site.Follow: "follows", site.Unfollow: "unfollows", site.Mute: "mutes", site.Block: "blocks", site.SendMessage: "messages",
	site.SendToGroup: "group_messages", site.PurchaseProduct: "purchases", site.DoNothing: "idle_visits",
}

func declareCounts(env *sim.Env) {
	for a := range site.AllActions.Each {
		if name := counted[a]; name != "" {
			metric := measure.Count(name, strings.ReplaceAll(name, "_", " "), " so far", visit.Name)
			if metric.Action = a.String(); a.Aim() == site.APost {
				metric.By = []string{ByPostTreatment}
			}
			env.Metrics(metric)
		}
	}
}
