package activity

import (
	"math"
	"time"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// Attention has each new post draw its author's followers to the platform, each after a lognormal wait.
// Many come at once and a few come hours later, so a post's audience bursts and fades.
type Attention struct {
	Minutes *float64 `min:"0"`         // the median wait, from a post until a follower comes; the default is 18
	Spread  *float64 `min:"0" max:"5"` // the standard deviation of the wait's natural logarithm; the default is 1.8
	Share   *float64 `min:"0" max:"1"` // the chance that a follower comes at all; the default is 1
}

// The defaults of attention, which benchmarks/cascade_test.go holds against real cascades.
const (
	fittedMinutes = 18
	fittedSpread  = 1.8
	fittedWaits   = "%s: the default waits of attention were fitted to the first 150 minutes of 737 large cascades on Twitter (Twitter15)"
)

// A Pull holds the visits that posts have yet to draw. A nil one draws none.
type Pull struct {
	minutes, spread, share float64

	site    *site.Site
	waking  wakingHours
	pending sim.Queue[draw]
}

// A draw is one follower on its way to one post.
type draw struct {
	follower sim.Agent
	post     site.PostID
}

// Pull returns the pull of a site's posts, or nil if with is.
func (act *Activity) Pull(env *sim.Env, s *site.Site, with *Attention) *Pull {
	if with == nil {
		return nil
	}
	if with.Minutes == nil || with.Spread == nil {
		env.Note(fittedWaits, env.World)
	}
	return &Pull{minutes: or(with.Minutes, fittedMinutes), spread: or(with.Spread, fittedSpread), share: or(with.Share, 1), site: s, waking: act.waking}
}

func or(given *float64, otherwise float64) float64 {
	if given != nil {
		return *given
	}
	return otherwise
}

// Add sets a new post's followers on their way. Waits count from the start of the step, and end in a follower's active hours.
// They are keyed by author and not by post, whose id differs between arms.
func (p *Pull) Add(s *sim.Step, post *site.Post) {
	if p == nil || !p.site.Listed(post) {
		return
	}
	draws, left := s.Draws("attention"), float64(s.Clock.Steps-s.Index)*s.Clock.StepLength.Minutes()
	for _, follower := range p.site.Follows.Audience(post.Author) {
		r := draws.For(follower, uint32(post.Author))
		if wait := p.minutes * math.Exp(p.spread*r.Normal()); wait < left && r.Float64() < p.share {
			p.pending.Push(s.Elapsed()+p.waking.postpone(follower, s.Now(), time.Duration(wait*float64(time.Minute))), 0, draw{follower, post.ID})
		}
	}
}

// Visitors returns those who come in this step, perhaps more than once. Nobody comes for a post that its feed could no longer show it.
func (p *Pull) Visitors(s *sim.Step, shows func(sim.Agent, site.PostID) bool) (visitors []sim.Agent) {
	if p == nil {
		return nil
	}
	for _, due := range p.pending.Before(s.Elapsed() + s.Clock.StepLength) {
		if p.site.Follows.Has(due.follower, p.site.Post(due.post).Author) && shows(due.follower, due.post) {
			visitors = append(visitors, due.follower)
		}
	}
	return visitors
}
