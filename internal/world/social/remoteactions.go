package social

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/throng/throng/sim"
)

const onStatus, onAccount = "statuses", "accounts"

var verbs = map[string]Verb{
	likePost: {onStatus, "favourite"}, likeComment: {onStatus, "favourite"}, repost: {onStatus, "reblog"},
	unlikePost: {onStatus, "unfavourite"}, unlikeComment: {onStatus, "unfavourite"},
	follow: {onAccount, "follow"}, unfollow: {onAccount, "unfollow"},
	mute: {onAccount, "mute"}, unmute: {onAccount, "unmute"}, block: {onAccount, "block"}, unblock: {onAccount, "unblock"},
}

// relay has the server do a move that the platform is about to, and returns any refusal.
func (p *platform) relay(s *sim.Step, m *move) (refusal string) {
	r, aim := p.remote, m.action.aim
	switch name := m.action.name; {
	case r.failure != nil || p.futile(m):
	case (aim == aPost || aim == aComment) && p.statusAimedAt(m) == "":
		refusal = "not on the server"
	case name == createPost || name == createComment:
		refusal = p.sendPost(s, m, p.newest+1)
	case name == sendMessage:
		to := "@" + r.accounts[m.target].Username + " " // whoever else it mentioned would get it too
		sent := r.post(s, m.agent, Draft{Text: to + defuse(m.text, nil), Direct: true})
		if refusal = sent.Refusal; sent.ID != "" {
			r.messageOf[sent.ID] = len(p.chat.messages) + 1
		}
	case name == editProfile:
		refusal = exchange(r, s, m.agent, "profile "+digest(m.text), func(ctx context.Context) (Outcome, error) {
			return p.describe(ctx, r.accounts[m.agent], m.text)
		}).Refusal
	case name == openThread:
		refusal = p.fetchThread(s, m)
	case verbs[name] != Verb{}:
		refusal = p.act(s, m)
	}
	if r.failure != nil { // so the step is never stored
		return "not sent"
	}
	return refusal
}

// futile reports whether an action will refuse itself, so that the server must not hear of it.
func (p *platform) futile(m *move) bool {
	other := sim.Agent(m.target)
	had := func() marks { return p.marks[engagement{m.agent, p.post(postID(m.target)).origin}] }
	raised := func(kind barrier) bool { return p.barriers.raised[pair{m.agent, other}]&kind != 0 }
	switch name := m.action.name; name {
	case likePost, likeComment:
		return had().vote != 0 || !p.SelfVotes && p.original(postID(m.target)).author == m.agent
	case unlikePost, unlikeComment:
		return had().vote == 0
	case repost:
		return had().reposted
	case follow:
		return p.follows.has(m.agent, other) || p.barriers.between(m.agent, other)
	case unfollow:
		return !p.follows.has(m.agent, other)
	case mute, unmute:
		return raised(muted) == (name == mute)
	case block, unblock:
		return raised(blocked) == (name == block)
	case sendMessage:
		return p.barriers.between(m.agent, other)
	}
	return false
}

func (p *platform) statusAimedAt(m *move) string {
	return p.remote.statusOf[p.post(postID(m.target)).origin]
}

func (p *platform) act(s *sim.Step, m *move) (refusal string) {
	r, verb, id := p.remote, verbs[m.action.name], ""
	if verb.Of == onStatus {
		id = p.statusAimedAt(m)
	} else {
		id = r.accounts[m.target].ID
	}
	return exchange(r, s, m.agent, verb.Do+" "+id, func(ctx context.Context) (Outcome, error) {
		return r.server.Act(ctx, r.accounts[m.agent], verb, id)
	}).Refusal
}

// sendPost makes the status of the post that has, or is about to have, an id.
func (p *platform) sendPost(s *sim.Step, m *move, id postID) (refusal string) {
	r := p.remote
	if r.failure != nil {
		return ""
	}
	d := Draft{Text: defuse(m.text, func(name string) (string, bool) {
		a, ok := p.accountCalled(name)
		return r.accounts[a].Username, ok
	})}
	if m.action.name == createComment {
		d.ReplyTo = p.statusAimedAt(m)
		if to := p.original(postID(m.target)).author; to != m.agent { // only a mention notifies
			mention := "@" + r.accounts[to].Username + " "
			d.Text = mention + strings.TrimPrefix(d.Text, mention)
		}
	}
	if m.image != nil {
		d.Image, d.Alt = m.image.data, m.image.alt
	}
	sent := r.post(s, m.agent, d)
	if sent.ID != "" {
		r.statusOf[id], r.postOf[sent.ID] = sent.ID, id
		p.hosting.statuses.Add(s, statusRow{s.World, id, sent.ID})
	}
	return sent.Refusal
}

// post records the intent to send a status, and then what came of it. An intent
// that was on record already means that the run stopped between the two.
func (r *remote) post(s *sim.Step, a sim.Agent, d Draft) Outcome {
	as, what := r.accounts[a], digest(d.Text, d.ReplyTo, d.Direct, d.Alt)
	d.Resumed = true
	d.Intent = exchange(r, s, a, "intent "+what, func(ctx context.Context) (Intent, error) {
		d.Resumed = false
		return r.server.Intend(ctx, as, d.Direct)
	})
	return exchange(r, s, a, "post "+what, func(ctx context.Context) (Outcome, error) { return r.server.Post(ctx, as, d) })
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:8])
}

var (
	// address takes in all that any server might read as one name, with its host.
	address = regexp.MustCompile(`[@＠](?:[@＠.-]*[\pL\pM\pN_])*`)
	atSigns = strings.NewReplacer("@", "(at)", "＠", "(at)")
	// Servers fetch links to preview them, and some read Markdown and HTML.
	markup = strings.NewReplacer("://", "[:]//", "](", "] (", "<", "‹")
)

// defuse leaves nothing in a text that would make a server fetch or notify, but
// for the mentions that username, if it is not nil, knows an account for.
func defuse(text string, username func(called string) (string, bool)) string {
	return markup.Replace(address.ReplaceAllStringFunc(text, func(match string) string {
		if called := strings.TrimPrefix(match, "@"); username != nil && !strings.ContainsAny(called, "@＠") {
			if name, ok := username(called); ok {
				return "@" + name
			}
		}
		return atSigns.Replace(match)
	}))
}
