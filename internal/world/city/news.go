package city

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/sim"
)

// A tiding is a warning, or news of a gathering. Any text that holds its keyword passes it on.
type tiding struct {
	warning       bool
	text, keyword string
	claim         sim.Claim
	from, to      float64     // while it holds; to is 0 until it is first told
	area          area        // of a warning
	where         venue       // of a gathering
	source        []sim.Agent // by resident: who first told it; itself if the study did, and Nobody if it has not heard
	draws         sim.Draws
}

// Message is what a warning, an announcement or a sign says.
type Message struct {
	Content string `study:"required"`
	Topic   string
	Stance  *float64 `min:"-1" max:"1"`
}

type warningArguments struct {
	Message
	Keyword string
	Area
	Lasts time.Duration
}

type gatheringArguments struct {
	Message
	Keyword string
	At      string        `study:"required"` // a place
	In      time.Duration // until it starts
	Lasts   time.Duration
}

func (c *city) startNews(env *sim.Env) error {
	sim.Offer(env, "warn", func(args warningArguments) (sim.Act, error) {
		zone, err := c.resolve(args.Area)
		if err != nil {
			return nil, err
		}
		return c.prepareTiding(env, &tiding{warning: true, area: zone}, args.Message, args.Keyword, 0, orDuration(args.Lasts, 24*time.Hour))
	})
	sim.Offer(env, "announce", func(args gatheringArguments) (sim.Act, error) {
		place, err := c.placeAt(args.At)
		if err != nil {
			return nil, blame("at", err)
		}
		return c.prepareTiding(env, &tiding{where: public(place)}, args.Message, args.Keyword, args.In, orDuration(args.Lasts, 2*time.Hour))
	})
	return nil
}

func orDuration(given, otherwise time.Duration) time.Duration {
	if given <= 0 {
		return otherwise
	}
	return given
}

// prepareTiding has entries with the same keyword tell of one thing, on the terms of the first to fire.
func (c *city) prepareTiding(env *sim.Env, t *tiding, m Message, keyword string, in, lasts time.Duration) (_ sim.Act, err error) {
	t.text = sim.Line(m.Content, textLength)
	if t.keyword = strings.ToLower(strings.TrimSpace(keyword)); t.keyword == "" {
		t.keyword = strings.ToLower(t.text)
	}
	if t.text == "" || !strings.Contains(strings.ToLower(t.text), t.keyword) {
		return nil, sim.BadSetting("content", "its first %d characters must say something, and hold any keyword", textLength)
	}
	if t.claim, err = c.Psyche.ReadScripted(m.Content, m.Topic, m.Stance); err != nil {
		return nil, err
	}
	if len(c.tidings) == 0 {
		c.Psyche.Listen(c.overhear)
	}
	t.draws, c.tidings = env.Draws("tiding "+t.keyword), append(c.tidings, t)
	return func(s *sim.Step, agents []sim.Agent) error {
		now, told := s.Elapsed().Seconds(), t
		if i := slices.IndexFunc(c.tidings, func(other *tiding) bool { return other.keyword == t.keyword && other.to > now }); i >= 0 {
			told = c.tidings[i]
		} else {
			t.from, t.to, t.source = now+in.Seconds(), now+(in+lasts).Seconds(), slices.Repeat([]sim.Agent{sim.Nobody}, len(c.residents))
		}
		for _, a := range agents {
			c.learn(s, a, a, told, "the study")
		}
		return nil
	}, nil
}

// overhear has a resident learn from whatever it reads or is told in another world.
func (c *city) overhear(s *sim.Step, e sim.Experience) {
	if e.Said != "" && s.World != c.measures.world {
		own := *s
		own.World = c.measures.world
		c.learnFrom(&own, e.Agent, e.Other, e.Said, s.World)
	}
}

func (c *city) learnFrom(s *sim.Step, a, from sim.Agent, said, via string) {
	for _, t := range c.tidings {
		if t.to > s.Elapsed().Seconds() && strings.Contains(strings.ToLower(said), t.keyword) {
			c.learn(s, a, from, t, via)
		}
	}
}

// learn has a resident think again. A warning from someone new does so each time, until it has left.
func (c *city) learn(s *sim.Step, a, from sim.Agent, t *tiding, via string) {
	res, first := &c.residents[a], t.source[a] == sim.Nobody
	if !first {
		if t.warning && from != t.source[a] && t.area.holds(c.pointOf(c.home(a))) && !c.sheltering(a, s.Elapsed().Seconds()) {
			res.interrupt(urgency{cause: byWarning, tiding: t})
		}
		return
	}
	target := int64(from)
	if t.source[a] = from; from == sim.Nobody || from == a {
		target = sim.NoTarget
	}
	if from == sim.Nobody { // which would read as not having heard
		t.source[a] = sim.Nobody - 1
	}
	res.interrupt(urgency{cause: map[bool]cause{true: byWarning, false: byGathering}[t.warning], tiding: t})
	data, _ := json.Marshal(map[string]string{"of": t.keyword, "via": via, "connectedness": c.connectedness(a)}) // texts
	s.Event(sim.Event{Agent: a, Action: "learn", Target: target, Data: string(data)})
	c.Psyche.Notice(s, sim.Experience{
		Agent: a, Other: sim.Nobody, Text: "You have heard: “" + t.text + "”", Tell: t.text, Claim: t.claim,
		Valence: map[bool]float64{true: -0.8, false: 0.2}[t.warning], Importance: 0.8,
	})
	c.hear(a, t.claim)
}

// known is the latest tiding that a resident has heard, that still holds and that fits.
func (c *city) known(a sim.Agent, now float64, fits func(*tiding) bool) *tiding {
	for _, t := range slices.Backward(c.tidings) {
		if t.to > now && t.source[a] != sim.Nobody && (fits == nil || fits(t)) {
			return t
		}
	}
	return nil
}

// mostTold is how many of its ties a resident messages, family first.
const mostTold = 12

func (c *city) tellTies(s *sim.Step, a sim.Agent, t *tiding) {
	for _, tie := range c.ties[a][:min(len(c.ties[a]), mostTold)] {
		c.message(s, a, tie.to, t.text)
		c.learn(s, tie.to, a, t, "message")
	}
}

func (c *city) describeTiding(a sim.Agent, t *tiding, now float64) string {
	if !t.warning {
		return fmt.Sprintf("You know of a gathering at %s on %s from %s to %s: “%s”", c.nameOf(a, t.where), c.weekday(t.from), c.clockTime(t.from), c.clockTime(t.to), t.text)
	}
	in := map[bool]string{true: "inside", false: "outside"}[t.area.holds(c.pointOf(c.home(a)))]
	if c.sheltering(a, now) {
		in += " the area, and you have decided on a shelter, which is outside"
	}
	return fmt.Sprintf("You have been warned: “%s” Your home is %s the area.", t.text, in)
}
