package ask

import (
	"strings"

	"github.com/throng/throng/internal/component"
	"github.com/throng/throng/sim"
)

// restoreComponents takes each agent's latest answer to each question that its prompts showed.
func restoreComponents(p *Panel) (describer, error) {
	thoughts := map[sim.Agent][]component.Thought{}
	var agent sim.Agent
	var position int
	var t component.Thought
	err := p.replay(component.Name, "agent, coalesce(position, 0), question, coalesce(answer, '')", "rowid", []any{&agent, &position, &t.Question, &t.Answer}, func() {
		if position > 0 && t.Answer != "" {
			thoughts[agent] = append(thoughts[agent], make([]component.Thought, max(position-len(thoughts[agent]), 0))...)
			thoughts[agent][position-1] = t
		}
	})
	return func(b *strings.Builder, a sim.Agent, _ sim.Focus) { component.Describe(b, thoughts[a]) }, err
}
