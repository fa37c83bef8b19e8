package social

import (
	"strings"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// storyWorlds are the built-in worlds that give agents something to post about.
var storyWorlds = []string{"city", "economy", "epidemic"}

// Check implements [sim.Checker]. Every kind is declared even if it is never asked, so that a route can hold in every arm.
func (w *World) Check(env *sim.Env, study sim.Setup) sim.Behaviour {
	hasNews := study.Extended || w.toldElsewhere()
	env.Needs("stories", hasNews, "a city, an economy or an epidemic to tell of")
	flags, byRules := w.Moderation, w.visits.kind().Instant(env.Step)
	env.Needs("scores", !byRules || w.Rules.Conformity > 0, "a model, or rules.conformity")
	silencesReports := flags.Reports > 0 && len(flags.Keywords)+len(flags.Claims) == 0
	env.Needs("moderation.policy", !w.platform.moderator.kind.Instant(env.Step) || silencesReports, "a model to judge by it")
	b := sim.Behaviour{
		Contact:       &sim.Contact{Meets: true},
		TextArguments: []string{"content", "quote_content", "message", "prompt", "report_reason", "image", "alt"},
	}
	b.Contact.Views, b.Contact.Secrets = w.Speech()
	switch {
	case w.Attention != nil:
		b.Caveat = "Real answers decide how many posts are made, and so how many visits they draw, so the totals may lie outside these ranges."
	case w.visits.terms.Actions&site.Looks != 0 && w.Rounds > 1:
		b.Caveat = "Real answers decide how often a visit goes on to another page, such as a thread or a search, so the totals may lie outside these ranges."
	}
	if !study.Scripts("interview", "from_table") {
		b.Unasked = append(b.Unasked, "interview")
	}
	if !study.Has("worlds."+env.World+".moderation.policy") && !study.Scripts("set") {
		b.Unasked = append(b.Unasked, "judge")
	}
	for _, form := range env.Catalog().Forms {
		if form.World == env.World && form.Visual && !w.HasImages() {
			b.Unasked = append(b.Unasked, form.Kind)
		}
	}
	if strings.Contains(w.Feed, "interest") { // the feed of that name, or post.interest in a formula
		b.TextEffect = "a difference between them shows only how the feed matches words, and not which persuades"
	}
	return b
}
