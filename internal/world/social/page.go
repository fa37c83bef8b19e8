package social

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/throng/throng/sim"
)

// How many characters a prompt shows of a text.
const (
	shownLength   = 280
	noticeLength  = 100 // of a post in a notification, or of a bio
	contextLength = 40  // of a post that is only referred to
	// roomPerItem is the mean that a page allows, bylines included, so that
	// neither long posts nor growing counts can swell a prompt.
	roomPerItem = 180
)

var headings = map[string]string{
	refresh: "More of your feed", openThread: "The thread", trend: "Popular posts", listenFromGroup: "Group chats",
	searchPosts: "Posts found", searchHashtag: "Posts found", searchUser: "Accounts found",
}

// show words a page. Each text has a line to itself, so the results file holds it once.
func (p *platform) show(v *view) string {
	b := fmt.Appendf(make([]byte, 0, 2048), "You follow %d and have %d followers.\n", len(p.follows.followees[v.agent]), p.follows.followers[v.agent])
	if bio := p.search.bios[v.agent]; bio != "" {
		b = append(b, "Your bio: “"+sim.Line(bio, noticeLength)+"”\n"...)
	}
	heading := "Your feed"
	if v.ledBy != nil {
		if heading = headings[v.ledBy.action.name]; v.ledBy.action.text != "" {
			heading += " for " + quoted(v.ledBy.text)
		}
	}
	b = append(b, "It is "+v.s.Now().Format("Monday 15:04")+". "+heading+":"...)
	room := p.roomFor(v)
	for i, shown := range v.page {
		b = p.showItem(fmt.Appendf(b, "\n%d. ", i+1), v, shown, room)
	}
	return string(b) + p.ask(v)
}

// roomFor returns the characters that each post of a page may take, with what
// it answers: the most with which the page fits.
func (p *platform) roomFor(v *view) int {
	var wants []int
	left, byline := roomPerItem*max(p.FeedSize, 5), make([]byte, 0, 128)
	for _, shown := range v.page {
		if shown.noun == aPost {
			left -= utf8.RuneCount(p.showByline(byline, v, shown, p.post(postID(shown.id))))
			origin := p.original(postID(shown.id))
			want := min(utf8.RuneCountInString(origin.text)+min(int(origin.parent), 1)*contextLength, shownLength)
			if shown.notice != "" {
				want = min(want, noticeLength)
			}
			wants = append(wants, want)
		}
	}
	slices.Sort(wants)
	for i, want := range wants {
		if share := left / (len(wants) - i); want > share {
			return max(share-share%20, noticeLength) // in coarse steps, so that the results file holds few versions of a text
		}
		left -= want
	}
	return shownLength
}

// ask ends a page with what the agent can do there.
func (p *platform) ask(v *view) string {
	open, text := v.code.allowed, ""
	for _, a := range actions {
		if a.look != nil && v.last || a.aim != nothing && len(v.page) == 0 {
			open &^= a.bit
		}
	}
	switch len(v.page) {
	case 0:
		text = " nothing."
	case 1:
		text = "\nThere is only item 1."
	default:
		if len(v.page) < p.FeedSize { // small models point past the end of a short page
			text = fmt.Sprintf("\nThere are only items 1 to %d.", len(v.page))
		}
	}
	if open != p.conduct.all {
		text += "\nYou can only " + strings.Join(open.names(), ", ") + "."
	}
	if v.story != "" {
		text += "\nOn your mind: “" + sim.Line(v.story, shownLength) + "”"
	}
	if v.suggested != nil {
		text += "\nYou are in the mood to " + v.suggested.name + "."
	}
	return text + "\nWhat do you do?"
}

func (p *platform) showItem(b []byte, v *view, shown item, room int) []byte {
	switch shown.noun {
	case anAccount:
		a := sim.Agent(shown.id)
		if shown.notice != "" {
			return append(b, p.name(a)+" followed you"...)
		}
		b = fmt.Appendf(b, "%s, %d followers", p.name(a), p.follows.followers[a])
		if bio := p.bio(a); bio != "" {
			b = append(b, "\n“"+sim.Line(bio, noticeLength)+"”"...)
		}
		return b
	case aGroup:
		g := p.chat.groups[shown.id-1]
		if b = fmt.Appendf(b, "Group “%s”, %d members", g.name, g.members); slices.Contains(p.chat.joined[v.agent], int(shown.id)) {
			b = append(b, ", you among them"...)
		}
		return b
	case aProduct:
		return append(b, "For sale: "+sim.Line(p.Products[shown.id-1], noticeLength)...)
	case aMessage:
		sent, where := p.chat.messages[shown.id-1], " to you, in private"
		if sent.group != 0 {
			where = " in group “" + p.chat.groups[sent.group-1].name + "”"
		}
		return append(b, p.name(sent.from)+where+"\n“"+sim.Line(sent.text, shownLength)+"”"...)
	}
	carrier := p.post(postID(shown.id))
	origin := p.post(carrier.origin)
	if shown.notice != "" {
		return append(b, p.name(carrier.author)+noticeWords[shown.notice]+"\n“"+sim.Line(origin.text, noticeLength)+"”"...)
	}
	b = p.showByline(b, v, shown, carrier)
	if origin.kind == originalKind && origin.studied() { // the study's own stimulus is never shortened to fit
		room = shownLength
	}
	text := sim.Line(origin.text, room)
	// What a reply answers takes only the room that the reply leaves.
	room = min(contextLength, room-utf8.RuneCountInString(text))
	if i := slices.IndexFunc(v.page, func(other item) bool { return other.noun == aPost && other.id == int64(origin.parent) }); i >= 0 {
		b = fmt.Appendf(b, ", on item %d", i+1)
	} else if origin.parent != 0 && room > contextLength/4 && p.visible(v.agent, origin.parent) {
		b = append(b, "\non “"+sim.Line(p.original(origin.parent).text, room)+"”"...)
	}
	if origin.label != "" {
		b = append(b, "\nWarning from "+p.site.name+": "+origin.label...)
	}
	return append(b, "\n“"+text+"”"+p.showImage(v.agent, origin.origin)...)
}

// reportsShown is from how many reports on a post says so.
const reportsShown = 2

func (p *platform) showByline(b []byte, v *view, shown item, carrier *post) []byte {
	origin := p.post(carrier.origin)
	b = append(b, p.name(carrier.author)...)
	switch {
	case shown.promoted:
		b = append(b, " (promoted)"...)
	case carrier.author == v.agent:
		b = append(b, " (you)"...)
	case !shown.followed && !p.site.forum:
		b = append(b, " (stranger)"...)
	}
	if carrier != origin {
		b = append(b, " reposts "+p.name(origin.author)...)
	}
	if origin.subreddit != 0 {
		b = append(b, " in r/"+p.Subreddits[origin.subreddit-1].Name...)
	}
	b = append(b, ", "+age(p.age(v.s, carrier))...)
	count := func(n int32, what string, shown bool) {
		if n > 0 && shown {
			b = fmt.Appendf(b, ", %d %s", n, what)
		}
	}
	if p.Scores && p.site.forum {
		b = fmt.Appendf(b, ", score %d", origin.score())
	}
	count(origin.likes, "likes", p.Scores && !p.site.forum)
	count(origin.dislikes, "dislikes", p.Scores && !p.site.forum)
	count(origin.shares, "shares", p.Scores)
	count(origin.replies, "comments", p.conduct.all.has(openThread))
	count(origin.reports, "reports", origin.reports >= reportsShown)
	return b
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh ago", d/time.Hour)
	}
	return fmt.Sprintf("%dd ago", d/(24*time.Hour))
}
