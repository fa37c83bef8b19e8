package measure

import (
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/internal/world/social/site"
	"github.com/throng/throng/sim"
)

// Exposure measures whose posts, and which claims, agents are shown.
type Exposure struct {
	site      *site.Site
	psyche    sim.Psyche
	attention []struct{ before, gained uint32 } // by author: how often its posts were shown before this step, and in it
	authors   []sim.Agent                       // who have gained any
	accounts  map[uint32]int                    // how many had each amount before this step

	readers                  []reader
	step                     int32   // the latest that has had pages or been measured, from 1
	shown, exposed, everyone float64 // weighted totals of what readers have

	// Totals over this step's pages, weighted by reader.
	pages, claims, opposed, entropy float64
}

// A reader is what one agent has been shown.
type reader struct {
	posts           float32 // scaled up for the pages that missing answers would have led to
	exposed         bool    // to a seeded or treated post
	claims, opposed int16   // in the latest step that it had a page
	step            int32   // that step, from 1
}

// NewExposure declares the metrics of exposure.
func NewExposure(env *sim.Env, s *site.Site) *Exposure {
	env.Metrics(
		sim.Metric{
			Name: "attention_gini", Label: "the inequality of attention", Range: sim.Between(0, 1),
			About: "Gini coefficient of how often accounts' posts were shown",
		},
		Share("cross_exposure", "exposure to opposing views", "the claims shown in a step that oppose their reader's attitude", ""),
		sim.Metric{Name: "diversity", Label: "the diversity of pages", Unit: "bits", Range: sim.AtLeast(0), About: "mean entropy of the claims on a page, in bits"},
	)
	env.Metrics(
		sim.Metric{Name: "impressions", Label: "the number of posts shown to each person", Range: sim.AtLeast(0),
			About: "mean number of posts shown to a person so far"},
		Share("exposed", "the share who saw a seeded post", "people who have been shown a seeded or treated post, or a share of one", ""),
	)
	e := &Exposure{site: s, psyche: env.Psyche, attention: make([]struct{ before, gained uint32 }, s.Agents), accounts: map[uint32]int{0: s.Agents}}
	e.readers = make([]reader, s.Agents)
	env.PerAgent("impressions", env.Weighed(func(a sim.Agent) float64 { return float64(e.readers[a].posts) }))
	env.PerAgent("exposed", env.Weighed(func(a sim.Agent) float64 { return sim.Truth(e.readers[a].exposed) }))
	env.PerAgent("cross_exposure", func(a sim.Agent) (float64, float64) {
		r := &e.readers[a]
		return float64(r.opposed) / float64(r.claims), env.Weight(a) * float64(r.claims) * sim.Truth(r.step == e.step)
	})
	return e
}

// Add takes in the posts of one page, and the call that led to it, if any. studied reports whether a post is seeded or treated.
func (e *Exposure) Add(s *sim.Step, a sim.Agent, ledBy sim.Call, page []site.Item, studied func(site.PostID) bool) {
	sides, weight, countsFor, own := make([]int, 0, 32), s.Weight(a), s.AnswerWeight(a, ledBy), &e.readers[a]
	if e.step = int32(s.Index + 1); own.step != e.step {
		own.step, own.claims, own.opposed = e.step, 0, 0
	}
	for _, shown := range page {
		if shown.Noun != site.APost {
			continue
		}
		origin := e.site.Original(shown.Post())
		if e.attention[origin.Author].gained++; e.attention[origin.Author].gained == 1 {
			e.authors = append(e.authors, origin.Author)
		}
		if own.posts, e.shown = own.posts+float32(countsFor), e.shown+weight*countsFor; !own.exposed && studied(shown.Post()) {
			own.exposed, e.exposed = true, e.exposed+weight
		}
		if claim := origin.Claim; claim.Topic != sim.NoTopic && claim.Stance != 0 {
			sides = append(sides, 2*claim.Topic+int(max(math.Copysign(1, claim.Stance), 0)))
			if e.claims, own.claims = e.claims+weight, own.claims+1; site.Agreement(e.psyche, a, claim) < 0 {
				e.opposed, own.opposed = e.opposed+weight, own.opposed+1
			}
		}
	}
	if len(sides) > 0 {
		e.pages += weight
	}
	for _, side := range sides {
		alike := 0.0
		for _, other := range sides {
			if other == side {
				alike++
			}
		}
		e.entropy -= weight * math.Log2(alike/float64(len(sides))) / float64(len(sides))
	}
}

// gini is 0 if all accounts had equal attention, and near 1 if one had it all.
func (e *Exposure) gini() float64 {
	var accounts, total, area float64
	for _, amount := range slices.Sorted(maps.Keys(e.accounts)) {
		n := float64(e.accounts[amount])
		area += n * (2*total + n*float64(amount))
		accounts, total = accounts+n, total+n*float64(amount)
	}
	return 1 - area/(accounts*total)
}

// Measure records the metrics, and begins the next step's totals.
func (e *Exposure) Measure(s *sim.Step) {
	for _, a := range e.authors {
		its := &e.attention[a]
		if e.accounts[its.before]--; e.accounts[its.before] == 0 {
			delete(e.accounts, its.before)
		}
		its.before, its.gained = its.before+its.gained, 0
		e.accounts[its.before]++
	}
	e.authors, e.step = e.authors[:0], int32(s.Index+1)
	for a := 0; s.Index == 0 && a < len(e.readers); a++ {
		e.everyone += s.Weight(sim.Agent(a))
	}
	s.Measure(s.World+".impressions", e.shown/e.everyone)
	s.Measure(s.World+".exposed", min(e.exposed/e.everyone, 1))
	s.Measure(s.World+".attention_gini", e.gini())
	s.Measure(s.World+".cross_exposure", e.opposed/e.claims)
	s.Measure(s.World+".diversity", e.entropy/e.pages)
	e.pages, e.claims, e.opposed, e.entropy = 0, 0, 0, 0
}
