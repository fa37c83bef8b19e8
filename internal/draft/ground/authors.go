package ground

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// What is kept of one author, which bounds a prompt.
const keptPosts, postLength = 12, 300

var (
	botName = regexp.MustCompile(`(?i:^auto_?mod|[_-]bot([_-]|\d*$)|^bot[_-]|-modteam$)|[a-z]Bot([A-Z_-]|\d*$)`)
	botText = regexp.MustCompile(`(?i)\bI(['’]m| am)\W+a\W+bot\b|action was performed automatically`)
)

// An account is what the first reading finds of an author.
type account struct {
	order, posts int32 // order is that of first appearance
	botPosts     int32 // those whose author's name or text marks a bot
}

// A Census counts what a file of posts held.
type Census struct {
	Posts    int `json:"posts"`
	Deleted  int `json:"deleted_posts"` // with no author or no text left
	Reposts  int `json:"reposts"`
	Accounts int `json:"accounts"`
	Bots     int `json:"bots"`
	Quiet    int `json:"too_few_posts"` // accounts
}

// ReadPosts draws up to most of the authors who have the fewest posts or more,
// and gives each a pseudonym and a plain summary. It holds only the file's
// handles and a few posts of those drawn, and keeps no handle afterwards.
func (d *Draft) ReadPosts(ctx context.Context, path string, most, fewest int) error {
	census, accounts, handles := &Census{}, map[string]account{}, scrubber{}
	notes, err := eachPost(ctx, path, func(p post) {
		if census.Posts++; p.repost {
			census.Reposts++
			return
		}
		key, live := p.account()
		a, known := accounts[key]
		if !known && key != "" {
			a.order = int32(len(accounts))
			for _, handle := range p.aliases {
				handles.add(strings.Clone(handle)) // or it would keep its whole record
			}
		}
		if !live {
			census.Deleted++
			return
		}
		if a.posts++; p.byBot() {
			a.botPosts++
		}
		accounts[strings.Clone(key)] = a
	})
	if err != nil {
		return err
	}
	chosen := census.choose(accounts, most, fewest)
	switch {
	case census.Reposts > 0 && census.Reposts == census.Posts:
		return fmt.Errorf("%s has only reposts, which are not their authors' own words; give posts that they wrote", path)
	case len(accounts) == 0:
		return fmt.Errorf("%s has no post with both an author and a text; name them %s, and title or %s", path, authorKeys[0], strings.Join(textKeys[:3], ", "))
	case len(chosen) == 0:
		return fmt.Errorf("%s: no account is left (bots: %d; with under %d posts: %d); lower --min-posts", path, census.Bots, fewest, census.Quiet)
	}
	histories, err := readHistories(ctx, path, chosen, handles)
	if err != nil {
		return err
	}
	d.Census, d.People, d.Notes = census, summarise(histories), append(d.Notes, notes...)
	return nil
}

// account is the same for all of an author's posts, and "" for a deleted account.
func (p post) account() (key string, live bool) {
	if p.author == "" || withdrawn(p.author) {
		return "", false
	}
	return strings.ToLower(cmp.Or(p.id, strings.TrimPrefix(p.author, "@"))), p.text != "" && !p.repost
}

func (p post) byBot() bool {
	return p.bot || slices.ContainsFunc(p.aliases, botName.MatchString) || strings.Contains(p.text, "bot") && botText.MatchString(p.text)
}

// choose draws by order of appearance, so that nothing in the result is a function of a handle.
func (c *Census) choose(accounts map[string]account, most, fewest int) (chosen []string) {
	c.Accounts = len(accounts)
	for key, a := range accounts {
		switch {
		case 2*a.botPosts > a.posts:
			c.Bots++
		case int(a.posts) < fewest:
			c.Quiet++
		default:
			chosen = append(chosen, key)
		}
	}
	draws := sim.NewDraws(0, "ground", "authors")
	rank := func(key string) uint64 { r := draws.For(sim.Agent(accounts[key].order), 0); return r.Uint64() }
	slices.SortFunc(chosen, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return chosen[:min(most, len(chosen))]
}

// readHistories returns a scrubbed, even sample of each chosen author's posts.
func readHistories(ctx context.Context, path string, chosen []string, handles scrubber) ([][]string, error) {
	histories, seen, places := make([][]string, len(chosen)), make([]int, len(chosen)), map[string]int{}
	authors := make([]string, len(chosen))
	for i, key := range chosen {
		places[key] = i
	}
	draws := sim.NewDraws(0, "ground", "posts")
	_, err := eachPost(ctx, path, func(p post) {
		key, live := p.account()
		i, wanted := places[key]
		if !live || !wanted {
			return
		}
		authors[i] = p.author
		handles.learn(p.text)
		r := draws.For(sim.Agent(i), uint32(seen[i]))
		if seen[i]++; seen[i] <= keptPosts {
			histories[i] = append(histories[i], p.text)
		} else if slot := r.IntN(seen[i]); slot < keptPosts {
			histories[i][slot] = p.text
		}
	})
	for i, posts := range histories {
		own := regexp.MustCompile("(?i)" + regexp.QuoteMeta(keyOf(authors[i])))
		for n, text := range posts {
			text = handles.scrub(text)
			if len(keyOf(authors[i])) >= 6 { // long enough to be known inside another word
				text = own.ReplaceAllString(text, someone)
			}
			posts[n] = sim.Line(text, postLength)
		}
	}
	return histories, err
}
