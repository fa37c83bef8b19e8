// Package network makes a run's network, from a file or a generator.
package network

import (
	"maps"
	"slices"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/sim"
)

// Config is a study's network section.
type Config struct {
	// File is an edge list of follower then followee, a matrix, or a file of GraphML, GEXF, GML or Pajek.
	// Its nodes are the agents if the study gives no others.
	File string
	// Generate names a generator, which draws a new network for each seed.
	Generate string `oneof:"barabasi-albert small-world blocks roles audiences"`
	// Mutual makes each tie hold both ways. It is the default for `barabasi-albert`, `small-world`, `blocks` and a file that says it is undirected.
	Mutual *bool
	// M is how many earlier agents each agent follows under `barabasi-albert`, chosen by degree. The default is 3.
	M *int `min:"1" max:"1000"`
	// K is the even number of neighbours on the ring of `small-world`. The default is 6.
	K *int `min:"2" max:"2000"`
	// Rewire is the share of that ring's ties that go to a random agent instead. The default is 0.1.
	Rewire *float64 `min:"0" max:"1"`
	// By is the profile column whose values are the blocks of `blocks`. Missing values make one more.
	By string
	// Blocks is the number of equal blocks, in place of `by`.
	Blocks *int `min:"1"`
	// Within is the probability of a tie between two agents of one block.
	Within *float64 `min:"0" max:"1"`
	// Between is the probability of a tie between two agents of different blocks.
	Between *float64 `min:"0" max:"1"`
	// Follow gives, for `roles`, the probability of a follow by the follower's role and then the followee's.
	// An agent without a role is a `person`, and a pair that is left out has 0.
	Follow map[string]map[string]float64
	// Followers is an account's mean number of followers under `audiences`. The default is 0.7.
	Followers *float64 `min:"0"`
	// Spread is how unequal those audiences are: the standard deviation of their natural logarithm. The default is 2.4.
	Spread *float64 `min:"0" max:"5"`
	// Hub is the share of all agents who follow agent 0 under `audiences`. By default its audience is drawn like any other.
	Hub *float64 `min:"0" max:"1"`
}

// A Plan is a checked network that has yet to meet a seed and a population.
type Plan struct {
	notes  []string
	mutual bool
	// A plan has one of these.
	draw generator
	ties *Ties
}

// A generator makes a population's source of ties.
type generator func(sim.Draws, People) (source, error)

// A source yields ties by numbered item, such as an agent, the same each time.
type source struct {
	items int
	size  float64 // the expected number of ties
	// add appends the ties of the items in [from, to).
	add func(ties [][2]sim.Agent, from, to int) [][2]sim.Agent
	// repeats says that a pair of agents may come up twice, in either order.
	repeats bool
}

// oneByOne makes a source's add from that of one item.
func oneByOne(add func(ties [][2]sim.Agent, item int) [][2]sim.Agent) func([][2]sim.Agent, int, int) [][2]sim.Agent {
	return func(ties [][2]sim.Agent, from, to int) [][2]sim.Agent {
		for item := from; item < to; item++ {
			ties = add(ties, item)
		}
		return ties
	}
}

func listed(ties [][2]sim.Agent) source {
	return source{len(ties), float64(len(ties)), func(to [][2]sim.Agent, first, end int) [][2]sim.Agent { return append(to, ties[first:end]...) }, true}
}

// Load checks the settings, and has the file's ties read if there is one. The zero
// Config has no ties.
func Load(c Config, read func() (*Ties, error)) (*Plan, error) {
	if err := c.checkUnused(); err != nil {
		return nil, err
	}
	p := &Plan{mutual: or(c.Mutual, c.Generate != "" && c.Generate != "roles" && c.Generate != "audiences")}
	if c.Generate == "" {
		return p, p.loadTies(c, read)
	}
	newGenerator, known := generators[c.Generate]
	if !known {
		return nil, sim.BadSetting("generate", "there is no generator %q; %s", c.Generate, suggest.Hint(c.Generate, slices.Sorted(maps.Keys(generators))))
	}
	if c.Generate == "audiences" && (c.Followers == nil || c.Spread == nil) {
		p.notes = []string{fittedAudiences}
	}
	var err error
	p.draw, err = newGenerator(c)
	return p, err
}

var generators = map[string]func(Config) (generator, error){
	"barabasi-albert": barabasiAlbert, "small-world": smallWorld, "blocks": blocks, "roles": roles, "audiences": audiences,
}

func (p *Plan) loadTies(c Config, read func() (*Ties, error)) (err error) {
	if p.ties = new(Ties); c.File == "" {
		return nil
	} else if p.ties, err = read(); err != nil {
		return err
	}
	if p.mutual = or(c.Mutual, p.ties.Mutual); p.mutual {
		p.ties.Pairs = distinct(p.ties.Pairs, true)
	}
	p.notes = slices.Clone(p.ties.Notes)
	if note := p.ties.directionNote(c.Mutual); note != "" {
		p.notes = append(p.notes, c.File+": "+note)
	}
	return nil
}

// directionNote says which way the ties run, unless the study's setting says so and the file does not disagree.
func (t *Ties) directionNote(mutual *bool) string {
	switch {
	case mutual == nil && t.Mutual:
		return "each tie holds both ways, as the file says"
	case mutual == nil && t.Stated:
		return "each tie is one-way, as the file says: " + t.Follows
	case mutual == nil:
		return "each tie is one-way: " + t.Follows + "; set mutual: true if ties hold both ways"
	case t.Mutual && !*mutual:
		return "the file says that ties hold both ways, but under mutual: false each is one-way: " + t.Follows
	case t.Stated && !t.Mutual && *mutual:
		return "the file says that ties are one-way, but under mutual: true each holds both ways"
	}
	return ""
}

func (c Config) checkUnused() error {
	if c.File != "" && c.Generate != "" {
		return sim.BadSetting("generate", "a network comes from a file or a generator, not both; remove one")
	}
	if c.Mutual != nil && c.File == "" && c.Generate == "" {
		return sim.BadSetting("mutual", "has no effect without file or generate; add one, or remove it")
	}
	for _, key := range []struct {
		name, generator string
		set             bool
	}{
		{"m", "barabasi-albert", c.M != nil},
		{"k", "small-world", c.K != nil},
		{"rewire", "small-world", c.Rewire != nil},
		{"by", "blocks", c.By != ""},
		{"blocks", "blocks", c.Blocks != nil},
		{"within", "blocks", c.Within != nil},
		{"between", "blocks", c.Between != nil},
		{"follow", "roles", c.Follow != nil},
		{"followers", "audiences", c.Followers != nil},
		{"spread", "audiences", c.Spread != nil},
		{"hub", "audiences", c.Hub != nil},
	} {
		if key.set && c.Generate != key.generator {
			return sim.BadSetting(key.name, "has an effect only with generate: %s; remove it, or use that generator", key.generator)
		}
	}
	return nil
}

func or[T any](given *T, otherwise T) T {
	if given != nil {
		return *given
	}
	return otherwise
}

// Notes returns what a user should be told about how the file was read, or what a generator's defaults rest on.
func (p *Plan) Notes() []string { return p.notes }

// partSize is about how many ties a part holds.
const partSize = 2048

func (p *Plan) source(draws sim.Draws, people People) (source, error) {
	switch {
	case p.ties == nil:
		return p.draw(draws, people)
	case p.ties.OfRows && people.Drawn():
		ties, err := betweenAgents(p.ties.Pairs, p.mutual, draws, people)
		return listed(ties), err
	}
	s := listed(p.ties.Pairs)
	s.repeats = false // so all seeds share the one list
	return s, nil
}

// Draw returns one seed's network. The given ties are between rows, are one-way and are added
// to the rest; a mutual network then spells out both directions of its own.
func (p *Plan) Draw(seed uint64, people People, given [][2]sim.Agent) (sim.Network, error) {
	s, err := p.source(sim.NewDraws(seed, "network"), people)
	if err == nil {
		given, err = betweenAgents(given, false, sim.NewDraws(seed, "follows"), people)
	}
	if err != nil {
		return sim.Network{}, err
	}
	mutual := p.mutual && len(given) == 0
	if s.repeats || len(given) > 0 {
		if s.size > mostListed {
			return sim.Network{}, sim.BadSetting("generate", "this network must be held in memory to find its repeated ties, and %.3g are too many; "+
				"use fewer, or mutual: false", s.size)
		}
		ties := s.add(nil, 0, s.items)
		for i := range ties {
			if reverse := [2]sim.Agent{ties[i][1], ties[i][0]}; p.mutual && !mutual {
				ties = append(ties, reverse)
			}
		}
		s = listed(distinct(append(ties, given...), mutual))
	}
	perPart := int(min(max(partSize*float64(s.items)/max(s.size, 1), 1), 1<<16))
	part := func(ties [][2]sim.Agent, part int) [][2]sim.Agent {
		return s.add(ties, part*perPart, min((part+1)*perPart, s.items))
	}
	return sim.Network{Parts: (s.items + perPart - 1) / perPart, Part: part, Mutual: mutual, Size: int64(min(s.size, 1<<56))}, nil
}

// mostListed is the most ties that are held in memory to be sorted, at 8 bytes each.
const mostListed = 200_000_000

// exactUpTo is the most one-way ties that Degrees holds in memory.
const exactUpTo = 20_000_000

// Degrees counts each agent's distinct neighbours, followed or following. Above
// 20 million one-way ties, two agents who follow each other count twice.
func Degrees(n sim.Network, agents int) []uint32 {
	degrees := make([]uint32, agents)
	count := func(ties [][2]sim.Agent) {
		for _, tie := range ties {
			degrees[tie[0]]++
			degrees[tie[1]]++
		}
	}
	if n.Mutual || n.Size > exactUpTo {
		for ties := range n.Ties {
			count(ties)
		}
		return degrees
	}
	held := make([][2]sim.Agent, 0, n.Size)
	for ties := range n.Ties {
		held = append(held, ties...)
	}
	count(distinct(held, true))
	return degrees
}
