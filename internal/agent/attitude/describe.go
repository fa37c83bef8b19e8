package attitude

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/internal/agent/memory"
	"github.com/throng/throng/sim"
)

// A Describer adds whole lines to an agent's prompt, in a length that does not
// grow with the run. It only reads, and may be called concurrently.
type Describer interface {
	Describe(*strings.Builder, sim.Agent, sim.Focus)
}

// Mention has prompts end with a describer's lines. Unlike a faculty, it takes in no experiences.
func (p *Store) Mention(d Describer) { p.describers = append(p.describers, d) }

// Describe words the agent's attitudes and memories, and what each faculty adds.
func (p *Store) Describe(a sim.Agent, focus sim.Focus) string {
	var b strings.Builder
	listed := func(t int) bool { // the decision that a stance comes from words that stance itself
		holder := p.attitudes[t].holder
		return p.Heard(a, t) && (holder == nil || focus.ForCode || holder.Purpose() != focus.Purpose)
	}
	listAttitudes(&b, p.topics, listed, func(t int) float64 { return p.Attitude(a, t) }, focus.ForCode)
	p.memories.Describe(&b, memory.Query{Agent: a, Text: cmp.Or(focus.Cue, focus.Text)}, p.now)
	for _, f := range p.faculties {
		f.Describe(&b, a, focus)
	}
	for _, d := range p.describers {
		d.Describe(&b, a, focus)
	}
	return b.String()
}

// Describe words an agent's attitudes and memories at a step of a stored run, as the run did.
func Describe(b *strings.Builder, topics []sim.Topic, heard func(topic int) bool, attitude func(topic int) float64,
	memories *memory.Bank, cue memory.Query, step int) {
	listAttitudes(b, topics, heard, attitude, false)
	memories.Describe(b, cue, step)
}

// DescribeAttitudes words an agent's attitudes alone.
func DescribeAttitudes(topics []sim.Topic, heard func(topic int) bool, attitude func(topic int) float64) string {
	var b strings.Builder
	listAttitudes(&b, topics, heard, attitude, false)
	return b.String()
}

// listAttitudes gives the topics that an agent has heard of the letters that its answer will use, or else their names.
func listAttitudes(b *strings.Builder, topics []sim.Topic, heard func(topic int) bool, attitude func(topic int) float64, named bool) {
	listed := 0
	for t, topic := range topics {
		if !heard(t) {
			continue
		}
		if listed == 0 {
			b.WriteString("Your attitudes (0 = surely wrong, 5 = unsure, 10 = surely right):\n")
		}
		label := sim.Letter(listed)
		if listed++; named {
			label = topic.Name
		}
		fmt.Fprintf(b, "- %s, “%s”: %.0f\n", label, topic.Statement, math.Round(sim.LevelOf(attitude(t))))
	}
}
