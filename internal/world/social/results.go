package social

import (
	"fmt"
	"slices"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// Results declares the platform's feed, its treatments of posts and its checks.
func (w *World) Results(world string) sim.Results {
	return sim.Results{
		Conditions:     []string{"exposed"},
		Views:          []sim.View{sim.FeedView, sim.NetworkView},
		PostTreatments: w.PostTreatments(),
		ByRule:         w.byRule(),
		Warnings: []sim.Warning{{
			Query: fmt.Sprintf("SELECT run, name, max(value) FROM metrics WHERE name = '%s.unplayed_rows' AND value > 0 GROUP BY name", world),
			Text:  "Up to {count} rows of the timeline's tables were never played ({subject}), because the run ended first.",
		}, {
			Query: fmt.Sprintf("SELECT run, mind, sum(count) FROM decisions WHERE world = '%s' AND kind = 'impression' "+
				"AND (mind = 'rules' OR mind GLOB '*%s') GROUP BY 1, 2", world, sim.WithoutVision),
			Text: "Under {subject}, agents got a picture's alt text in place of the picture ({count} times), " +
				"so nothing that only the picture shows had any effect.",
		}},
	}
}

// byRule lists what the settings leave to rules, under any mind.
func (w *World) byRule() (decided []string) {
	terms, on, flags := w.visits.terms, " on "+w.preset.name, w.Moderation
	for _, choice := range []struct {
		made bool
		what string
	}{
		{w.Activation > 0 || w.PostsPerDay != "" || w.Attention != nil, "who visits " + w.preset.name + ", and when"},
		{terms.Suggestible != 0, "what some visitors came to do" + on + ", though not whether they did it"},
		{w.Delay != "", "how long agents waited before acting" + on},
		{w.Stories > 0 && w.toldElsewhere(), "whether what had happened to a visitor elsewhere was on its mind" + on},
		{len(w.Subreddits) > 1 && terms.Actions.Has(site.CreatePost), "which subreddit a post went to, if its author pointed at none"},
		{len(flags.Keywords) > 0 && flags.Policy == "", "which posts were flagged" + on + ", by their keywords"},
		{slices.ContainsFunc(w.Bots, func(b Bots) bool { return b.Amplify || len(b.Posts) > 0 }), "what bots did" + on},
	} {
		if choice.made {
			decided = append(decided, choice.what)
		}
	}
	return decided
}

// toldElsewhere reports whether the run has a built-in world whose events become stories.
func (w *World) toldElsewhere() bool {
	return slices.ContainsFunc(w.env.Catalog().Metrics, func(m sim.Metric) bool { return slices.Contains(storyWorlds, m.World) })
}
