package psyche

import (
	"strings"

	"github.com/throng/throng/sim"
)

// What a prompt holds of the past is bounded by count and by characters.
const (
	deedsKept   = 3
	deedLength  = 160
	heardKept   = 3
	heardLength = 4000
)

// The kinds of memory.
const (
	Deed  = "deed"  // something the agent did
	Heard = "heard" // news or a message; kept apart, so that a busy agent does not forget it sooner
)

// Memory is one agent's latest memories of each kind, oldest first.
type Memory struct{ deeds, heard []string }

// Add remembers a line, and forgets the oldest of its kind if there are too many.
func (m *Memory) Add(kind, text string) {
	lines, kept := &m.deeds, deedsKept
	if kind == Heard {
		lines, kept = &m.heard, heardKept
	}
	if len(*lines) == kept {
		*lines = append((*lines)[:0], (*lines)[1:]...)
	}
	*lines = append(*lines, text)
}

func (m *Memory) describe(b *strings.Builder) {
	if len(m.heard) > 0 {
		b.WriteString("What you have heard lately:\n" + strings.Join(m.heard, "\n") + "\n")
	}
	if len(m.deeds) > 0 {
		b.WriteString("Lately:\n" + strings.Join(m.deeds, "\n") + "\n")
	}
}

type memoryRow struct {
	Agent      sim.Agent
	Kind, Text string
}

// Remember adds to what the agent knows that it did.
func (p *Psyche) Remember(s *sim.Step, a sim.Agent, text string) {
	p.remember(s, a, Deed, sim.Line(text, deedLength))
}

func (p *Psyche) remember(s *sim.Step, a sim.Agent, kind, text string) {
	if p.recent == nil {
		p.recent = make([]*Memory, p.people.Len())
	}
	if p.recent[a] == nil {
		p.recent[a] = &Memory{}
	}
	p.recent[a].Add(kind, text)
	p.memoryTable.Add(s, memoryRow{a, kind, text})
}

// A Cue asks what an agent remembers about something.
type Cue struct {
	Agent sim.Agent
	Text  string
}

// Recall words, for each cue, the agent's latest memories and the older ones that
// bear on it, as whole lines of a bounded length. They stay the same until the
// agent's memories or their order of merit change. Give a batch's cues together,
// since they may need embedding. It is not for concurrent use.
func (p *Psyche) Recall(_ *sim.Step, cues []Cue) ([]string, error) {
	recalled := make([]string, len(cues))
	for i, cue := range cues {
		if p.recent != nil {
			recalled[i] = Describe(nil, nil, p.recent[cue.Agent])
		}
	}
	return recalled, nil
}
