package social

import (
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// Assumptions are the parts of the rules that a study can set.
type Assumptions struct {
	// Conformity is how much a shown score sways a reader: approval is
	// multiplied by (1 + score) to this power, or divided for a negative score.
	Conformity float64 `min:"0" max:"10"`
	// LabelEffect is the share of its appeal and persuasion that a label takes from a post.
	LabelEffect float64 `min:"0" max:"1"`
	// Phrasing is the column of texts, with {} in them, that agents put their words into.
	Phrasing string
}

// The rule's numbers are assumptions, fitted to no data. docs/social.md states them.
const (
	baseAppeal     = 0.10 // chance of engaging with a post of no interest
	interestAppeal = 0.50 // added at full interest
	topicAppeal    = 0.25 // added for a post on one of the study's topics
	feelingAppeal  = 0.40 // added at full agreement or disagreement
	objection      = -0.2 // agreement below which the agent objects
	conviction     = 0.5  // attitude beyond which the agent brings a topic up
	advocacy       = 0.3  // chance of doing so, at an attitude of 1 or -1
	smallTalk      = 0.08 // chance of posting about something else
	wandering      = 0.05 // chance of some other allowed action
)

// A reaction is how likely an action is on a post that is on no topic, one that
// the agent accepts, and one that it objects to.
type reaction struct {
	action  string
	weights [3]float64
}

var reactions = [...]reaction{
	{likePost, [...]float64{6, 3, 0}}, {repost, [...]float64{1, 3, 0}}, {follow, [...]float64{0.5, 0.5, 0}},
	{quotePost, [...]float64{0, 1, 1}}, {createComment, [...]float64{0, 1, 3}}, {openThread, [...]float64{1.5, 1.5, 1.5}},
	{dislikePost, [...]float64{1.5, 0, 4}}, {unfollow, [...]float64{0, 0, 0.5}},
	{reportPost, [...]float64{0, 0, 1}}, {mute, [...]float64{0, 0, 0.2}}, {block, [...]float64{0, 0, 0.1}},
}

// A reading is what the rule makes of one item.
type reading struct {
	claim           sim.Claim
	agreement, sway float64
}

// The moods, which index a reaction's weights.
const (
	indifferent = iota
	accepting
	objecting
)

func (r reading) mood() int {
	if r.agreement < objection {
		return objecting
	} else if r.claim.Topic != sim.NoTopic {
		return accepting
	}
	return indifferent
}

// rule is the baseline visit: exposure moves attitudes, and then interest and
// attitudes decide whether and how the agent engages.
func (p *platform) rule(v *view, r sim.Rand) answer {
	readings, appeals, attitudes := p.readPage(v)
	// Drawn first, so that arms which show different feeds still share them.
	engages, speaks := r.Float64(), r.Float64()
	said := answer{Action: doNothing, Reason: "nothing stood out"}
	if p.character != nil && v.suggested == nil {
		if tended, acts := p.tend(v, v.s.Draws("tending").For(v.agent, v.round)); acts {
			tended.Attitudes = attitudes
			return tended
		}
	}
	switch i := r.Pick(appeals); {
	case v.story != "":
		said = answer{Action: createPost, Text: v.story, claim: &v.claim, Reason: "others should know"}
	case v.suggested != nil:
		said = p.carryOut(v, v.suggested, appeals, readings, &r)
	case len(v.page) > 0 && engages < appeals[i] && v.page[i].noun == aPost:
		said = p.react(v, i, readings[i], &r)
	case speaks > 1-wandering:
		others := slices.DeleteFunc(v.code.allowed.names(), func(name string) bool {
			return name == createPost || slices.ContainsFunc(reactions[:], func(re reaction) bool { return re.action == name })
		})
		said = p.carryOut(v, actionNamed[others[r.IntN(len(others))]], appeals, readings, &r)
	case v.code.allowed.has(createPost):
		forward := p.forwardness(v.agent)
		if topic, attitude := p.strongest(v.agent); speaks < forward*advocacy*max(math.Abs(attitude)-conviction, 0)/(1-conviction) {
			said = answer{Action: createPost, Reason: "I feel strongly about this"}
			said.Text, said.claim = p.talkingPoint(topic, attitude, &r)
		} else if speaks > 1-wandering-forward*smallTalk {
			said = answer{Action: createPost, Reason: "it was on my mind"}
			said.Text, said.claim = p.chatter(v.agent, &r)
		}
	}
	if p.character != nil {
		said = p.voice(v, said, &r)
	}
	if phrasing := p.phrasing(v.agent); phrasing != "" && said.Text != "" && actionNamed[said.Action].look == nil {
		said.Text = strings.Replace(phrasing, "{}", said.Text, 1)
	}
	said.Attitudes = attitudes
	return said
}

// readPage reads each item, and works out where they leave the agent's attitudes.
func (p *platform) readPage(v *view) (_ []reading, appeals []float64, _ sim.Attitudes) {
	n := len(v.page)
	readings, claims, numbers := make([]reading, n), make([]sim.Claim, n), make([]float64, 2*n)
	appeals, forces := numbers[:n], numbers[n:]
	for i, shown := range v.page {
		readings[i], appeals[i], forces[i] = p.read(v.agent, shown)
		claims[i] = readings[i].claim
	}
	return readings, appeals, p.Psyche.Persuade(v.agent, claims, forces)
}

func (p *platform) read(a sim.Agent, shown item) (_ reading, appeal, force float64) {
	read, heed, interest := reading{claim: sim.Claim{Topic: sim.NoTopic}, sway: 1}, 1.0, 0.0
	switch shown.noun {
	case aMessage:
		sent := &p.chat.messages[shown.id-1]
		read.claim, force = sent.claim, p.activity.influenceOf(sent.from)
	case aPost:
		origin := p.original(postID(shown.id))
		read.claim, force = origin.claim, p.activity.influenceOf(p.post(postID(shown.id)).author)
		if interest = p.interest(a, origin); origin.label != "" {
			heed = 1 - p.Rules.LabelEffect
		}
		if score := p.shownScore(origin); p.Rules.Conformity > 0 && p.Scores {
			read.sway = math.Pow(1+math.Abs(score), math.Copysign(p.Rules.Conformity, score))
		}
	}
	read.agreement, appeal = p.agreement(a, read.claim), baseAppeal+interestAppeal*interest
	if read.claim.Topic != sim.NoTopic {
		appeal += topicAppeal + feelingAppeal*math.Abs(read.agreement)
	}
	if p.character != nil {
		keenness, credit := p.colour(a, shown, read)
		appeal, force = appeal*keenness, force*credit
	}
	return read, appeal * heed * max(read.sway, 1), force * heed
}

func (p *platform) react(v *view, i int, read reading, r *sim.Rand) answer {
	mood, side := read.mood(), read.claim.Stance
	said := answer{Action: doNothing, Item: i + 1, Reason: [...]string{"it interests me", "it may well be right", "I disagree"}[mood]}
	if mood == objecting {
		side = -side
	}
	carrier, total := p.post(postID(v.page[i].id)), 0.0
	var weights [len(reactions)]float64
	for j, re := range reactions {
		w := re.weights[mood]
		switch re.action {
		case likePost:
			w *= read.sway
		case repost:
			w = (w + 4*max(read.agreement, 0)) * read.sway
		case dislikePost:
			w /= read.sway
		}
		if p.character != nil {
			w *= p.urge(v.agent, carrier.author, re.action, mood)
		}
		if v.code.allowed.has(re.action) && !p.pointless(v, re.action, carrier) {
			weights[j], total = w, total+w
		}
	}
	if total > 0 {
		said.Action = reactions[r.Pick(weights[:])].action
	}
	if said.Action == quotePost || said.Action == createComment {
		said.Text, said.claim = p.talkingPoint(read.claim.Topic, side, r)
	}
	return said
}

func (p *platform) pointless(v *view, action string, on *post) bool {
	switch action {
	case follow, unfollow:
		return p.follows.has(v.agent, on.author) == (action == follow)
	case openThread:
		return p.post(on.origin).replies == 0 || v.last || v.ledBy != nil
	}
	return false
}

// carryOut does a given action on the most appealing sort of item that suits
// it, or nothing if the page has none.
func (p *platform) carryOut(v *view, a *action, appeals []float64, readings []reading, r *sim.Rand) answer {
	said := answer{Action: a.name, Reason: "I was in the mood"}
	topic, side := p.strongest(v.agent)
	if a.aim != nothing {
		suited := slices.Clone(appeals)
		for i, shown := range v.page {
			m := move{action: a, target: sim.NoTarget}
			if p.aim(&m, shown, 0); !p.reaches(&m) {
				suited[i] = 0
			}
		}
		if len(suited) == 0 || slices.Max(suited) == 0 {
			return answer{Action: doNothing, Reason: "nothing stood out"}
		}
		i := r.Pick(suited)
		if said.Item, topic, side = i+1, readings[i].claim.Topic, 0; topic != sim.NoTopic {
			side = p.Psyche.Attitude(v.agent, topic)
		}
	}
	switch {
	case a.text == "":
	case a.look != nil || a.name == createGroup:
		said.Text = p.subject(v.agent, r)
	case math.Abs(side) > -objection:
		said.Text, said.claim = p.talkingPoint(topic, side, r)
	default:
		said.Text, said.claim = p.chatter(v.agent, r)
	}
	return said
}

// strongest is the topic that the agent feels most strongly about, and how. A goal
// takes the place of its feelings.
func (p *platform) strongest(a sim.Agent) (topic int, attitude float64) {
	if p.character != nil {
		if cause := p.character.Cause(a); cause.Stance != 0 {
			return cause.Topic, math.Copysign(1, cause.Stance)
		}
	}
	for t := range p.Psyche.Topics() {
		if held := p.Psyche.Attitude(a, t); math.Abs(held) > math.Abs(attitude) {
			topic, attitude = t, held
		}
	}
	return topic, attitude
}

func (p *platform) byKeyword(text string) verdict {
	text = strings.ToLower(text)
	for _, word := range p.Moderation.Keywords {
		if strings.Contains(text, strings.ToLower(word)) {
			return verdict{"it holds " + quoted(word), true}
		}
	}
	return verdict{}
}
