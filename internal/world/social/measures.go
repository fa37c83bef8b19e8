package social

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// ByPostTreatment is the group that splits a metric by the posts' treatment.
const ByPostTreatment = "post_treatment"

type measures struct {
	visits, promoted, suggested, heeded int

	studied    int // posts
	touched    []*cascade
	totals     []float64 // of cascadeMetrics
	statsTable sim.Table[postStats]
	curves     []*curve
	camps      []float32 // by agent; nil unless the study gives them

	attention []uint32       // by author: how often its posts were shown
	spread    map[uint32]int // how many accounts have each amount of attention

	// Over this step's pages.
	pages, claims, opposed int
	entropy                float64
}

func (p *platform) startMeasures(env *sim.Env) (err error) {
	m := &p.measures
	m.totals, m.attention, m.spread = make([]float64, len(cascadeMetrics)), make([]uint32, env.People.Len()), map[uint32]int{0: env.People.Len()}
	m.statsTable = sim.NewTable[postStats](env, "post_stats", sim.RecordEvents)
	declare := func(name, about string) { env.Metric(sim.Metric{Name: env.World + "." + name, About: about}) }
	for _, a := range actions {
		counted := sim.Metric{Name: env.World + "." + a.metric, About: "number of " + strings.ReplaceAll(a.metric, "_", " ") + " so far", Action: a.name}
		if a.aim == aPost {
			counted.By = []string{ByPostTreatment}
		}
		if a.metric != "" {
			env.Metric(counted)
		}
	}
	for _, c := range cascadeMetrics {
		env.Metric(sim.Metric{Name: env.World + "." + c.name, About: "mean over seeded and treated posts: " + c.about, Value: c.column, By: []string{ByPostTreatment}})
	}
	for _, metric := range [][2]string{
		{"visits", "number of visits so far"}, {"promoted", "number of paid impressions so far"}, {"heeded", "share of suggested actions that were taken"},
		{"flagged", "number of posts flagged so far"}, {"banned", "number of accounts banned so far"}, {"links_banned", "number of ties cut by moderators so far"},
		{"attention_gini", "Gini coefficient of how often accounts' posts were shown"},
		{"cross_exposure", "share of the claims shown in a step that oppose their reader's attitude"},
		{"diversity", "mean entropy of the claims on a page, in bits"},
		{"unplayed_rows", "number of rows of the timeline's tables that were left at the end"},
		{"communities", "number of communities of two or more in the follow network"}, {"modularity", "modularity of those communities"},
	} {
		declare(metric[0], metric[1])
	}
	for _, topic := range p.Psyche.Topics() {
		declare(topic.Name+".assortativity", "correlation across follows of attitudes to “"+topic.Statement+"”")
	}
	if m.camps, err = env.Column("camps", p.Camps, 1e6); err != nil {
		return err
	} else if m.camps != nil {
		declare("cross_ties", "share of the follows among members of camps that join two different camps")
	}
	if p.follows.count > largeNetwork && p.NetworkEvery == nil {
		env.Note("%s: assortativity and communities are not measured on so large a network; set network_every to have them", env.World)
	}
	if p.Observed != nil {
		if m.curves, err = p.Observed.load(env); err != nil {
			return &sim.SettingError{Key: "observed", Err: err}
		}
	}
	for _, c := range m.curves {
		declare(c.name, "root mean square error against the observed cascade, over its latest value")
	}
	return nil
}

func (m *measures) heed(taken bool) {
	if m.suggested++; taken {
		m.heeded++
	}
}

// countExposure takes in the posts of one page.
func (p *platform) countExposure(a sim.Agent, page []item) {
	m := &p.measures
	var room [32]int
	sides := room[:0]
	for _, shown := range page {
		if shown.noun != aPost {
			continue
		}
		carrier := p.post(postID(shown.id))
		origin := p.post(carrier.origin)
		m.reach(carrier, a)
		had := m.attention[origin.author]
		if m.spread[had]--; m.spread[had] == 0 {
			delete(m.spread, had)
		}
		m.attention[origin.author]++
		m.spread[had+1]++
		if claim := origin.claim; claim.Topic != sim.NoTopic {
			sides = append(sides, 2*claim.Topic+int(max(math.Copysign(1, claim.Stance), 0)))
			if m.claims++; p.agreement(a, claim) < 0 {
				m.opposed++
			}
		}
	}
	if len(sides) == 0 {
		return
	}
	m.pages++
	for _, side := range sides {
		alike := 0.0
		for _, other := range sides {
			if other == side {
				alike++
			}
		}
		m.entropy -= math.Log2(alike/float64(len(sides))) / float64(len(sides))
	}
}

// gini is 0 if all accounts had equal attention, and near 1 if one had it all.
func (m *measures) gini() float64 {
	var accounts, total, area float64
	for _, amount := range slices.Sorted(maps.Keys(m.spread)) {
		n := float64(m.spread[amount])
		area += n * (2*total + n*float64(amount))
		accounts, total = accounts+n, total+n*float64(amount)
	}
	return 1 - area/(accounts*total)
}

func (p *platform) measure(s *sim.Step) {
	m := &p.measures
	put := func(name string, value float64) { s.Measure(s.World+"."+name, value) }
	put("visits", float64(m.visits))
	put("promoted", float64(m.promoted))
	put("heeded", float64(m.heeded)/float64(m.suggested))
	for _, measure := range slices.Sorted(maps.Keys(moderationMetrics)) {
		put(moderationMetrics[measure], float64(p.moderator.counts[measure]))
	}
	put("attention_gini", m.gini())
	put("cross_exposure", float64(m.opposed)/float64(m.claims))
	put("diversity", m.entropy/float64(m.pages))
	m.pages, m.claims, m.opposed, m.entropy = 0, 0, 0, 0
	p.measureCascades(s)
	p.measureError(s)
	p.measureNetwork(s)
}
