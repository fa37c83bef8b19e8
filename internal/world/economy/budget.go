package economy

import (
	"fmt"

	"github.com/throng/throng/sim"
)

func (e *economy) budget(s *sim.Step) error {
	e.decisions = e.decisions[:0]
	for _, a := range e.adults {
		e.decisions = append(e.decisions, sim.Decision[sim.Agent, decision]{Agent: a, View: a})
	}
	if err := e.budgeting.Ask(s, e.decisions); err != nil {
		return err
	}
	deliberate := !e.budgeting.Instant(s)
	for i := range e.decisions {
		d := &e.decisions[i]
		if d.Status != sim.OK {
			s.NoAnswer(d.Agent, d.Status, d.Call)
			continue
		}
		if said := &d.Answer; deliberate {
			s.Event(sim.Event{
				Agent: d.Agent, Action: e.budgeting.Name, Target: sim.NoTarget, Reason: said.Reason, Call: d.Call,
				Data: fmt.Sprintf(`{"hours":%g,"spend":%g,"search":%g,"action":%q}`, said.Hours, said.Spend, said.Search, said.Action),
			})
		}
		e.adopt(s, d)
	}
	return nil
}

// adopt takes no hours to mean no job: one who has a job quits, and one who looks for one keeps its last hours.
func (e *economy) adopt(s *sim.Step, d *sim.Decision[sim.Agent, decision]) {
	h, action := &e.households[d.Agent], d.Answer.Action
	h.search, h.spend = d.Answer.Search, round(100*d.Answer.Spend)
	if d.Answer.Hours >= leastHours {
		h.hours = d.Answer.Hours
	} else if h.employer != nil && action != quitJob && action != startBusiness {
		e.attempt(s, d, quitJob)
	}
	if action != nothing {
		e.attempt(s, d, action)
	}
}

func (e *economy) attempt(s *sim.Step, d *sim.Decision[sim.Agent, decision], action string) {
	s.Event(sim.Event{Agent: d.Agent, Action: action, Target: sim.NoTarget, Error: e.do(s, d.Agent, action), Reason: d.Answer.Reason, Call: d.Call})
}

func (e *economy) do(s *sim.Step, a sim.Agent, action string) (refusal string) {
	switch action {
	case quitJob:
		return e.quit(a)
	case startBusiness:
		return e.startBusiness(s, a)
	}
	return e.buyCar(s, a)
}
