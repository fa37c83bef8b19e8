package epidemic

import (
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/sim"
)

// mostWitnesses is how many at work or school learn that someone there fell ill.
const mostWitnesses = 10

// spreadWord has an agent experience falling ill, and those close to it learn of
// it: its ties, and in a city some colleagues at once and its household that night.
func (w *World) spreadWord(s *sim.Step, a sim.Agent, now time.Duration) {
	e := sim.Experience{
		Agent: a, Other: sim.Nobody, Valence: -0.8, Importance: 0.8, Claim: sim.Claim{Topic: sim.NoTopic},
		Text: "You fell ill with " + w.Disease + ".", Tell: w.illnessPost(),
	}
	if w.topic != sim.NoTopic && w.society.Psyche.Heard(a, w.topic) {
		e.Claim = sim.Claim{Topic: w.topic, Stance: 1}
	}
	w.withoutListening(func() { w.society.Psyche.Notice(s, e) })
	if w.behaviour != nil {
		w.behaviour.week[0]++
		w.behaviour.inform(a)
	}
	if !w.society.Psyche.Attentive() {
		return
	}
	w.tell(s, a, w.ties.of(a))
	if w.Mixing == inCity {
		w.tellCompany(s, a, now, "work", "school")
		w.schedule(max(now, w.midnight-time.Second), a, homecoming)
	}
}

func (w *World) illnessPost() string {
	return "I have fallen ill with " + w.Disease + ". Take care, it is going around."
}

// tellCompany tells those who are with an ill agent in some settings, but for its ties.
func (w *World) tellCompany(s *sim.Step, a sim.Agent, now time.Duration, settings ...string) {
	others, setting := w.mix.(*cityMixing).company(s, a, now)
	if !slices.Contains(settings, setting) {
		return
	}
	others = slices.DeleteFunc(others, func(other sim.Agent) bool { return slices.Contains(w.ties.of(a), other) })
	s.Draws(fmt.Sprint("witness ", a)).Shuffle(others)
	others = others[:min(len(others), mostWitnesses)]
	w.tell(s, a, others)
	for i := 0; w.behaviour != nil && i < len(others); i++ {
		w.behaviour.witnessed[others[i]] = append(w.behaviour.witnessed[others[i]], a)
	}
}

// announce tells everyone of a rule, and so of the disease.
func (w *World) announce(s *sim.Step, text string) {
	e := sim.Experience{Other: sim.Nobody, Importance: 0.5, Claim: sim.Claim{Topic: sim.NoTopic}, Text: text}
	for e.Agent = range sim.Agent(len(w.people)) {
		if w.withoutListening(func() { w.society.Psyche.Notice(s, e) }); w.behaviour != nil {
			w.behaviour.inform(e.Agent)
		}
	}
}

func (w *World) tell(s *sim.Step, ill sim.Agent, others []sim.Agent) {
	e := sim.Experience{
		Other: sim.Nobody, Valence: -0.5, Importance: 0.5, Claim: sim.Claim{Topic: sim.NoTopic},
		Text: w.society.People.Name(ill) + ", whom you know, has fallen ill with " + w.Disease + ".",
	}
	for _, e.Agent = range others {
		w.withoutListening(func() { w.society.Psyche.Undergo(s, e) })
		if w.behaviour != nil {
			w.behaviour.inform(e.Agent).cases++
		}
	}
}

// withoutListening keeps the world's own experiences from counting as news from elsewhere.
func (w *World) withoutListening(experience func()) {
	w.speaking = true
	experience()
	w.speaking = false
}
