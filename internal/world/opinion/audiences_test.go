package opinion

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/sim"
)

// starter is a world that only calls a function.
type starter func(*sim.Env)

func (f starter) Start(env *sim.Env) error { f(env); return nil }
func (starter) Step(*sim.Step) error       { return nil }

// randomTies has a few hubs, and no pair twice.
func randomTies(r *rand.Rand, agents, count int) (ties [][2]sim.Agent) {
	seen := map[[2]sim.Agent]bool{}
	for range count {
		a, b := sim.Agent(r.IntN(agents)), sim.Agent(r.IntN(1+r.IntN(1+r.IntN(1+r.IntN(agents))))*7919%agents)
		if pair := [2]sim.Agent{min(a, b), max(a, b)}; a != b && !seen[pair] {
			ties, seen[pair] = append(ties, [2]sim.Agent{a, b}), true
		}
	}
	return ties
}

func TestAudiencesEqualThoseOfAPlainAdjacencyList(t *testing.T) {
	for seed, c := range []struct {
		agents, ties, influencers, perPart int
		activation                         float64
	}{
		{5, 8, 1, 3, 1}, {64, 300, 13, 7, 0.3}, {400, 50_000, 80, 100, 0.5}, {400, 50_000, 3, 100, 1},
		{200_000, 70_000, 10_000, 20, 0.3}, {200_000, 70_000, 5, 999, 1}, {200_000, 90_000, 150_000, 999, 1}, {400, 500, 80, 100, 0},
	} {
		for _, mutual := range []bool{true, false} {
			ties := randomTies(rand.New(rand.NewPCG(uint64(seed), 1)), c.agents, c.ties)
			parts := slices.Collect(slices.Chunk(ties, c.perPart))
			pool, _ := people.Load(people.Config{Builtin: "us-adults", Size: &c.agents}, nil)
			society := sim.Society{People: pool.Draw(1), Network: sim.Network{
				Parts: len(parts), Mutual: mutual, Part: func(to [][2]sim.Agent, i int) [][2]sim.Agent { return append(to, parts[i]...) },
			}}
			var au *audiences
			var r roles
			find := starter(func(env *sim.Env) {
				r, _ = findRoles(env.Step, society, c.influencers, func(float64) {})
				au, _ = findAudiences(env.Step, society, r.set, newForecast(env.Step, c.influencers, c.activation, 1), func(float64) {})
			})
			if _, err := sim.Start(t.Context(), sim.Config{Workers: 3, Clock: sim.Clock{Steps: 2}, Worlds: []sim.NamedWorld{{Name: "opinion", World: find}}}); err != nil {
				t.Fatal(err)
			}
			checkAudiences(t, r, au, followersOf(ties, c.agents, mutual), c.influencers)
		}
	}
}

func followersOf(ties [][2]sim.Agent, agents int, mutual bool) [][]sim.Agent {
	followers := make([][]sim.Agent, agents)
	for _, tie := range ties {
		if followers[tie[1]] = append(followers[tie[1]], tie[0]); mutual {
			followers[tie[0]] = append(followers[tie[0]], tie[1])
		}
	}
	return followers
}

func checkAudiences(t *testing.T, r roles, au *audiences, followers [][]sim.Agent, influencers int) {
	t.Helper()
	rank, leastInfluencer, mostListener := uint32(0), len(followers), 0
	for i, own := range followers {
		a := sim.Agent(i)
		if !r.has(a) {
			mostListener = max(mostListener, len(own))
			continue
		}
		leastInfluencer = min(leastInfluencer, len(own))
		want := slices.DeleteFunc(slices.Sorted(slices.Values(own)), r.has)
		if found := r.find(rank); found != a {
			t.Fatalf("%d agents: influencer %d is found as %d", len(followers), a, found)
		}
		if au.ranks.has(sim.Agent(rank)) {
			if got := audienceOf(au, a, rank); !slices.Equal(got, want) {
				t.Fatalf("%d agents: influencer %d has the audience %v; want %v", len(followers), a, got, want)
			}
		}
		rank++
	}
	if int(rank) != influencers || leastInfluencer < mostListener {
		t.Errorf("%d agents: %d influencers of degree %d or more, and a listener of degree %d; want the top %d", len(followers), rank, leastInfluencer, mostListener, influencers)
	}
}

func audienceOf(au *audiences, speaker sim.Agent, rank uint32) (listeners []sim.Agent) {
	section, number := au.place(speaker, sim.Agent(rank))
	for i, end := section.audience(number); i < end; i++ {
		listeners = append(listeners, *section.words.at(i))
	}
	slices.Sort(listeners)
	return listeners
}

// stepper is a world that calls a function in each step.
type stepper func(*sim.Step)

func (stepper) Start(*sim.Env) error     { return nil }
func (f stepper) Step(s *sim.Step) error { f(s); return nil }

func TestAForecastHasThoseWhoSpeakWhileItHolds(t *testing.T) {
	const influencers, steps, activation = ranksPerDraw + 1000, 12, 0.1
	var f forecast
	var madeAt []int
	world := stepper(func(s *sim.Step) {
		if s.Index == 0 || !f.holds(s, activation) {
			f, madeAt = newForecast(s, influencers, activation, 0.45), append(madeAt, s.Index) // five steps have 0.41 speak
		}
		if share := float64(f.ranks.rank(influencers-1)) / influencers; share > 0.42 || f.holds(s, 0.11) {
			t.Errorf("step %d: it has %.2f of the influencers, or holds for a higher activation", s.Index, share)
		}
		for draw := range drawsFor(influencers) {
			speakers := slices.Concat(drawSpeakers(s, draw, influencers, activation), drawSpeakers(s, draw, influencers, activation/3))
			if len(speakers) == 0 || len(slices.DeleteFunc(speakers, f.ranks.has)) > 0 {
				t.Errorf("step %d: nobody speaks, or someone whom it lacks", s.Index)
			}
		}
	})
	run, err := sim.Start(t.Context(), sim.Config{
		Clock: sim.Clock{Steps: steps}, Worlds: []sim.NamedWorld{{Name: "opinion", World: world}}, Commit: func(sim.Record) error { return nil },
	})
	for err == nil && run.Done() < steps {
		if run.Done() == 6 {
			run.Redraw()
		}
		err = run.Step(t.Context())
	}
	if want := []int{0, 5, 6, 11}; err != nil || !slices.Equal(madeAt, want) {
		t.Errorf("forecasts were made at %v (%v); want %v", madeAt, err, want)
	}
}
