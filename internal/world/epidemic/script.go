package epidemic

import (
	"time"

	"github.com/throng/throng/sim"
)

// An infection from outside makes susceptible agents infectious at once.
type infection struct{}

// A vaccine makes some of the susceptible immune at once. A second dose is refused unless its efficacy is higher.
type vaccine struct {
	Efficacy float64 `min:"0" max:"1" study:"required"` // share of the susceptible whom it makes immune
}

// A quarantine keeps agents at home, whatever they choose.
type quarantine struct {
	For time.Duration `study:"required"` // how long they stay home, as in 7d
}

func (w *World) offerActions(env *sim.Env) {
	sim.Offer(env, "infect", func(infection) (sim.Act, error) {
		return sim.ForEach("infect", func(s *sim.Step, a sim.Agent) string {
			if w.stages[a] != susceptible {
				return "the agent is not susceptible"
			}
			w.infect(s, a, sim.Nobody, fromOutside, s.Elapsed())
			return ""
		}), nil
	})
	sim.Offer(env, "vaccinate", func(v vaccine) (sim.Act, error) {
		w.imposed.vaccines = true
		news := w.vaccineWords(v.Efficacy)
		return sim.ForEach("vaccinate", func(s *sim.Step, a sim.Agent) string {
			b := &w.people[a]
			if b.vaccinated && float32(v.Efficacy) <= b.efficacy {
				return "the agent has already had a vaccine as good"
			}
			if b.vaccinated, b.efficacy = true, float32(v.Efficacy); w.stages[a] == susceptible && float64(b.vaccineDraw) < v.Efficacy {
				w.move(a, immune, s.Elapsed())
			}
			w.instruct(s, a, news)
			return ""
		}), nil
	})
	sim.Offer(env, "isolate", func(q quarantine) (sim.Act, error) {
		if q.For <= 0 {
			return nil, sim.BadSetting("for", "it must be longer than 0, as in 7d")
		}
		w.imposed.isolation = true
		return sim.ForEach(confined, func(s *sim.Step, a sim.Agent) string {
			w.isolate(a, s.Elapsed()+q.For)
			w.instruct(s, a, "Because of "+w.Disease+", you were made to stay home until "+s.Now().Add(q.For).Format("Monday 2 January")+".")
			return ""
		}), nil
	})
}

// instruct has an agent know what was done to it, and so of the disease.
func (w *World) instruct(s *sim.Step, a sim.Agent, text string) {
	if w.society.Psyche.Remember(s, a, text); w.behaviour != nil {
		w.behaviour.inform(a)
	}
}
