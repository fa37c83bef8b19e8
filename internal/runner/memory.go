package runner

import (
	"fmt"
	"strings"

	"github.com/throng/throng/internal/world/opinion"
)

// noteMemory says where memory and language do less than a user might expect.
func (r *review) noteMemory(in *instance) {
	c, s := in.cell, in.cell.Study
	if config := s.LongTerm(); config != nil && !c.models {
		if config.ReflectEvery == 0 {
			r.note("without a model, memories are stored for `throng ask`, but move an attitude only on reflection; for that, set memory.reflect_every")
		} else {
			r.note("rules assume that on reflection the claims that come to mind persuade once more, each by its importance")
		}
	}
	for _, w := range in.worlds {
		if debate, ok := w.World.(*opinion.World); ok && s.Language != "" && !strings.EqualFold(s.Language, debate.Language) {
			r.note(fmt.Sprintf("agents are told that they speak %s, but the opinion world's wording is in %s; worlds.opinion.language translates that", s.Language, debate.Language))
		}
	}
}
