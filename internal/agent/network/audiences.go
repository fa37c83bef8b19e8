package network

import (
	"math"

	"github.com/throng/throng/sim"
)

// The defaults of audiences, which benchmarks/cascade_test.go holds against real cascades.
const (
	fittedFollowers = 0.7
	fittedSpread    = 2.4
	fittedAudiences = "network: the default audiences were fitted to the depth and breadth of 737 large real cascades, " +
		"for readers who repost about a third of what they see; they count only the followers who pay attention"
)

// audiences gives each account a lognormal number of followers, who are picked at random. So most have few or none, and a few have very many.
func audiences(c Config) (generator, error) { //nolint:unparam // as the other generators are
	mean, spread := or(c.Followers, fittedFollowers), or(c.Spread, fittedSpread)
	return func(draws sim.Draws, people People) (source, error) {
		n, everyone := people.Len(), &grouping{}
		size := (min(mean, float64(n)) + or(c.Hub, 0)) * float64(n)
		return source{items: n, size: size, repeats: or(c.Mutual, false), add: oneByOne(func(ties [][2]sim.Agent, account int) [][2]sim.Agent {
			r, first := draws.For(sim.Agent(account), 0), len(ties)
			share := min(mean*math.Exp(spread*r.Normal()-spread*spread/2)/float64(max(n-1, 1)), 1)
			if account == 0 {
				share = or(c.Hub, share)
			}
			ties = everyone.follow(ties, &r, account, 0, n, share)
			for i := first; i < len(ties); i++ { // they follow it, and not it them
				ties[i][0], ties[i][1] = ties[i][1], ties[i][0]
			}
			return ties
		})}, nil
	}, nil
}
