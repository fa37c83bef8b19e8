package attitude

import (
	"cmp"
	"math"
	"strings"

	"github.com/throng/throng/internal/agent/memory"
	"github.com/throng/throng/sim"
)

// The most characters in a memory.
const (
	deedLength  = 160
	seenLength  = 400
	heardLength = memory.LongestText
)

// How important memories are, where no world says. These are assumptions.
const (
	deedImportance      = 0.3
	heardImportance     = 0.8
	formativeImportance = 0.7
	insightImportance   = 0.9
)

// A memoryRow is something that an agent came to remember.
type memoryRow struct {
	Agent      sim.Agent
	Kind       string // deed or heard; with long-term memory also seen, formative or insight
	Text       string
	Importance float64 // from 0 to 1; NULL without long-term memory
}

// Memories is the run's bank.
func (p *Store) Memories() *memory.Bank { return p.memories }

// Remember adds to what the agent knows that it did.
func (p *Store) Remember(s *sim.Step, a sim.Agent, text string) {
	p.remember(s, a, memory.Deed, sim.Line(text, deedLength), deedImportance)
}

func (p *Store) remember(s *sim.Step, a sim.Agent, kind memory.Kind, text string, importance float64) {
	if p.memories.Config() == nil && s.Wordless() {
		return
	}
	p.memories.Add(a, memory.Note{Kind: kind, Text: text, Step: s.Index, Importance: importance})
	if p.memories.Config() == nil {
		importance = math.NaN() // nothing reads it
	}
	p.memoryTable.Add(s, memoryRow{a, kind.String(), text, importance})
}

// Prime readies Describe for n decisions, whose views it may have to embed.
func (p *Store) Prime(s *sim.Step, n int, about func(i int) (sim.Agent, sim.Focus)) error {
	return p.memories.Prime(s.Context(), n, func(i int) memory.Query {
		a, focus := about(i)
		return memory.Query{Agent: a, Text: cmp.Or(focus.Cue, focus.Text)}
	})
}

// Recall words, for each cue, the agent's latest memories and the older ones that
// bear on it, as whole lines of a bounded length. They stay the same until the
// agent's memories or their order of merit change. Give a batch's cues together,
// since they may need embedding. It is not for concurrent use.
func (p *Store) Recall(s *sim.Step, cues []memory.Query) ([]string, error) {
	if err := p.memories.Prime(s.Context(), len(cues), func(i int) memory.Query { return cues[i] }); err != nil {
		return nil, err
	}
	recalled := make([]string, len(cues))
	s.Parallel(len(cues), func(from, to int) {
		for i := from; i < to; i++ {
			var b strings.Builder
			p.memories.Describe(&b, cues[i], s.Index)
			recalled[i] = b.String()
		}
	})
	return recalled, nil
}
