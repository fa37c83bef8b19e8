// Package analysis turns a results file into effects with intervals, and checks
// of a study's health. It reads only the file's tables, and never simulates.
package analysis

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/agent/memory"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/agent/personality"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// The minds that are not language models.
const (
	Rules     = study.Rules
	Surrogate = "surrogate" // which may be followed by its file
	Cache     = "cache"     // repeats a model's earlier answers
)

// IsSurrogate reports whether a mind is a surrogate.
func IsSurrogate(mind string) bool { return strings.HasPrefix(mind+" ", Surrogate+" ") }

// IsModel reports whether a mind is a language model.
func IsModel(mind string) bool { return mind != Rules && mind != Cache && !IsSurrogate(mind) }

// Plan is what a reader of the results needs to know of the study. It is stored
// with them, so reading does not depend on parsing the study again.
type Plan struct {
	Format      int // 0 in the first release, which stored no worlds
	Name, About string
	Worlds      []World // each distinct declaration once, which cells refer to
	Seeds       []uint64
	Cells       []Cell
	Outcomes    []study.Outcome
	Metrics     []sim.Metric
	Humans      []study.Humans
	Codes       []Code              `json:",omitempty"`
	Graph       string              // the input that holds the knowledge graph, if there is one
	Balance     []people.BalanceRow // of the first run
	// Drawn is set if each seed has its own draw of fitted values, so that the run is the unit of analysis.
	Drawn FittedValues `json:",omitempty"`
	// Calibration is the fit that those are drawn from, or nil.
	Calibration *Calibration `json:",omitempty"`
	// Unchosen says that the outcomes are every metric, since the study named none.
	Unchosen bool
	Named    bool // the study lists its outcomes
	Notes    []string
	// Cautions say what is meaningless because rules cannot read.
	Cautions []string
}

// SameQuestions reports whether two plans ask the same of their results.
func (p Plan) SameQuestions(other Plan) bool {
	questions := func(p Plan) string {
		encoded, _ := json.Marshal([]any{p.Outcomes, p.Humans, p.Codes, p.Graph, p.About, p.Cells[0].Arm}) // plain data
		return string(encoded)
	}
	return questions(p) == questions(other)
}

// Notice is what must be said wherever the agents are quoted, if anything.
func (p Plan) Notice() string {
	if p.Graph == "" {
		return ""
	}
	return "Agents in this study stand for people and organisations in real documents. " +
		"All their posts and answers are simulated speech, not the words of those they stand for."
}

// Metric returns the declared metric of that name.
func (p Plan) Metric(name string) sim.Metric {
	for i := range p.Metrics { // by index, since a long survey has thousands, and they are large to copy
		if p.Metrics[i].Name == name {
			return p.Metrics[i]
		}
	}
	return sim.Metric{Name: name}
}

func find[T any](items []T, matches func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return found, false
}

// Minds lists the parts of the cells' minds, each once.
func (p Plan) Minds() (minds []string) {
	for _, c := range p.Cells {
		for _, mind := range c.Minds {
			if !slices.Contains(minds, mind) {
				minds = append(minds, mind)
			}
		}
	}
	return minds
}

// baseline is the cell that one is compared with: at the same levels, the arm that it was forked from, or else the first.
func (p Plan) baseline(cell int) int {
	c := p.Cells[cell]
	return slices.IndexFunc(p.Cells, func(other Cell) bool { return other.Factors == c.Factors && (c.Parent == "" || other.Arm == c.Parent) })
}

// IsPlacebo reports whether a cell differs from its baseline by chance alone.
func (p Plan) IsPlacebo(cell int) bool {
	c, baseline := p.Cells[cell], p.Cells[p.baseline(cell)]
	others := func(c Cell) []string {
		var changes []string
		for i, key := range c.ChangedKeys {
			if key != "placebo" && i < len(c.Changes) {
				changes = append(changes, c.Changes[i])
			}
		}
		return changes
	}
	return c.Placebo != baseline.Placebo && slices.Equal(others(c), others(baseline))
}

// OnlyAdded is a cell's Population if all its people are written into the study.
const OnlyAdded = "written into the study"

// Cell is one arm at one level of each factor. The first of each combination of
// levels is its baseline.
type Cell struct {
	Arm, Factors string
	Changes      []string // what the arm overrides, in words
	ChangedKeys  []string // the dotted key of each of those
	FromStep     int
	Placebo      bool
	Parent       string `json:"-"` // the arm that it was forked from, which the stored study says

	Mind        string   // in words, as in "surrogate FILE + MODEL", or "rules, then MODEL"
	Minds       []string // each of those that answer
	Surrogates  []string // what each was distilled from, and what it leaves out
	Temperature *float64
	// Interact says that agents influence each other, so that the unit of
	// analysis is the run and not the agent.
	Interact bool
	// SamePeople says that agent i is the same person under every seed.
	SamePeople bool
	// Resampled says that agents are drawn from rows that are people, so that those with one profile are one person.
	Resampled bool
	Added     int // how many of the agents, the last ones, the study describes itself
	Record    string

	Agents, Steps       int
	Start               time.Time // of step 0, local to the society
	StepLength          time.Duration
	Population, Network string // in words
	Worlds              []string
	Catalog             []World    `json:"-"` // for each of Worlds
	WorldRefs           []WorldRef // which Catalog is stored as
	Settings            string     // of the worlds, in words
	Timeline            []string   // each entry, in words
	Topics              []sim.Topic
	Spreading           []string       `json:",omitempty"` // the topics that not everyone has heard of at the start
	Memory              *memory.Config // nil if there is no long-term memory
	Culture             string         `json:"Milieu"`     // the language and culture, as prompts word them
	Place               string         `json:",omitempty"` // where agents live, with placeholders
	Undated             bool           `json:",omitempty"` // prompts give no date
	Probes              []Probe
	Treatments          []Treatment
	Groups              []string            // whose members the table assignments lists
	Recordings          []measure.Recording `json:",omitempty"` // what its runs record of each agent, for the outcomes
	Variables           []string            `json:",omitempty"` // the names among those that outcomes are filtered or grouped by
	Psyche              *personality.Config // nil unless the study has the key
	ByRule              []Ruling            `json:",omitempty"`
	Warnings            []sim.Warning       `json:",omitempty"` // of the shared parts
}

// Clock is the simulated time of the cell's runs.
func (c Cell) Clock() sim.Clock {
	return sim.Clock{Start: c.Start, StepLength: c.StepLength, Steps: c.Steps}
}

// Label names the cell for a person: its arm, and its levels if it has any.
func (c Cell) Label() string { return study.Label(c.Arm, c.Factors) }

// HasModel reports whether a language model makes any of the cell's decisions.
func (c Cell) HasModel() bool { return slices.ContainsFunc(c.Minds, IsModel) }

// Probe returns the cell's probe of that name.
func (c Cell) Probe(name string) (Probe, bool) {
	for i := range c.Probes {
		if c.Probes[i].Name == name {
			return c.Probes[i], true
		}
	}
	return Probe{}, false
}

// Treatment returns the cell's treatment of that name.
func (c Cell) Treatment(name string) (Treatment, bool) {
	return find(c.Treatments, func(t Treatment) bool { return t.Name == name })
}

// Treatment is an assignment at random inside a run.
type Treatment struct {
	Name   string
	Levels []string // the first is the control
	World  string   // whose posts are assigned; empty if agents are
}

// The names of groups that are not profile columns or agents' treatments.
const (
	ByDegree        = "degree"
	ByPostTreatment = "post_treatment" // for a metric that lists it under By
)

// inner returns the map under a key, making it if need be.
func inner[K, I comparable, V any, M ~map[I]V](outer map[K]M, key K) M {
	if outer[key] == nil {
		outer[key] = M{}
	}
	return outer[key]
}
