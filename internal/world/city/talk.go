package city

import (
	"fmt"
	"math"

	"github.com/throng/throng/sim"
)

// An encounter is two who are in one place.
type encounter struct {
	agent, other sim.Agent
	now          float64
}

type remark struct {
	Say       string        `json:"say"`
	Attitudes sim.Attitudes `json:"attitudes"`

	claim *sim.Claim // of Say, if a rule wrote it
}

const (
	mostTalks  = 3    // that a resident starts in a day
	befriends  = 0.15 // the chance that strangers who talk become friends
	talkGain   = 0.2  // of the need for company
	outspoken  = 0.6  // the chance of bringing a topic up, at an attitude of 1 or -1
	smallTalk  = "Nice to see you."
	talkPrompt = "You are the person described below, and have run into someone. Say one thing to them, as this person really would."
)

// talkKind is what one resident says to another. Without an answer nothing is said.
func (c *city) talkKind() *sim.Kind[encounter, remark] {
	return &sim.Kind[encounter, remark]{
		Name: "talk", Prompt: talkPrompt,
		Fields: append([]sim.Field{{Name: "say", Type: sim.Text, About: "under 25 words"}}, c.Psyche.Question()...),
		Show:   c.showEncounter, Rule: c.chat,
		Others: func(e *encounter) []sim.Agent { return []sim.Agent{e.other} },
	}
}

func (c *city) showEncounter(e *encounter) string {
	who := "a stranger"
	if kind, tied := c.tieBetween(e.agent, e.other); tied {
		who = [...]string{family: "who lives with you", colleague: "a colleague", friend: "a friend"}[kind]
	}
	text := fmt.Sprintf("It is %s, %s. You are at %s with %s, %s.\n", c.weekday(e.now), c.clockTime(e.now), c.nameOf(e.agent, c.residents[e.agent].at), c.People.Name(e.other), who)
	if t := c.known(e.agent, e.now, nil); t != nil {
		text += c.describeTiding(e.agent, t, e.now) + "\n"
	}
	return text + "What do you say?"
}

// chat is the rule: news first, then a secret or a view that is strongly held, then small talk.
func (c *city) chat(e *encounter, r sim.Rand) remark {
	said := remark{Say: smallTalk, Attitudes: c.persuaded(e.agent), claim: &noClaim}
	if t := c.known(e.agent, e.now, nil); t != nil {
		said.Say, said.claim = t.text, &t.claim
		return said
	}
	if c.character != nil {
		if secret := c.character.Gossip(e.agent, e.other, &r); secret != "" {
			said.Say = secret
			return said
		}
	}
	if topics := c.Psyche.Topics(); len(topics) > 0 {
		topic := r.IntN(len(topics))
		held := c.Psyche.Attitude(e.agent, topic)
		claim := sim.Claim{Topic: topic, Stance: math.Copysign(1, held)}
		if c.character != nil {
			claim.Stance = c.character.Voice(e.agent, e.other, claim, float64(sim.StanceOf(c.Psyche.Attitude(e.other, topic))), &r)
		}
		if points := map[bool][]string{true: topics[topic].For, false: topics[topic].Against}[claim.Stance > 0]; claim.Stance != 0 && r.Float64() < outspoken*math.Abs(held) {
			said.Say, said.claim = points[r.IntN(len(points))], &claim
		}
	}
	return said
}

// converse has some of those who are awake and in company, as the step ends, speak to another.
func (c *city) converse(s *sim.Step, now float64) error {
	speakers := s.Draws("speakers").Sample(len(c.residents), c.w.Talk*s.Clock.StepLength.Hours(), nil)
	var decisions []sim.Decision[encounter, remark]
	draws, grouped := s.Draws("company"), false
	for _, a := range speakers {
		res := &c.residents[a]
		if res.journey != nil || res.talks == mostTalks || c.asleep(a, now) {
			continue
		}
		if !grouped {
			c.groupPresent()
			grouped = true
		}
		if other, found := c.companion(a, new(draws.For(a, 0))); found && !c.asleep(other, now) {
			decisions, res.talks = append(decisions, sim.Decision[encounter, remark]{Agent: a, View: encounter{a, other, now}}), res.talks+1
		}
	}
	if err := c.talk.Ask(s, decisions); err != nil {
		return err
	}
	for i := range decisions {
		if d := &decisions[i]; d.Status == sim.OK {
			c.restate(s, d.Agent, d.Answer.Attitudes)
		}
	}
	for i := range decisions {
		c.speak(s, &decisions[i], new(draws.For(decisions[i].Agent, 1)))
	}
	return nil
}

// companion is someone else in the same place: more often than not one that the resident knows, if any is there.
func (c *city) companion(a sim.Agent, r *sim.Rand) (sim.Agent, bool) {
	at, ties := c.residents[a].at, c.ties[a]
	if first := r.IntN(max(len(ties), 1)); r.Float64() < 0.7 {
		for i := range min(len(ties), 32) {
			if other := ties[(first+i)%len(ties)].to; c.residents[other].journey == nil && c.residents[other].at == at {
				return other, true
			}
		}
	}
	present := c.present(at)
	if len(present) < 2 {
		return 0, false
	}
	if other := present[r.IntN(len(present)-1)]; other != a {
		return other, true
	}
	return present[len(present)-1], true
}

func (c *city) speak(s *sim.Step, d *sim.Decision[encounter, remark], r *sim.Rand) {
	if d.Status != sim.OK {
		s.NoAnswer(d.Agent, d.Status, d.Call)
		return
	}
	a, other, text := d.Agent, d.View.other, sim.Line(d.Answer.Say, textLength)
	claim := d.Answer.claim
	if claim == nil {
		claim = new(c.Psyche.Read(text))
	}
	s.Event(sim.Event{Agent: a, Action: "talk", Target: int64(other), Call: d.Call, Data: saying(text)})
	heard := sim.Experience{Agent: other, Other: a, Direct: true, Said: text, Claim: *claim, Valence: 0.2, Importance: 0.3, Text: c.People.Name(a) + " said to you: “" + text + "”"}
	if text == smallTalk { // which would crowd news out of the few things that are remembered
		c.Psyche.Undergo(s, heard)
	} else {
		c.Psyche.Notice(s, heard)
	}
	c.hear(other, *claim)
	c.learnFrom(s, other, a, text, "talk")
	for _, who := range []sim.Agent{a, other} {
		c.residents[who].levels[social] = min(c.residents[who].levels[social]+talkGain, 1)
	}
	if c.character != nil {
		c.character.Speak(s, sim.Utterance{Agent: a, To: other, Private: true, Text: text, Claim: *claim})
	}
	if _, tied := c.tieBetween(a, other); !tied && r.Float64() < befriends {
		c.join(s, a, other, friend)
		if s.Event(sim.Event{Agent: a, Action: "befriend", Target: int64(other)}); c.character != nil {
			c.character.Befriend(s, a, other)
			c.character.Befriend(s, other, a)
		}
	}
}
