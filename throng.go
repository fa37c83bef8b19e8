// Package throng runs studies of simulated societies from Go.
//
// [Create] loads a study and starts its results file, and [Resume] reopens one;
// either can then be run to its end or stepped. [Open] reads results. To add a
// world, implement [sim.World] and pass it to [Main]; docs/how-to/write-a-world-in-go.md in the
// repository does so step by step.
package throng

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/throng/throng/internal/cli"
	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/runner"
	"github.com/throng/throng/sim"
)

// A WorldType lets studies list a world of your own under worlds.
type WorldType struct {
	// Name is its key under worlds, and must not be a built-in world's.
	Name string
	// New returns a pointer to a struct that holds the world's default settings.
	// It is called for each run, and runs go in parallel, so worlds share no state.
	New func() sim.World
}

// Main runs the throng command, with any extra worlds, and exits.
func Main(extra ...WorldType) {
	// The collector runs each time the heap doubles, which takes an eighth of a small run's time.
	// This block counts as heap, but is never touched and so takes no memory itself.
	ballast := make([]byte, 32<<20)
	memory.Watch(context.Background(), func(err error) {
		fmt.Fprintf(os.Stderr, "throng: %v; use smaller files or fewer agents, or allow more memory\n", err)
		os.Exit(1)
	})
	status := cli.Main(os.Args[1:], os.Stdout, os.Stderr, byName(extra))
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func byName(types []WorldType) map[string]func() sim.World {
	worlds := map[string]func() sim.World{}
	for _, t := range types {
		worlds[t.Name] = t.New
	}
	return worlds
}

// Options mirror the flags of `throng run`.
type Options struct {
	Out        string      // the results file; the default is NAME.throng
	Force      bool        // replace a results file
	Set        []string    // KEY=VALUE
	BaseURLs   []string    // the model server's addresses
	AllowHosts []string    // that a file may name, besides loopback
	Mastodon   string      // the real server that the study may post on
	Workers    int         // cores to use; the default is all
	Worlds     []WorldType // of your own; [Resume] needs them again
	// Warn receives warnings about a model server. It may be nil.
	Warn func(string)
}

func (o Options) internal() runner.Options {
	return runner.Options{
		Out: o.Out, Force: o.Force, Sets: o.Set, BaseURLs: o.BaseURLs, AllowHosts: o.AllowHosts, Remote: o.Mastodon,
		Workers: o.Workers, Worlds: byName(o.Worlds), Warn: o.Warn,
	}
}

// Results is a results file, open for reading.
type Results struct{ file *store.File }

// Open opens a results file, even while its study runs.
func Open(path string) (*Results, error) {
	file, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	return &Results{file}, nil
}

// Query runs a read-only SQL statement. The caller closes the rows.
func (r *Results) Query(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return r.file.Query(ctx, query, args...)
}

// Close closes the file.
func (r *Results) Close() error { return r.file.Close() }

// A Study is a results file that is open for running.
type Study struct {
	Results
	session *runner.Session
}

// Create checks a study file, or an example by name, and starts its results file.
func Create(ctx context.Context, study string, options Options) (*Study, error) {
	plan, err := runner.Load(ctx, study, options.internal())
	if err != nil {
		return nil, err
	}
	return wrap(plan.Create())
}

// Resume reopens a results file to go on with its unfinished runs.
func Resume(ctx context.Context, path string, options Options) (*Study, error) {
	return wrap(runner.Resume(ctx, path, options.internal()))
}

func wrap(session *runner.Session, err error) (*Study, error) {
	if err != nil {
		return nil, err
	}
	return &Study{Results{session.File}, session}, nil
}

// ErrPaused marks an error after which the study can be resumed, such as a
// reached budget or an ended context.
var ErrPaused = errors.New("paused")

func markPause(err error) error {
	if runner.IsPause(err) {
		return errors.Join(ErrPaused, err)
	}
	return err
}

// Run drives every run to its end.
func (s *Study) Run(ctx context.Context) error { return markPause(s.session.Run(ctx)) }

// Step runs and stores one step of the first unfinished run, and reports whether
// any steps are left. A resumed run first replays its finished steps, one a call.
func (s *Study) Step(ctx context.Context) (more bool, err error) {
	more, err = s.session.Step(ctx)
	return more, markPause(err)
}

// Close pauses any run that is under way, and closes the file.
func (s *Study) Close() error { return s.session.Close() }
