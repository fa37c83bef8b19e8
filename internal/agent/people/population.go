package people

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// A Population is one seed's agents: the sample, then the added people. It is
// safe for concurrent use.
type Population struct {
	*Pool
	draws sim.Draws
	lives []life // of the sample, once a [Biographer] has made them
	// place is where each lives, or nil, and settled says that personas leave something out because of it.
	place   func(sim.Agent) string
	settled bool
	// misread is a withheld column that a world has asked for.
	misread atomic.Pointer[column]
}

var _ sim.People = (*Population)(nil)

// Draw takes the same time and memory for any size, because a sampled agent's
// profile is computed from its id. A larger sample begins with the smaller one.
func (p *Pool) Draw(seed uint64) *Population {
	return &Population{Pool: p, draws: sim.NewDraws(seed, "people")}
}

// Resized returns a pool that shares this one's profiles, and draws another number of agents. This one must have been given a size.
func (p *Pool) Resized(size int) *Pool {
	resized := *p
	resized.sample, resized.margins = size, slices.Clone(p.margins)
	return &resized
}

// Len is the number of agents.
func (p *Pool) Len() int { return p.sample + p.added }

// Profiles is the number of distinct profiles that agents can have.
func (p *Pool) Profiles() int { return p.rows + p.added }

// EffectiveRows is how many people of equal weight the source's rows are worth (Kish).
func (p *Pool) EffectiveRows() float64 {
	var total, squares float64
	for _, weight := range p.weights {
		total, squares = total+weight, squares+weight*weight
	}
	return total * total / squares
}

// Follows returns the one-way ties of an OASIS file, as the rows of the follower and the followee.
func (p *Pool) Follows() (ties [][2]sim.Agent) { return p.follows }

// Profiles implements [sim.People].
func (p *Population) Profiles() int {
	if p.Generates() {
		return p.Len()
	}
	return p.Pool.Profiles()
}

// Profile implements [sim.People].
func (p *Population) Profile(a sim.Agent) int {
	if p.Generates() {
		return int(a)
	}
	return p.Row(a)
}

// ProfilesOf sets each agent's profile, sooner than [Population.Profile] would one at a time.
func (p *Population) ProfilesOf(agents []sim.Agent, profiles []uint32) {
	drawn, draws, picker := p.sample, p.draws, p.picker
	if picker == nil || p.Generates() {
		drawn = 0
	}
	for i, a := range agents {
		if int(a) < drawn {
			profiles[i] = uint32(picker.pick(draws.Bits(a, 0)))
		} else {
			profiles[i] = uint32(p.Profile(a))
		}
	}
}

// ProfileJSON is [Pool.ProfileJSON] with whatever was generated.
func (p *Population) ProfileJSON(profile int) string {
	if p.Generates() {
		return p.profileJSON(func(c *column) any { return p.cell(sim.Agent(profile), c) })
	}
	return p.Pool.ProfileJSON(profile)
}

// Widen adds to a profile that was stored with fewer columns those that it lacks.
func (p *Population) Widen(profile int, stored string) string {
	if !p.Generates() {
		return p.Pool.ProfileJSON(profile)
	}
	held := parseProfile(p.Columns(), stored) // with the life that was generated
	return p.profileJSON(func(c *column) any {
		i := slices.IndexFunc(p.Columns(), func(known Column) bool { return known.Name == c.Name })
		if held[i] != nil {
			return held[i]
		}
		return c.at(p.Row(sim.Agent(profile)))
	})
}

// Drawn is false if row i is agent i.
func (p *Pool) Drawn() bool { return p.picker != nil }

// Row is the source's row, or the added person, that an agent comes from.
func (p *Population) Row(a sim.Agent) int {
	if p.picker == nil || int(a) >= p.sample {
		return int(a) - p.sample + p.rows
	}
	return p.picker.pick(p.draws.Bits(a, 0))
}

// Persona implements [sim.People].
func (p *Population) Persona(a sim.Agent) string {
	profile := p.Row(a)
	persona := p.texts.personas[sim.Class(p.settled)].of(profile, func() string { return sim.Line(p.persona(profile, p.settled), personaLimit) })
	if int(a) < len(p.lives) {
		return p.lives[a].around(persona)
	}
	return persona
}

// Weight has mean 1 if row i is agent i, and is 1 for drawn and added people.
func (p *Population) Weight(a sim.Agent) float64 {
	if p.picker != nil || int(a) >= p.sample {
		return 1
	}
	return p.weights[a]
}

// Value implements [sim.People]. The column's case, spaces and underscores do
// not matter.
func (p *Population) Value(a sim.Agent, column string) any {
	c, ok := p.byKey[column]
	if !ok {
		if c, ok = p.byKey[table.Key(column)]; !ok {
			return nil
		}
	}
	if c.use() != nil {
		p.misread.Store(c)
	}
	return c.shown(p.cell(a, c))
}

// Scope gives formulas the profile's columns by agent id, agent itself, and
// role, which is "" for agents who have none. It leaves out generated columns,
// which are empty when most formulas are read.
func (p *Population) Scope() formula.Scope {
	return scopeOver(p.columns[:len(p.columns)-p.generated], func(i int) int { return p.Row(sim.Agent(i)) })
}

// An alias table picks by weight in constant time (Vose's method).
type alias struct {
	size  uint64
	slots []aliasSlot // nil if the weights are equal
}

// Slot i gives i with probability keep, in units of 2^-32, and other otherwise.
type aliasSlot struct{ keep, other uint32 }

// newAlias takes weights whose mean is 1.
func newAlias(weights []float64) *alias {
	if slices.Min(weights) == slices.Max(weights) {
		return &alias{size: uint64(len(weights))}
	}
	t, left := make([]aliasSlot, len(weights)), slices.Clone(weights)
	light, heavy := make([]int32, 0, len(weights)), []int32(nil)
	for i, w := range weights {
		if t[i].other = uint32(i); w < 1 {
			light = append(light, int32(i))
		} else {
			heavy = append(heavy, int32(i))
		}
	}
	for ; len(light) > 0 && len(heavy) > 0; light = light[1:] {
		short, donor := light[0], heavy[0]
		t[short] = aliasSlot{uint32(max(left[short], 0) * (1 << 32)), uint32(donor)}
		if left[donor] -= 1 - left[short]; left[donor] < 1 {
			light, heavy = append(light, donor), heavy[1:]
		}
	}
	return &alias{uint64(len(t)), t}
}

// pick takes a slot from 64 random bits, and from what is left of them, which side of it.
func (t *alias) pick(random uint64) int {
	slot, rest := bits.Mul64(random, t.size)
	if t.slots == nil {
		return int(slot)
	}
	keep, picked := t.slots[slot].keep, uint64(t.slots[slot].other)
	kept := uint64(int64(rest>>32-uint64(keep)) >> 63) // all ones or none; a branch would be mispredicted
	return int(picked ^ (picked^slot)&kept)
}
