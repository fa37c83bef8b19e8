package social

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/suggest"
	"github.com/throng/throng/sim"
)

// arguments are a scripted action's, by the names that OASIS gives them.
type arguments map[string]string

// speaks reports whether an action's text is something that others read.
func (a *action) speaks() bool {
	return a.text == "content" || a.text == "quote_content" || a.text == "message"
}

func (a *action) arguments() []string {
	names := slices.DeleteFunc([]string{a.target, a.text}, func(name string) bool { return name == "" })
	if a.speaks() {
		names = append(names, "topic", "stance")
	}
	if a.text == "content" || a.name == quotePost {
		names = append(names, "image", "alt")
	}
	return append(names, map[string][]string{createPost: {"treatment", "score", "subreddit"}, purchaseProduct: {"purchase_num"}}[a.name]...)
}

// number reads an argument if it is given.
func (args arguments) number(key string, least, most float64, whole bool) (*float64, error) {
	text, given := args[key]
	if !given {
		return nil, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value >= least && value <= most) || whole && value != math.Trunc(value) {
		return nil, sim.BadSetting(key, "%q is not a %snumber from %.0f to %.0f", text, map[bool]string{true: "whole "}[whole], least, most)
	}
	return &value, nil
}

// script checks an action's arguments and makes a move of them, for any agent.
// Whether a post or group exists is known only when it is made, so a missing one
// is a recorded refusal.
func (p *platform) script(env *sim.Env, a *action, args arguments) (m move, err error) {
	if err := p.checkHosted(a.name); err != nil {
		return m, err
	}
	if _, given := args["score"]; given && p.Server != "" {
		return m, sim.BadSetting("score", cannotAct)
	}
	known := a.arguments()
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if !slices.Contains(known, key) {
			return m, sim.BadSetting(key, "%s takes no %q; %s", a.name, key, suggest.Hint(key, known))
		}
	}
	for _, key := range []string{a.target, a.text} {
		if key != "" && key != "report_reason" && strings.TrimSpace(args[key]) == "" {
			return m, sim.BadSetting("", "%s is missing; add it", key)
		}
	}
	m = move{action: a, text: args[a.text], treatment: args["treatment"], data: details{Scripted: true}}
	if m.target, err = p.scriptedTarget(a, args); err != nil {
		return m, err
	}
	stance, stanceErr := args.number("stance", -1, 1, false)
	score, scoreErr := args.number("score", -1e6, 1e6, true)
	amount, amountErr := args.number("purchase_num", 1, 1e9, true)
	if err := cmp.Or(stanceErr, scoreErr, amountErr); err != nil {
		return m, err
	}
	m.score, m.amount = int(*cmp.Or(score, new(0.0))), int(*cmp.Or(amount, new(0.0)))
	if name, given := args["subreddit"]; given && a.name == createPost {
		if m.subreddit, err = p.subredditNamed(name); err != nil {
			return m, err
		}
	}
	if m.treatment != "" && !slices.Contains(p.dealer.levels, m.treatment) {
		p.dealer.levels = append(p.dealer.levels, m.treatment)
	}
	if !a.speaks() {
		return m, nil
	}
	if len(m.text) > shownLength && sim.Line(m.text, shownLength) != sim.Line(m.text, len(m.text)) {
		env.Note("%s: pages show only the first %d characters of a text, and the study scripts a longer one", env.World, shownLength)
	}
	if m.image, err = p.loadImage(env, args["image"], args["alt"]); err != nil {
		return m, err
	}
	claim, err := env.Psyche.ReadScripted(m.image.after(m.text), args["topic"], stance)
	m.claim = &claim
	return m, err
}

func (p *platform) subredditNamed(name string) (int, error) {
	names := make([]string, len(p.Subreddits))
	for i, sub := range p.Subreddits {
		names[i] = sub.Name
	}
	i, err := suggest.Index("subreddit", strings.TrimPrefix(name, "r/"), names)
	if err != nil {
		return 0, &sim.SettingError{Key: "subreddit", Err: err}
	}
	return i + 1, nil
}

func (p *platform) scriptedTarget(a *action, args arguments) (int64, error) {
	switch a.aim {
	case nothing:
		return sim.NoTarget, nil
	case aSubreddit:
		i, err := p.subredditNamed(args[a.target])
		return int64(i), err
	case aProduct:
		i, err := suggest.Index("product", args[a.target], p.Products)
		if err != nil {
			return 0, &sim.SettingError{Key: a.target, Err: err}
		}
		return int64(i + 1), nil
	}
	id, err := args.number(a.target, 0, math.MaxInt32, true)
	if err != nil {
		return 0, err
	}
	if agents := p.People.Len(); a.aim == anAccount && int(*id) >= agents {
		return 0, sim.BadSetting(a.target, "there is no agent %.0f; use an id from 0 to %d", *id, agents-1)
	}
	return int64(*id), nil
}

// perform makes a scripted move. Its page, if it leads to one, is logged.
func (p *platform) perform(s *sim.Step, m move) {
	if page, looked := p.do(s, &m); looked {
		p.recordShown(s, []visit{{View: view{agent: m.agent, ledBy: &m, page: page}}})
	}
}

// offer lets the timeline script each action, whatever agents themselves may do.
func (p *platform) offer(env *sim.Env) {
	interviewKind := p.interviewKind()
	interviewKind.Declare(env)
	for _, a := range actions {
		sim.Offer(env, a.name, func(args arguments) (sim.Act, error) {
			m, err := p.script(env, a, args)
			return func(s *sim.Step, agents []sim.Agent) error {
				switch a.name {
				case interview:
					return p.interviewAll(s, interviewKind, m, agents)
				case refresh:
					return p.refreshAll(s, m, agents)
				}
				for _, m.agent = range agents {
					p.perform(s, m)
				}
				return nil
			}, err
		}, a.arguments()...)
	}
	sim.Offer(env, "visit", func(struct{}) (sim.Act, error) {
		return func(_ *sim.Step, agents []sim.Agent) error {
			p.summoned = append(p.summoned, agents...)
			return nil
		}, nil
	})
	sim.Offer(env, "promote", func(args promotion) (sim.Act, error) { return p.preparePromotion(env, args) })
	sim.Offer(env, "from_table", func(args scriptTable) (sim.Act, error) { return p.prepareTable(env, args) })
}

// refreshAll builds the feeds of many agents at once.
func (p *platform) refreshAll(s *sim.Step, scripted move, agents []sim.Agent) error {
	pages, err := p.buildFeeds(s, agents, math.MaxUint32)
	if err != nil {
		return err
	}
	visits := make([]visit, len(agents))
	for i, a := range agents {
		m := scripted
		m.agent = a
		refusal := p.refusal(&m)
		if refusal != "" {
			pages[i] = nil
		}
		p.record(s, &m, refusal, pages[i])
		visits[i].View = view{agent: a, ledBy: &scripted, page: pages[i]}
	}
	p.recordShown(s, visits)
	return nil
}

type question struct {
	agent sim.Agent
	text  string
}

type response struct {
	Response string `json:"response" about:"what you say, in a few sentences"`
}

// interviewKind is a scripted question. It changes nothing, with or without an answer.
func (p *platform) interviewKind() *sim.Kind[question, response] {
	return &sim.Kind[question, response]{
		Name:   "interview",
		Prompt: "You are the person described below, in an interview. Answer as this person really would.",
		Show:   func(q *question) string { return "Question: " + q.text },
		Rule: func(q *question, r sim.Rand) response {
			topic := p.Psyche.Read(q.text).Topic
			if topic == sim.NoTopic {
				return response{"I have no view on that."}
			}
			point, _ := p.talkingPoint(topic, p.Psyche.Attitude(q.agent, topic), &r)
			return response{point}
		},
	}
}

func (p *platform) interviewAll(s *sim.Step, kind *sim.Kind[question, response], scripted move, agents []sim.Agent) error {
	asked := make([]sim.Decision[question, response], len(agents))
	for i, a := range agents { // the question tells one interview of an agent from another
		asked[i].Agent, asked[i].View = a, question{a, scripted.text}
	}
	if err := kind.Ask(s, asked); err != nil {
		return err
	}
	for _, d := range asked {
		if d.Status != sim.OK {
			s.NoAnswer(d.Agent, d.Status, d.Call)
			continue
		}
		m := scripted
		m.agent, m.call, m.data.Response = d.Agent, d.Call, d.Answer.Response
		p.perform(s, m)
	}
	return nil
}

// promotion is the arguments of promote.
type promotion struct {
	Content  string `study:"required" rules:"nothing"`
	Topic    string
	Stance   *float64 `min:"-1" max:"1"`
	Audience string   // a filter; the default is everyone
	Budget   float64  `study:"required" min:"0" max:"1e12"`
	Price    *float64 `min:"0.000001"` // of one impression; the default is 1
}

func (p *platform) preparePromotion(env *sim.Env, args promotion) (sim.Act, error) {
	if err := p.checkHosted("promote"); err != nil {
		return nil, err
	}
	audience, err := env.Column("audience", args.Audience, 1e9)
	if err != nil {
		return nil, err
	}
	claim, err := env.Psyche.ReadScripted(args.Content, args.Topic, args.Stance)
	return func(s *sim.Step, agents []sim.Agent) error {
		for _, a := range agents {
			m := &move{agent: a, action: actionNamed[createPost], target: sim.NoTarget, text: args.Content, claim: &claim, promoted: true, data: details{Scripted: true}}
			if p.do(s, m); m.data.Post != 0 {
				p.adverts = append(p.adverts, &advert{m.data.Post, audience, int(args.Budget / *cmp.Or(args.Price, new(1.0)) * (1 + 1e-12))})
			}
		}
		return nil
	}, err
}
