package psyche

import "github.com/throng/throng/sim"

// Notice is Undergo for an experience that must reach prompts in any study.
func (p *Psyche) Notice(s *sim.Step, e sim.Experience) {
	p.Remember(s, e.Agent, e.Text)
	p.Undergo(s, e)
}
