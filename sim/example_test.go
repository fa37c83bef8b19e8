package sim_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/throng/throng/sim"
)

type ballot struct {
	Vote string `json:"vote" oneof:"yes no"`
}

// An agent sees the toll. One with no answer is left out of the count.
var voting = sim.Kind[int, ballot]{
	Name:   "vote",
	Prompt: "Vote on the new bridge.",
	Show:   func(toll *int) string { return fmt.Sprintf("It would cost you $%d a week.", *toll) },
	Rule: func(toll *int, _ sim.Rand) ballot {
		if *toll > 5 {
			return ballot{"no"}
		}
		return ballot{"yes"}
	},
}

type referendum struct{}

func (referendum) Start(env *sim.Env) error {
	voting.Declare(env)
	return nil
}

func (referendum) Step(s *sim.Step) error {
	ballots := []sim.Decision[int, ballot]{{Agent: 0, View: 2}, {Agent: 1, View: 9}}
	if err := voting.Ask(s, ballots); err != nil {
		return err
	}
	for _, b := range ballots {
		if b.Status == sim.OK {
			fmt.Println("agent", b.Agent, "votes", b.Answer.Vote)
		} else {
			fmt.Println("agent", b.Agent, "has no answer:", b.Status)
		}
	}
	return nil
}

// byRule is the mind that a study calls rules.
type byRule struct{}

func (byRule) Decide(_ *sim.Step, b sim.Batch) error {
	b.Follow(0, b.Len())
	return nil
}

// runAlone takes a world through its steps, with no study or results file.
func runAlone(world sim.World, config sim.Config) {
	config.Worlds = []sim.NamedWorld{{Name: "example", World: world}}
	config.Clock = sim.Clock{StepLength: 24 * time.Hour, Steps: max(1, config.Clock.Steps)}
	if config.Commit == nil {
		config.Commit = func(sim.Record) error { return nil }
	}
	run, err := sim.Start(context.Background(), config)
	for err == nil && run.Done() < config.Clock.Steps {
		err = run.Step(context.Background())
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A world asks, a mind answers, and the world applies the answers.
func Example() {
	runAlone(referendum{}, sim.Config{Mind: byRule{}})
	// Output:
	// agent 0 votes yes
	// agent 1 votes no
}

// reticent stands where a language model would: it reads each view, and answers only the first.
type reticent struct{}

func (reticent) Decide(_ *sim.Step, b sim.Batch) error {
	for i := range b.Len() {
		fmt.Println(b.Form().Prompt, b.Show(i).Text)
		b.Close(i, sim.Refused, 0)
	}
	err := b.Answer(0, []byte(`{"vote": "no"}`))
	if err == nil {
		b.Close(0, sim.OK, 0)
	}
	return err
}

// The same world runs under any mind. A refusal is missing data, and not a vote.
func ExampleMind() {
	runAlone(referendum{}, sim.Config{Mind: reticent{}})
	// Output:
	// Vote on the new bridge. It would cost you $2 a week.
	// Vote on the new bridge. It would cost you $9 a week.
	// agent 0 votes no
	// agent 1 has no answer: refused
}

// An answer's struct gives the fields that a model is asked for, and held to.
func ExampleFieldsOf() {
	type offer struct {
		Price int    `json:"price" about:"in dollars" min:"1" max:"50"`
		Tone  string `json:"tone" oneof:"firm friendly"`
	}
	fields := sim.FieldsOf[offer]()
	price, tone := fields[0], fields[1]
	fmt.Println(price.Name, price.Type, price.About, price.Min, price.Max)
	fmt.Println(tone.Name, tone.Type, tone.Choices)
	// Output:
	// price integer in dollars 1 50
	// tone string [firm friendly]
}

// A stepper is a world that declares nothing.
type stepper func(*sim.Step) error

func (stepper) Start(*sim.Env) error     { return nil }
func (f stepper) Step(s *sim.Step) error { return f(s) }

// An agent's stream is named, so it is the same whatever else has been drawn.
func ExampleStep_Draws() {
	runAlone(stepper(func(s *sim.Step) error {
		roll := func(a sim.Agent) int {
			stream := s.Draws("dice").For(a, 0)
			return 1 + stream.IntN(6)
		}
		fmt.Println(roll(0), roll(1), roll(2))
		fmt.Println(roll(2), roll(1), roll(0))
		return nil
	}), sim.Config{Seed: 1})
	// Output:
	// 4 3 1
	// 1 3 4
}

// Those drawn at one chance are also drawn at a higher one, which keeps arms paired.
func ExampleDraws_Sample() {
	awake := sim.NewDraws(1, "awake")
	fmt.Println(awake.Sample(30, 0.1, nil))
	fmt.Println(awake.Sample(30, 0.3, nil))
	// Output:
	// [16 22]
	// [0 3 12 13 16 17 22 23 26 27]
}

// A weekly world in a study of daily steps.
func ExampleStep_Due() {
	runAlone(stepper(func(s *sim.Step) error {
		if s.Due(7 * 24 * time.Hour) {
			fmt.Println("wages are paid in step", s.Index)
		}
		return nil
	}), sim.Config{Clock: sim.Clock{Steps: 15}})
	// Output:
	// wages are paid in step 6
	// wages are paid in step 13
}

// What is not a function of the seed is fetched once, and then replayed.
func ExampleOutside() {
	thermometer := 20
	weather := stepper(func(s *sim.Step) error {
		degrees, err := sim.Outside(s, "temperature", 0, 0, func(context.Context) (int, error) {
			thermometer++
			return thermometer, nil
		})
		fmt.Println(degrees, "degrees")
		return err
	})
	recorded := map[string][]byte{} // in a study, the results file
	record := func(key string, fetch func() ([]byte, error)) (_ []byte, err error) {
		if recorded[key] == nil {
			recorded[key], err = fetch()
		}
		return recorded[key], err
	}
	for _, seed := range []uint64{1, 1, 2} {
		fmt.Print("seed ", seed, ": ")
		runAlone(weather, sim.Config{Seed: seed, Outside: record})
	}
	// Output:
	// seed 1: 21 degrees
	// seed 1: 21 degrees
	// seed 2: 22 degrees
}

type harvest struct {
	Farmer     sim.Agent
	WheatKilos float64
}

type farm struct{ harvests sim.Table[harvest] }

func (f *farm) Start(env *sim.Env) error {
	f.harvests = sim.NewTable[harvest](env, "harvests", sim.RecordEvents)
	return nil
}

func (f *farm) Step(s *sim.Step) error {
	f.harvests.Add(s, harvest{Farmer: 7, WheatKilos: 120.5})
	return nil
}

// The record level decides which tables are stored. The run's hash covers them all.
func ExampleNewTable() {
	var hashes []string
	for _, level := range []sim.Level{sim.RecordEvents, sim.RecordMetrics} {
		runAlone(&farm{}, sim.Config{Record: level, Commit: func(r sim.Record) error {
			hashes = append(hashes, r.Hash)
			fmt.Println("tables:", len(r.Tables))
			for _, t := range r.Tables {
				fmt.Println(t.Table, t.Columns[0].Name, t.Columns[0].Integers, t.Columns[1].Name, t.Columns[1].Numbers)
			}
			return nil
		}})
	}
	fmt.Println("same hash:", hashes[0] == hashes[1])
	// Output:
	// tables: 1
	// harvests farmer [7] wheat_kilos [120.5]
	// tables: 0
	// same hash: true
}

// Items come out by time, and then by priority. Later ones wait for their step.
func ExampleQueue() {
	var q sim.Queue[string]
	q.Push(90*time.Minute, 0, "the shop opens")
	q.Push(20*time.Minute, 1, "the bus leaves")
	q.Push(20*time.Minute, 0, "Ada boards")
	for at, what := range q.Before(time.Hour) {
		fmt.Println(at, what)
	}
	fmt.Println(q.Len(), "waiting")
	// Output:
	// 20m0s Ada boards
	// 20m0s the bus leaves
	// 1 waiting
}
