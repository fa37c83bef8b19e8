// Package engine checks a study and builds its runs.
//
// [Check] turns a study into a [Plan], which has one [Condition] for each arm at each level of the factors.
// [Condition.Build] makes a [Run] from a seed, a [Mind] and a [Sink]. Running, replaying, checking, estimating,
// distilling and workers all do so, and differ only in the mind and the sink. The engine writes no file.
package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/llm/connect"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/internal/world"
	"github.com/throng/throng/sim"
)

// Options are what a plan needs besides its study. The zero value is ready to use.
type Options struct {
	connect.Options
	// Worlds makes worlds that are not built in, each with its default settings.
	Worlds    map[string]func() sim.World
	Workers   int    // the default is every core
	Remote    string // the address of the real server that the study may act on
	Spare     bool   // the addresses are meant for many studies, so this one may leave them unused
	Elsewhere bool   // other machines call the models, so this one needs no key or address
	Teaching  bool   // the runs teach a surrogate, which other runs of the study will use
	Folder    string // whose disk must have room for the results; empty if none are to be written
	// Open, if set, opens the same files as are fetched, so that a population's need not be in memory; see [OnDisk].
	Open func(name string) (*input.File, error)
	// Draws, unless it is nil, takes the place of the study's fit. If it is empty, runs have the values that are written.
	Draws [][]string
}

// A Plan is a study that has been checked: each condition has been built once, so
// what could be wrong with it has been found before anything is paid for.
type Plan struct {
	Design     *study.Design
	Options    Options
	Conditions []*Condition
	// Analysis is what readers of the results are told, notes included.
	Analysis analysis.Plan
	Actions  []Action // of the first condition

	inputs  *inputs
	draws   [][]string        // of the fitted values, if it has been calibrated
	fitted  map[string]string // the settings of that fit
	sources map[string]*source
	pools   map[string]loadedPool
	remote  world.Remote // or nil
	room    capacity
	disk    float64 // bytes that the conditions checked so far will write
	heap    int64   // the most bytes that the system has been told to expect
	// first is the run that checking began with. It has taken no step, and saves Build from assembling it again.
	first   *Run
	firstMu sync.Mutex

	unrecorded  llm.Journal               // for runs that have no journal
	learned     map[string]*mind.Learning // by its key in the journal
	learnedMu   sync.Mutex
	wordVectors wordVectors
}

// A Condition is one arm at one level of each factor. With a seed, it determines a run.
type Condition struct {
	*study.Cell
	// Manifest is equal for conditions with the same settings and inputs.
	Manifest string
	// Remote is the address of the real server that its run acts on, if there is one.
	Remote string
	// Caveats say how answers decide the number of its decisions.
	Caveats []string
	// Asked lists the kinds of decision that something in it brings about, apart from reading.
	Asked []sim.Form

	plan       *Plan
	source     *source
	network    *network.Plan // the source's, unless its settings are fitted
	memory     int64         // bytes that a run holds
	level      sim.Level
	triggers   string              // if set, replaces the "when" of timeline entries, and the "where" of follow-up questions
	recordings []measure.Recording // that the outcomes need
	answerers
}

// Check builds each condition of a design once. fetch reads the files that it names; see [FromDisk].
func Check(ctx context.Context, design *study.Design, fetch func(name string) ([]byte, error), options Options) (*Plan, error) {
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	base := design.Base
	p := &Plan{Design: design, Options: options, room: measureCapacity(options.Folder), sources: map[string]*source{}}
	p.pools, p.unrecorded, p.learned = map[string]loadedPool{}, llm.NewMemoryJournal(), map[string]*mind.Learning{}
	p.inputs = &inputs{fetch: fetch, read: map[string]*input.File{}, files: map[string][]byte{}, whole: map[string]bool{}}
	p.inputs.pools = map[string]*people.Pool{}
	p.Analysis = analysis.Plan{Name: base.Name, About: base.About, Humans: base.Humans, Graph: base.Graph}
	for i := range base.Replicates {
		p.Analysis.Seeds = append(p.Analysis.Seeds, base.Seed+uint64(i))
	}
	if err := p.readFit(); err != nil {
		return nil, err
	}
	clients, review := p.NewClients(), &review{Plan: p, underRules: map[string]*Condition{}}
	for i, cell := range design.Cells {
		r, err := p.addCondition(ctx, cell, clients)
		if err == nil {
			err = review.add(r)
		}
		if err != nil && i > 0 {
			return nil, fmt.Errorf("%w (in arm %s)", err, cell.Label())
		} else if err != nil {
			return nil, err
		}
		p.first = cmp.Or(p.first, r)
	}
	p.Actions = p.first.describeActions()
	if err := cmp.Or(p.noteStaleFit(), review.finish()); err != nil {
		return p, err
	}
	return p, p.extract()
}

// Vary checks the plan's study again with other settings, and reads its inputs from the same place.
func (p *Plan) Vary(ctx context.Context, design *study.Design) (*Plan, error) {
	return Check(ctx, design, p.inputs.fetch, p.Options)
}

func (p *Plan) addCondition(ctx context.Context, cell *study.Cell, clients *Clients) (*Run, error) {
	source, err := p.sourceOf(cell.Study)
	if err != nil {
		return nil, err
	}
	c := &Condition{Cell: cell, plan: p, source: source, network: source.network, level: cell.Study.Level()}
	p.Conditions = append(p.Conditions, c)
	r, err := c.build(ctx, p.Design.Base.Seed, Mind{Clients: clients}, Sink{}, c.reserve)
	if err != nil {
		return nil, err
	}
	settings := c.Fingerprint() + source.key
	if len(p.draws) > 0 {
		settings += fmt.Sprint(p.draws)
	}
	if err := p.useForWorlds(r); err != nil {
		return nil, err
	}
	maps.Copy(p.inputs.whole, r.used)
	c.Manifest = p.digest(settings, r.used)
	return r, p.findRemote(r)
}

// reserve adds to the bytes that a run of the condition takes, and refuses them if they do not fit.
func (c *Condition) reserve(bytes, disk int64) error {
	p := c.plan
	c.memory += bytes
	p.disk += float64(disk) * float64(p.Design.Base.Replicates)
	err := p.room.fits(c.memory, p.disk)
	if heap := min(2*c.memory, memory.Free()); err == nil && heap > 2*p.heap { // garbage can double what is held
		p.heap = heap
		expectHeap(heap)
	}
	return err
}

// RunsThatFit is how many of the plan's runs the memory holds at once, and at least 1.
func (p *Plan) RunsThatFit() int64 { return max(p.room.memory/p.LargestRun()/2, 1) }

// LargestRun is the most bytes that any of the plan's runs holds, and at least 1.
func (p *Plan) LargestRun() int64 {
	largest := int64(1)
	for _, c := range p.Conditions {
		largest = max(largest, c.memory)
	}
	return largest
}

// digest hashes settings together with the contents of the inputs they use.
func (p *Plan) digest(settings string, used map[string]bool) string {
	h := sha256.New()
	h.Write([]byte(settings))
	for _, name := range slices.Sorted(maps.Keys(used)) {
		fmt.Fprintf(h, "%q%d;", name, len(p.inputs.files[name]))
		h.Write(p.inputs.files[name])
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Studies lists every condition's settings, before and after its arm starts.
func (p *Plan) Studies() (all []*study.Study) {
	for _, c := range p.Conditions {
		all = append(all, c.Before, c.Study)
	}
	return slices.Compact(all)
}

// Pool holds the profiles that the condition's agents are drawn from.
func (c *Condition) Pool() *people.Pool { return c.source.pool }

// WithTriggers returns a copy in which each "when" on the timeline is always met, or never.
func (c Condition) WithTriggers(met bool) *Condition {
	c.triggers = strconv.FormatBool(met)
	return &c
}

// WithRecord returns a copy whose runs give their sinks the tables of another record level.
func (c Condition) WithRecord(level sim.Level) *Condition {
	c.level = level
	return &c
}

func (c *Condition) script() []study.Scheduled {
	entries := c.Timeline()
	for i, entry := range entries {
		if entry.When != "" {
			entries[i].When = cmp.Or(c.triggers, entry.When)
		}
	}
	return entries
}

// scripts reports whether the timeline or the narrator has any of the actions.
func (c *Condition) scripts(actions ...string) bool {
	return slices.ContainsFunc(c.Timeline(), func(e study.Scheduled) bool { return slices.Contains(actions, e.Do) }) ||
		slices.ContainsFunc(c.Study.Narrator.Actions(), func(name string) bool { return slices.Contains(actions, name) })
}

// gives reports whether the condition has a dotted key, before or after its arm starts, or its timeline sets it.
func (c *Condition) gives(key string) bool {
	if parts := strings.SplitN(key, ".", 3); len(parts) == 3 && parts[0] == "worlds" && c.Study.Has("worlds."+parts[1]) {
		if c.Study.Scripts(parts[1], "set", "with."+parts[2]) {
			return true
		}
	}
	return c.Before.Has(key) || c.Study.Has(key)
}
