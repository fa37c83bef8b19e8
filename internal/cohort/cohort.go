// Package cohort picks the agents that a probe, treatment or timeline entry concerns.
package cohort

import (
	"math"
	"slices"

	"github.com/throng/throng/sim"
)

// A Cohort is the agents that pass a filter, or a random sample of them.
type Cohort struct {
	size    int // of the population
	passing int // at the start
	key     string
	passes  func(sim.Agent) (float64, error) // nil for everyone
	sample  *float64
	draws   sim.Draws
}

// New compiles a cohort. filter is a formula, written under key, or empty for
// everyone. sample is a count, or below 1 a share; nil takes all who pass.
func New(society sim.Society, draws sim.Draws, name, key, filter string, sample *float64) (*Cohort, error) {
	c := &Cohort{size: society.People.Len(), passing: society.People.Len(), key: key, sample: sample, draws: draws}
	if sample != nil && (*sample <= 0 || *sample > 1 && *sample != math.Trunc(*sample)) {
		return nil, sim.BadSetting("sample", "give a whole number of agents, or a share between 0 and 1")
	}
	if sample != nil && *sample > float64(c.size) {
		return nil, sim.BadSetting("sample", "there are only %d agents; ask for fewer", c.size)
	}
	if filter == "" || filter == "all" {
		return c, nil
	}
	var err error
	if c.passes, err = society.Formula(name, filter, nil); err != nil {
		return nil, sim.BadSetting(key, "%w", err)
	}
	// A formula that fails for some agent is found now, before any paid call.
	c.passing = 0
	return c, c.Each(func(sim.Agent) { c.passing++ })
}

// Size is how many members the cohort started with.
func (c *Cohort) Size() int { return c.sampled(c.passing) }

func (c *Cohort) sampled(of int) int {
	switch {
	case c.sample == nil:
		return of
	case *c.sample < 1:
		return int(math.Round(*c.sample * float64(of)))
	}
	return min(int(*c.sample), of)
}

// Each calls f, by id, for all who pass the filter now, in the sample or not.
func (c *Cohort) Each(f func(sim.Agent)) error {
	for a := range sim.Agent(c.size) {
		if c.passes != nil {
			if pass, err := c.passes(a); err != nil {
				return sim.BadSetting(c.key, "for agent %d: %w", a, err)
			} else if pass == 0 {
				continue
			}
		}
		f(a)
	}
	return nil
}

// Members lists the cohort as it is now, by id. While the filter passes the
// same agents, a sample is the same panel. Its memory follows the sample's size.
func (c *Cohort) Members() ([]sim.Agent, error) {
	var members []sim.Agent
	if c.sample == nil {
		err := c.Each(func(a sim.Agent) { members = append(members, a) })
		return members, err
	}
	// A sample is those whom Shuffle puts first, as their bits are the lowest.
	most, passing, bar := c.sampled(c.size), 0, uint64(math.MaxUint64)
	err := c.Each(func(a sim.Agent) {
		if passing++; c.draws.Bits(a, 0) > bar {
			return
		}
		if members = append(members, a); len(members) > 2*most {
			c.draws.Shuffle(members)
			members, bar = members[:most], c.draws.Bits(members[most], 0)
		}
	})
	c.draws.Shuffle(members)
	members = members[:c.sampled(passing)]
	slices.Sort(members)
	return members, err
}
