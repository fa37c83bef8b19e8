package mind

import (
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/sim"
)

// Request words decision i of a batch as Decide would, for sending later.
func (m *Model) Request(s *sim.Step, b sim.Batch, i int) llm.Request { return m.requests(s, b)(i) }
