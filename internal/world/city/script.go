package city

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/sim"
)

type decree = func(*sim.Step) error

func (c *city) offerActions(env *sim.Env) {
	sim.Decree(env, "put_up_sign", func(given Sign) (decree, error) {
		made, err := c.makeSign(env, given)
		return func(*sim.Step) error { made.up = true; return nil }, err
	})
	sim.Offer(env, "warn", func(args warningArguments) (sim.Act, error) {
		zone, err := c.resolve(args.Area)
		if err != nil {
			return nil, err
		}
		c.endangers = true
		danger := warning{area: zone, at: args.At, open: args.Lasts == 0}
		lasts := cmp.Or(max(args.Lasts, 0), 24*time.Hour).Seconds()
		draws := env.Draws("warning " + args.Keyword) // so that arms share them, whenever and however they warn
		return c.prepareNews(env, args.Message, args.Keyword, true, func(s *sim.Step, words *original, alert sim.Alert) *newsItem {
			danger.Alert = alert
			return c.warnOf(s, danger, lasts, words, draws)
		})
	})
	sim.Offer(env, "announce", func(args gatheringArguments) (sim.Act, error) {
		place, err := c.placeAt(args.At)
		if err != nil {
			return nil, sim.Blame("at", err)
		}
		return c.prepareNews(env, args.Message, args.Keyword, false, func(s *sim.Step, words *original, _ sim.Alert) *newsItem {
			return c.announce(s, public(place), args, words)
		})
	})
	sim.Decree(env, "hazard", func(args hazardArguments) (decree, error) { return c.prepareHazard(env, args) })
	c.offerPolicies(env)
}

// warningArguments warn residents of danger in an area. They think again, and can pass it on.
type warningArguments struct {
	Message
	Keyword string `needs:"rules"` // a word by which rules know that another text passes it on; by default its opening
	Area
	Lasts time.Duration // how long it holds; by default 24h, or until a hazard there is over
}

// gatheringArguments tell residents of a gathering, which they can pass on.
type gatheringArguments struct {
	Message
	Keyword string        `needs:"rules"`    // a word by which rules know that another text passes it on; by default its opening
	At      string        `study:"required"` // the place
	In      time.Duration // the time until it starts
	Lasts   time.Duration // how long it lasts; the default is 2h
}

// prepareNews has the study tell the entry's agents the news that start returns.
func (c *city) prepareNews(env *sim.Env, m Message, keyword string, warns bool, start func(*sim.Step, *original, sim.Alert) *newsItem) (sim.Act, error) {
	text, script, err := m.prepare(env)
	if err := cmp.Or(err, sim.Blame("keyword", env.CheckUniform(keyword))); err != nil {
		return nil, err
	}
	keyword = strings.ToLower(strings.TrimSpace(keyword))
	words := &original{text: text, keyword: cmp.Or(keyword, opening(m.Content))}
	if keyword != "" {
		words.mention = regexp.MustCompile(`(?:^|\P{Latin})` + regexp.QuoteMeta(keyword))
	}
	if words.keyword == "" || keyword != "" && !words.isIn(sim.Line(m.Content, messageLength), true) {
		return nil, sim.BadSetting("content", "it must say something, and hold any keyword at the start of a word")
	}
	c.listen()
	return func(s *sim.Step, agents []sim.Agent) (err error) {
		reading, byRules := sim.Reading{Claim: noClaim}, c.replanKind.Instant(s)
		filled, readingOf := []string{text(0)}, func(string) sim.Reading { return reading }
		for _, a := range agents {
			filled = append(filled, text(a))
		}
		if filled = filled[min(len(agents), 1):]; len(c.Psyche.Topics()) > 0 || warns && !byRules { // the entry says the rest
			if readingOf, err = script.ReadFilled(s, filled); err != nil {
				return err
			}
		}
		reading = readingOf(filled[0]) // one entry is one piece of news, however it is worded for each
		words.claim = reading.Claim
		t := start(s, words, reading.Warning)
		if !slices.Contains(c.told, t) {
			c.told = append(c.told, t)
		}
		told := hearsay{news: t, from: sim.Nobody, claim: words.claim, alert: t.alertOf(), official: true, placed: true}
		told.places = byRules || warns && t.isAt(reading.Warning.Where)
		for i, a := range agents {
			told.words, told.claim = filled[i], readingOf(filled[i]).Claim
			c.Psyche.Hear(s, a, told.claim.Topic)
			if h, first := c.learn(s, a, told, byStudy); first {
				c.dwellOn(s, a, h, true)
				c.hear(a, told.claim)
			}
		}
		return nil
	}, nil
}

const byStudy = "the study"

// warnOf has entries give one warning while it holds, if they have the same keyword or, under a model, the same danger and no other place.
// It takes on the later entry's words and area.
func (c *city) warnOf(s *sim.Step, danger warning, lasts float64, words *original, draws sim.Draws) *newsItem {
	now, byRules := s.Elapsed().Seconds(), c.replanKind.Instant(s)
	for _, t := range c.told {
		if t.warning == nil || t.to <= now {
			continue
		}
		samePlace := t.at == "" || danger.at == "" || slices.Equal(t.area.centres, danger.area.centres)
		if !either(byRules, t.keyword == words.keyword, t.Danger == danger.Danger && samePlace) {
			continue
		}
		if t.area.radius != danger.area.radius || !slices.Equal(t.area.centres, danger.area.centres) {
			for a := range sim.Agent(len(c.residents)) {
				if h := c.hearsayOf(a, t); h != nil {
					h.placed, h.places, h.outdated = false, false, true
				}
			}
		}
		t.warning, t.original, t.to = &danger, words, max(t.to, now+lasts)
		return t
	}
	return &newsItem{from: now, to: now + lasts, draws: draws, warning: &danger, original: words}
}

// announce has entries with the same keyword and place tell of one gathering while it holds, which keeps its time.
func (c *city) announce(s *sim.Step, where venue, args gatheringArguments, words *original) *newsItem {
	for _, t := range c.told {
		if t.gathering != nil && t.keyword == words.keyword && t.where == where && !t.off[sim.Nobody] && t.to > s.Elapsed().Seconds() {
			return t
		}
	}
	from, lasts := (s.Elapsed() + args.In).Seconds(), cmp.Or(max(args.Lasts, 0).Seconds(), usualGathering)
	t, fresh := c.gatheringAt(s, sim.Nobody, where, from, from+lasts, gatheringRow{Agent: -1, Via: byStudy, Said: sim.Line(args.Content, messageLength)})
	if t.original = words; fresh {
		c.recordProposal(s, &t.row)
	}
	return t
}

// hazardArguments strike an area. From a severity of 0.2, its roads and stops close.
type hazardArguments struct {
	Area
	In       time.Duration // the time until its onset
	Lasts    time.Duration // how long it lasts; the default is 6h
	Severity float64       `study:"required" min:"0" max:"1"` // the chance of harm to someone who is inside throughout
}

func (c *city) prepareHazard(env *sim.Env, args hazardArguments) (decree, error) {
	const tooLate = "the run ends before the onset; shorten it, or raise steps"
	length := env.Clock.StepLength * time.Duration(env.Clock.Steps)
	if args.In >= length {
		return nil, sim.BadSetting("in", tooLate)
	}
	c.endangers = true
	zone, err := c.resolve(args.Area)
	return func(s *sim.Step) error {
		from := (s.Elapsed() + args.In).Seconds()
		if from >= length.Seconds() {
			return sim.BadSetting("with.in", tooLate)
		}
		to := from + cmp.Or(max(args.Lasts, 0), 6*time.Hour).Seconds()
		c.hazards = append(c.hazards, &hazard{
			area: zone, at: args.At, from: from, to: to, severity: args.Severity, draws: s.Draws(fmt.Sprint("harm ", len(c.hazards))),
		})
		return nil
	}, err
}
