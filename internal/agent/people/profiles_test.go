package people

import (
	"testing"

	"github.com/throng/throng/sim"
)

func TestManyProfilesAtOnceAreEachAgentsOwn(t *testing.T) {
	for _, size := range []*int{nil, new(50)} {
		p := load(t, Config{File: "p.csv", Weight: "w", Size: size, Add: []map[string]any{{"name": "Last"}}}, town)
		agents, got, want := make([]sim.Agent, p.Len()), make([]uint32, p.Len()), make([]uint32, p.Len())
		for i := range agents {
			agents[i], want[i] = sim.Agent(i), uint32(p.Profile(sim.Agent(i)))
		}
		p.ProfilesOf(agents, got)
		equal(t, got, want)
	}
}
