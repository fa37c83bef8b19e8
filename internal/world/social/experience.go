package social

import (
	"regexp"
	"slices"

	"github.com/throng/throng/sim"
)

// How much each sort of thing matters to whoever meets it. These are assumptions.
const (
	idleImportance    = 0.1
	topicalImportance = 0.3
	directImportance  = 0.7
)

// insult is all that rules can tell of a text's tone.
var insult = regexp.MustCompile(`(?i)\b(idiot|liar|fool|moron|coward|fraud|traitor|loser)s?\b|\b(stupid|pathetic|disgusting|shut up|hate you|shame on you)\b`)

// speaker is who put an item before its reader, or Nobody.
func (p *platform) speaker(shown item) sim.Agent {
	switch shown.noun {
	case aPost:
		return p.post(postID(shown.id)).author
	case aMessage:
		return p.chat.messages[shown.id-1].from
	case anAccount:
		return sim.Agent(shown.id)
	}
	return sim.Nobody
}

// others lists the people on a page, first those who address the reader.
func (p *platform) others(v *view) (people []sim.Agent) {
	for _, notices := range []bool{true, false} {
		for _, shown := range v.page {
			if who := p.speaker(shown); (shown.notice != "") == notices && who != sim.Nobody && who != v.agent && !slices.Contains(people, who) {
				people = append(people, who)
			}
		}
	}
	return people
}

// takeIn has a visitor experience what others say on its page.
func (p *platform) takeIn(s *sim.Step, v *view) {
	if !p.Psyche.Attentive() {
		return
	}
	for _, shown := range v.page {
		if who := p.speaker(shown); who != v.agent && (shown.noun == aPost || shown.noun == aMessage) {
			p.Psyche.Undergo(s, p.experienceOf(v.agent, who, shown))
		}
	}
}

var noticeWords = map[string]string{createComment: " replied to you", quotePost: " quoted you", mention: " mentioned you", sendMessage: " wrote to you"}

func (p *platform) experienceOf(a, who sim.Agent, shown item) sim.Experience {
	e, did := sim.Experience{Agent: a, Other: who, Importance: idleImportance}, " posted"
	if shown.noun == aMessage {
		sent := &p.chat.messages[shown.id-1]
		e.Said, e.Claim, did = sent.text, sent.claim, " told your group"
	} else {
		origin := p.original(postID(shown.id))
		if e.Said, e.Claim = origin.text, origin.claim; origin.author != who {
			did = " reposted " + p.name(origin.author)
		}
	}
	if e.Valence = p.agreement(a, e.Claim); e.Claim.Topic != sim.NoTopic {
		e.Importance = topicalImportance
	}
	if words, direct := noticeWords[shown.notice]; direct {
		if did, e.Direct, e.Importance = words, true, directImportance; insult.MatchString(e.Said) {
			e.Valence = -1
		}
	}
	e.Text = p.name(who) + did + ": “" + sim.Line(e.Said, shownLength) + "”"
	return e
}

// A gesture is an action that its object learns of at once.
type gesture struct {
	words               string
	valence, importance float64
}

var gestures = map[string]gesture{
	likePost: {" liked ", 0.5, 0.2}, likeComment: {" liked ", 0.5, 0.2}, repost: {" reposted ", 0.7, 0.3},
	dislikePost: {" disliked ", -0.5, 0.2}, dislikeComment: {" disliked ", -0.5, 0.2},
	follow: {" followed you", 0.5, 0.3}, block: {" blocked you", -1, directImportance},
}

// affect has a move that was made reach whoever it was done to. Dislikes are anonymous.
func (p *platform) affect(s *sim.Step, m *move) {
	if !p.Psyche.Attentive() {
		return
	}
	if p.character != nil {
		p.own(s, m)
	}
	g, ok := gestures[m.action.name]
	if !ok {
		return
	}
	e, who := sim.Experience{Agent: sim.Agent(m.target), Other: m.agent, Valence: g.valence, Importance: g.importance, Direct: true}, p.name(m.agent)
	if m.action.aim != anAccount {
		origin := p.original(postID(m.target))
		if e.Agent, g.words = origin.author, g.words+"your post "+quoted(origin.text); g.valence < 0 {
			e.Other, who = sim.Nobody, "Someone"
		}
	}
	if e.Text = who + g.words; e.Agent != m.agent && !p.barriers.hide(e.Agent, m.agent) || m.action.name == block {
		p.Psyche.Undergo(s, e)
	}
}
