package runner

import (
	"slices"

	"github.com/throng/throng/internal/world/social"
	"github.com/throng/throng/sim"
)

// mayShow reports whether a run has pictures for a form to show. A platform
// declares its kind even if it has none, so that a route can hold in every arm.
func (in *instance) mayShow(form sim.Form) bool {
	return form.Visual && !slices.ContainsFunc(in.worlds, func(w sim.NamedWorld) bool {
		platform, ok := w.World.(*social.World)
		return ok && w.Name == form.World && !platform.HasImages()
	})
}

func (r *review) noteIdleVision() {
	if !r.images {
		r.noteGiven("a study with no pictures", "mind.vision mind.routes.*.vision worlds.*.images.shared")
	}
}
