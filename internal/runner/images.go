package runner

import (
	"slices"

	"github.com/throng/throng/internal/world/social"
	"github.com/throng/throng/sim"
)

// hasImages reports whether a run may show a picture. A platform declares its
// kind even if it has none, so that a route can hold in every arm.
func hasImages(in *instance) bool {
	return slices.ContainsFunc(in.worlds, func(w sim.NamedWorld) bool {
		if platform, ok := w.World.(*social.World); ok {
			return platform.HasImages()
		}
		return slices.ContainsFunc(in.run.Catalog().Forms, func(f sim.Form) bool { return f.World == w.Name && f.Visual })
	})
}

func (r *review) noteIdleVision() {
	if !r.images {
		r.noteGiven("a study with no pictures", "mind.vision mind.routes.*.vision worlds.*.images.shared")
	}
}
