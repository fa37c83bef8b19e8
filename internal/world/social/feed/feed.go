// Package feed chooses and orders the posts that a platform shows: in feeds, trends and searches.
// Pages are built only for those who visit, at a cost that does not grow with the platform.
package feed

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/internal/lib/fulltext"
	"github.com/throng/throng/internal/lib/vec"
	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// Settings are the keys of a study that shape feeds. They can change between steps.
type Settings struct {
	Ranking     string // a name or a formula
	Size        int
	Discovery   *int // nil for the default
	HalfLife    time.Duration
	Controversy float64
}

// seenKept is how many of the posts that an agent saw last are not shown to it again.
const seenKept = 256

// Feeds is what one platform's feeds are built from.
type Feeds struct {
	// PaidImpressions counts the places that promoted posts have taken.
	PaidImpressions int

	site      *site.Site
	society   sim.Society
	character sim.Character // nil unless the study has it
	wordsOf   func(site.PostID) string
	influence []float32 // by agent; nil if all have 1

	listed      []site.PostID
	bySubreddit [][]site.PostID
	seen        [][]site.PostID // by agent
	engaged     []site.PostID   // by agent: the original that it last wrote, liked or shared
	adverts     []*advert

	changes        changeLog
	popular, liked chart
	chartedBy      Settings

	vectors  [][]float32 // by post, as far as they are embedded
	personas [][]float32 // see personaOf
	byText   map[string][]float32

	index   fulltext.Postings[site.PostID] // by word, or by # and a tag; built by the first search
	indexed site.PostID
}

// New returns the feeds of a site with no posts. wordsOf gives what is embedded and searched of a post.
func New(env *sim.Env, s *site.Site, influence []float32, wordsOf func(site.PostID) string) *Feeds {
	f := &Feeds{
		site: s, society: env.Society, wordsOf: wordsOf, influence: influence,
		bySubreddit: make([][]site.PostID, s.Subreddits), seen: make([][]site.PostID, s.Agents), engaged: make([]site.PostID, s.Agents),
		vectors: [][]float32{nil}, personas: make([][]float32, min(env.People.Len(), env.People.Profiles())), byText: map[string][]float32{},
		index: fulltext.Postings[site.PostID]{},
	}
	f.character, _ = sim.Find[sim.Character](env)
	return f
}

// Add takes in a new post.
func (f *Feeds) Add(id site.PostID) {
	made := f.site.Post(id)
	if f.Engage(made.Author, made.Origin); !f.site.Listed(made) {
		return
	}
	f.listed = append(f.listed, id)
	if made.Subreddit != 0 {
		f.bySubreddit[made.Subreddit-1] = append(f.bySubreddit[made.Subreddit-1], id)
	}
	f.Changed(made.Origin)
}

// Changed notes that an original's counts have changed.
func (f *Feeds) Changed(origin site.PostID) { f.changes.add(origin) }

// Engage notes that an agent wrote, liked or shared an original.
func (f *Feeds) Engage(a sim.Agent, origin site.PostID) { f.engaged[a] = origin }

// EndStep lets go of what later steps do not need.
func (f *Feeds) EndStep() { f.changes.trim() }

// MarkSeen notes that an agent was shown an original. Different agents may be marked concurrently.
func (f *Feeds) MarkSeen(a sim.Agent, origin site.PostID) {
	seen := f.seen[a]
	if len(seen) == seenKept {
		seen = append(seen[:0], seen[1:]...)
	}
	f.seen[a] = append(seen, origin)
}

// Seen reports whether an agent was lately shown an original.
func (f *Feeds) Seen(a sim.Agent, origin site.PostID) bool { return slices.Contains(f.seen[a], origin) }

// Eligible reports whether a feed may hold a post: it is visible, its rank is not
// multiplied by 0, and the reader did not write it and has not lately seen it.
func (f *Feeds) Eligible(reader sim.Agent, id site.PostID) bool {
	return !f.Seen(reader, f.site.Post(id).Origin) && f.allowed(reader, id)
}

func (f *Feeds) allowed(reader sim.Agent, id site.PostID) bool {
	carrier := f.site.Post(id)
	return carrier.Author != reader && f.site.Post(carrier.Origin).Author != reader &&
		f.prominence(carrier) > 0 && f.site.Visible(reader, id)
}

// Discovery is how many posts of a feed may come from beyond what the reader follows.
func (f *Feeds) Discovery(with Settings) int {
	switch {
	case with.Discovery != nil:
		return *with.Discovery
	case with.Ranking == Hot || with.Ranking == Random || f.site.Forum:
		if f.site.Subreddits == 0 {
			return with.Size
		}
		return 1
	case with.Ranking == Chronological:
		return 0
	}
	return 2
}

// Build returns each reader's feed. draw numbers the reader's feeds in this step.
func (f *Feeds) Build(s *sim.Step, with Settings, readers []sim.Agent, draw uint32) ([][]site.Item, error) {
	if with.Ranking == interest || !slices.Contains(rankings, with.Ranking) {
		if err := f.Embed(s.Context(), readers); err != nil {
			return nil, err
		}
	}
	scores := &scorer{Feeds: f, Settings: with, s: s}
	for steps := range min(s.Index+1, len(readers)) {
		scores.recent = append(scores.recent, scores.decay(steps))
	}
	var popular []site.PostID
	if with.Ranking != Chronological && with.Ranking != Random {
		old := f.chartedBy
		f.popular.stale = (with.Ranking == Hot) != (old.Ranking == Hot) || with.HalfLife != old.HalfLife || with.Controversy != old.Controversy
		f.chartedBy, popular = with, f.popular.top(f, s.Index, scores.popularity)
	}
	pages, draws := make([][]site.Item, len(readers)), s.Draws("feed")
	var failure error
	var once sync.Once
	s.Parallel(len(readers), func(from, to int) {
		rank, err := scores.ranker()
		b := builder{Feeds: f, Settings: with, rank: rank, popular: popular}
		for i := from; i < to && err == nil; i++ {
			pages[i], err = b.build(readers[i], draws.For(readers[i], draw))
		}
		if err != nil {
			once.Do(func() { failure = sim.BadSetting("worlds."+s.World+".feed", "%w", err) })
		}
	})
	return pages, failure
}

// Embed gives vectors to the new posts, and to the personas of new readers. Each text is embedded once.
func (f *Feeds) Embed(ctx context.Context, readers []sim.Agent) error {
	var texts []string
	var targets []*[]float32
	need := func(text string, into *[]float32) { texts, targets = append(texts, text), append(targets, into) }
	first := site.PostID(len(f.vectors))
	f.vectors = append(f.vectors, make([][]float32, f.site.Newest()+1-first)...)
	for id := first; id <= f.site.Newest(); id++ {
		if f.site.Post(id).Kind != site.RepostKind {
			need(f.wordsOf(id), &f.vectors[id])
		}
	}
	for _, a := range readers {
		if own := f.personaOf(a); *own == nil {
			*own = []float32{}
			need(f.society.People.Persona(a), own)
		}
	}
	fresh := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return f.byText[text] != nil })
	if len(fresh) > 0 {
		vectors, err := f.society.Embed(ctx, fresh)
		if err != nil {
			return err
		}
		for i, text := range fresh {
			f.byText[text] = vectors[i]
		}
	}
	for i, text := range texts {
		*targets[i] = f.byText[text]
	}
	return nil
}

// personaOf is where the vector of an agent's persona is kept: by agent or by profile, whichever are fewer.
func (f *Feeds) personaOf(a sim.Agent) *[]float32 {
	if people := f.society.People; people.Profiles() < people.Len() {
		return &f.personas[people.Profile(a)]
	}
	return &f.personas[a]
}

// sameTopicInterest is the least interest in a post on the topic that the reader last engaged with, whatever its words. It is an assumption.
const sameTopicInterest = 0.5

// Interest is how like an original is, from 0 to 1, to the reader's persona or to the
// last post that it wrote, liked or shared. [Feeds.Embed] must have seen all three.
func (f *Feeds) Interest(a sim.Agent, origin site.PostID) float32 {
	similarity := vec.Dot(f.vectors[origin], *f.personaOf(a))
	if last := f.engaged[a]; last != 0 {
		similarity = max(similarity, vec.Dot(f.vectors[origin], f.vectors[last]))
		if topic := f.site.Post(origin).Claim.Topic; topic != sim.NoTopic && topic == f.site.Post(last).Claim.Topic {
			similarity = max(similarity, sameTopicInterest)
		}
	}
	return min(max(similarity, 0), 1)
}

// Influence multiplies the rank of an account's posts and, under rules, their persuasion.
func (f *Feeds) Influence(a sim.Agent) float32 {
	if f.influence == nil {
		return 1
	}
	return f.influence[a]
}

// prominence is what treatments, moderators and influence multiply a rank by.
func (f *Feeds) prominence(carrier *site.Post) float64 {
	return float64(f.site.Post(carrier.Origin).Boost) * float64(f.Influence(carrier.Author))
}

// An advert is a promoted post and what is left of its budget.
type advert struct {
	post        site.PostID
	audience    []float32 // by agent; nil for everyone
	impressions int
}

// Promote has a post shown so many times, to the agents whose value in audience is not 0, or to anyone if it is nil.
func (f *Feeds) Promote(id site.PostID, audience []float32, impressions int) {
	f.adverts = append(f.adverts, &advert{id, audience, impressions})
}

// Advertise puts first in a feed the oldest promoted post that is meant for the reader and that it has not seen.
func (f *Feeds) Advertise(a sim.Agent, feed []site.Item, size int) []site.Item {
	f.adverts = slices.DeleteFunc(f.adverts, func(ad *advert) bool { return ad.impressions == 0 })
	for _, ad := range f.adverts {
		if ad.audience != nil && ad.audience[a] == 0 || !f.Eligible(a, ad.post) {
			continue
		}
		ad.impressions--
		f.PaidImpressions++
		feed = slices.DeleteFunc(feed, func(shown site.Item) bool { return f.site.Post(shown.Post()).Origin == ad.post })
		return slices.Insert(feed[:min(len(feed), size-1)], 0, site.Item{Noun: site.APost, ID: int64(ad.post), Promoted: true})
	}
	return feed
}

// Search is the page of the newest posts that hold every word of a query.
func (f *Feeds) Search(reader sim.Agent, query string, size int) []site.Item {
	return f.matching(reader, fulltext.Words(query), size)
}

// Tagged is the page of the newest posts with a hashtag, which is given with or without its #.
func (f *Feeds) Tagged(reader sim.Agent, tag string, size int) []site.Item {
	tags := site.Hashtags("#" + strings.TrimSpace(tag))
	return f.matching(reader, tags[:min(len(tags), 1)], size)
}

func (f *Feeds) matching(reader sim.Agent, keys []string, size int) []site.Item {
	for f.indexed < f.site.Newest() {
		f.indexed++
		text := f.wordsOf(f.indexed)
		f.index.Add(f.indexed, append(fulltext.Words(text), site.Hashtags(text)...)...)
	}
	return f.site.Page(reader, f.index.Match(keys, size, site.MatchesRead, func(id site.PostID) bool { return f.site.Visible(reader, id) }))
}

// Trending is the page of the most liked of the last week's popular posts.
func (f *Feeds) Trending(s *sim.Step, reader sim.Agent, size int) []site.Item {
	recent := func(post *site.Post) bool { return post.Age(s) <= 7*24*time.Hour }
	var ids []site.PostID
	for _, id := range f.liked.top(f, s.Index, func(post *site.Post) float64 {
		if !recent(post) {
			return -1
		}
		return float64(post.Likes)
	}) {
		if post := f.site.Post(id); len(ids) < size && f.site.Visible(reader, id) && post.Boost > 0 && recent(post) {
			ids = append(ids, id)
		}
	}
	return f.site.Page(reader, ids)
}
