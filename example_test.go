package throng_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/throng/throng"
	"github.com/throng/throng/sim"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// Run a built-in study with some keys overridden, and read its results with SQL.
func Example() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "throng"))
	defer os.RemoveAll(folder)

	study := must(throng.Create(ctx, "rumour", throng.Options{
		Out: filepath.Join(folder, "rumour.throng"),
		Set: []string{"steps=3", "population.size=50", "replicates=2"},
	}))
	defer study.Close()
	check(study.Run(ctx))

	rows := must(study.Query(ctx, "SELECT seed, status, steps_done FROM runs ORDER BY seed"))
	defer rows.Close()
	for rows.Next() {
		var seed, steps int
		var status string
		check(rows.Scan(&seed, &status, &steps))
		fmt.Println("seed", seed, "is", status, "after", steps, "steps")
	}
	check(rows.Err())
	// Output:
	// seed 1 is done after 3 steps
	// seed 2 is done after 3 steps
}

// A faulty study is refused before anything is run or written.
func ExampleCreate() {
	_, err := throng.Create(context.Background(), "rumour", throng.Options{Set: []string{"worlds.twitter.activaton=0.5"}})
	fmt.Println(err)
	// Output:
	// --set worlds.twitter.activaton: worlds.twitter: unknown key "activaton"; did you mean "activation"?
}

// Each step is stored as it ends, so the results can be read between steps, even by another process.
func ExampleStudy_Step() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "throng"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "rumour.throng")

	study := must(throng.Create(ctx, "rumour", throng.Options{Out: path, Set: []string{"steps=3"}}))
	defer study.Close()
	results := must(throng.Open(path))
	defer results.Close()
	for more := true; more; {
		more = must(study.Step(ctx))
		fmt.Println(first(results, "SELECT status || ' at step ' || steps_done FROM runs"))
	}
	// Output:
	// running at step 1
	// running at step 2
	// done at step 3
}

// A study that was paused ends as it would have without the pause.
func ExampleResume() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "throng"))
	defer os.RemoveAll(folder)
	create := func(path string) *throng.Study {
		return must(throng.Create(ctx, "rumour", throng.Options{Out: path, Set: []string{"steps=6"}}))
	}

	whole := create(filepath.Join(folder, "whole.throng"))
	defer whole.Close()
	check(whole.Run(ctx))

	path := filepath.Join(folder, "paused.throng")
	paused := create(path)
	must(paused.Step(ctx))
	ended, end := context.WithCancel(ctx)
	end()
	fmt.Println("paused:", errors.Is(paused.Run(ended), throng.ErrPaused))
	check(paused.Close())

	resumed := must(throng.Resume(ctx, path, throng.Options{}))
	defer resumed.Close()
	check(resumed.Run(ctx))
	const hash = "SELECT hash FROM runs"
	fmt.Println("same hash:", first(&resumed.Results, hash) == first(&whole.Results, hash))
	// Output:
	// paused: true
	// same hash: true
}

// first returns a query's first value.
func first(results *throng.Results, query string) (value string) {
	rows := must(results.Query(context.Background(), query))
	defer rows.Close()
	if rows.Next() {
		check(rows.Scan(&value))
	}
	check(rows.Err())
	return value
}

// A bank is the least that a world can be: a setting, a metric and a step.
type bank struct {
	Interest float64 `min:"0" max:"1"`

	balance float64
}

func (b *bank) Start(env *sim.Env) error {
	b.balance = 100
	env.Metric(sim.Metric{Name: "bank.balance"})
	return nil
}

func (b *bank) Step(s *sim.Step) error {
	b.balance *= 1 + b.Interest
	s.Measure("bank.balance", b.balance)
	return nil
}

// A study's keys, and so its arms, set the exported fields of a world of your own.
func ExampleWorldType() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "throng"))
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "savings.yaml")
	check(os.WriteFile(path, []byte(`
steps: 2
population: {builtin: us-adults, size: 1}
worlds: {bank: {}}
arms: {usual: {}, generous: {worlds.bank.interest: 0.5}}`), 0o600))

	study := must(throng.Create(ctx, path, throng.Options{
		Out:    filepath.Join(folder, "savings.throng"),
		Worlds: []throng.WorldType{{Name: "bank", New: func() sim.World { return &bank{Interest: 0.1} }}},
	}))
	defer study.Close()
	check(study.Run(ctx))
	fmt.Println(first(&study.Results, `SELECT group_concat(arm || ' ' || round(value), ', ' ORDER BY run)
		FROM metrics JOIN runs USING (run) WHERE name = 'bank.balance' AND step = 1`))
	// Output: usual 121.0, generous 225.0
}
