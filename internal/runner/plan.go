// Package runner schedules, resumes and steers a study's runs, and keeps them in its results file.
package runner

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/connect"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// Options are the choices that are not part of a study. [engine.Options] and [connect.Options] explain those that they share.
type Options struct {
	Out   string   // the results file; the default is NAME.throng
	Force bool     // replace a results file
	Sets  []string // KEY=VALUE
	// Provisional, if set, marks the runs as a trial. A later study may take their place in the file, and reuse their calls.
	Provisional Trial
	// Root, if set, is the one folder that a study's inputs are read from. The study's own name is relative to it.
	Root *os.Root

	BaseURLs, AllowHosts []string
	Concurrency          int
	Warn                 func(string)

	Worlds               map[string]func() sim.World
	Workers              int
	Remote               string
	SpareURLs, Elsewhere bool

	amend func([]study.Amendment) []study.Amendment // changes a stored study's
	hub   *llm.Hub                                  // of a session that is under way
}

// Connect is how model servers are reached.
func (o Options) Connect() connect.Options {
	return connect.Options{BaseURLs: o.BaseURLs, AllowHosts: o.AllowHosts, Concurrency: o.Concurrency, Warn: o.Warn, Running: o.hub}
}

// Engine is how runs are built, if no results are to be written.
func (o Options) Engine() engine.Options {
	return engine.Options{Options: o.Connect(), Worlds: o.Worlds, Workers: o.Workers, Remote: o.Remote, Spare: o.SpareURLs, Elsewhere: o.Elsewhere}
}

// A Plan is a checked study, and where its results go.
type Plan struct {
	*engine.Plan

	options    Options
	storedURLs []string // the addresses that its results file was last run with
}

// Load reads and checks a study file, or an example by name.
func Load(ctx context.Context, name string, options Options) (*Plan, error) {
	design, err := engine.Load(name, options.Sets...)
	if err != nil {
		return nil, &study.InputError{Err: err}
	}
	return Check(ctx, design, options)
}

// Check builds each condition of a design once.
func Check(ctx context.Context, design *study.Design, options Options) (_ *Plan, err error) {
	defer study.BlameInput(ctx, &err)
	options.Out = cmp.Or(options.Out, design.Base.Name+".throng")
	building := options.Engine()
	building.Folder, building.Open = filepath.Dir(options.Out), engine.OnDisk(design, options.Root)
	checked, err := engine.Check(ctx, design, engine.FromDisk(design, options.Root), building)
	if err != nil {
		return nil, err
	}
	return &Plan{Plan: checked, options: options}, checked.CheckNumbers()
}

// Out is the path of the results file.
func (p *Plan) Out() string { return p.options.Out }
