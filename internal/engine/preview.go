package engine

import "github.com/throng/throng/internal/agent/people"

// A Preview shows a user the people of a study's first condition.
type Preview struct {
	// Population is nil unless they come from a file.
	Population *people.Reading `json:"population"`
	// Persona is that of agent 0 under the first seed, before any life story is generated.
	Persona string `json:"persona"`
}

// Preview describes the people as they were read.
func (p *Plan) Preview() Preview {
	p.firstMu.Lock()
	defer p.firstMu.Unlock()
	src := p.Conditions[0].source
	preview := Preview{Population: src.pool.Reading(src.config)}
	if preview.Population != nil && p.Conditions[0].Study.PeopleAreNodes() {
		preview.Population.Format = "a network's nodes"
	}
	if p.first != nil { // as it is until a run is built
		preview.Persona = p.first.people.Persona(0)
	}
	return preview
}
