package opinion

import "github.com/throng/throng/sim"

// findUninformed tells seeded influencers of the topic, and finds out whether anyone has yet to hear of it.
// Unless the study gives the topic's initial or heard, everyone is dealt a stance, and so knows of it at no cost.
func (w *World) findUninformed(s *sim.Step) {
	psyche := w.society.Psyche
	if w.topic == sim.NoTopic || !psyche.Topics()[w.topic].Initial && !psyche.Topics()[w.topic].Spreads {
		return
	}
	for a := range sim.Agent(w.society.People.Len()) {
		if w.Seeding != "uniform" && w.roles.has(a) {
			psyche.Hear(s, a, w.topic)
		}
		w.spreading = w.spreading || !psyche.Heard(a, w.topic)
	}
}

// uninformed reports whether an agent has yet to hear of the topic. It is then neutral, and does not speak.
func (w *World) uninformed(a sim.Agent) bool {
	return w.spreading && !w.society.Psyche.Heard(a, w.topic)
}

// inform has a wave's listeners hear of the topic, which gives a newcomer the stance that it leans to. It is not for concurrent use.
func (w *World) inform(s *sim.Step, decisions []sim.Decision[view, answer]) {
	for i := range decisions {
		d := &decisions[i]
		if d.View.New = w.uninformed(d.Agent); d.View.New {
			w.society.Psyche.Hear(s, d.Agent, w.topic)
			d.View.Held = w.stances.get(d.Agent)
		}
	}
}

// countFromNeutral makes each newcomer's answer a move from neutral, which is how the shares had it. Its leaning only swayed the answer.
func (w *World) countFromNeutral(decisions []sim.Decision[view, answer]) {
	for i := range decisions {
		if d := &decisions[i]; d.View.New && d.Status == sim.OK {
			w.SetStance(d.Agent, sim.Neutral)
			d.View.Held = sim.Neutral
		}
	}
}
