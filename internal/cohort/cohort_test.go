package cohort

import (
	"slices"
	"testing"

	"github.com/throng/throng/internal/people"
	"github.com/throng/throng/sim"
)

func TestASampleIsTheStartOfAFullShuffle(t *testing.T) {
	pool, _ := people.Load(people.Config{Builtin: "us-adults", Size: new(3000)}, nil)
	society := sim.Society{People: pool.Draw(1), Formula: func(string, string, map[string]func() float64) (func(sim.Agent) (float64, error), error) {
		return func(a sim.Agent) (float64, error) { return float64(a % 2), nil }, nil
	}}
	var odd []sim.Agent
	for a := sim.Agent(1); a < 3000; a += 2 {
		odd = append(odd, a)
	}
	draws := sim.NewDraws(7)
	draws.Shuffle(odd)
	for sample, size := range map[float64]int{1: 1, 40: 40, 0.01: 15, 0.0001: 0, 0.9: 1350, 2000: 1500} {
		c, err := New(society, draws, "odd", "where", "odd", &sample)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := c.Members(); !slices.Equal(got, slices.Sorted(slices.Values(odd[:size]))) || c.Size() != size {
			t.Errorf("a sample of %g has %d members, said to be %d; want the first %d", sample, len(got), c.Size(), size)
		}
	}
}
