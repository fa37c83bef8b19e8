// Package study parses and checks a study file, and expands its arms and
// factors into cells. Every fault names the file and line that caused it.
package study

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/agent/memory"
	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/network/graphfile"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/agent/personality"
	"github.com/throng/throng/internal/agent/reflection"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/sim"
)

// Rules is the model name of the mind that needs no model.
const Rules = sim.ByRules

// OnlyArm names the one arm of a study that lists none.
const OnlyArm = "main"

// Study is the settings of one cell: the file after every override.
type Study struct {
	Name  string // names the results file; the default is the study file's name
	About string // the question that the study asks, which opens its report
	// Preset fills in settings that were fitted to data; the study's own keys win. twitter15 is a network and a platform on which a post by
	// agent 0 bursts and fades. It was fitted under rules to the growth, depth and breadth of 737 large cascades on Twitter, over 150 minutes.
	Preset     string                       `oneof:"twitter15"`
	Seed       uint64                       // of the first replicate; each further one takes the next
	Replicates int                          `min:"1" max:"100000"` // how many seeds each arm is run with
	Start      time.Time                    // the date and time of step 0, local to the society
	Steps      int                          `min:"1" max:"10000000"` // how many steps a run takes
	StepLength time.Duration                // the simulated time that one step lasts
	Population people.Config                // who the agents are; it is required unless they are the nodes of the network's file
	Network    network.Config               // who is tied to whom
	Graph      string                       // the file of the knowledge graph that the agents come from
	Topics     []attitude.Topic             // what agents have attitudes to, by name
	Components []reflection.Config          `rules:"nothing"` // questions that agents put to themselves, by name
	Memory     memory.Config                // long-term memory, which agents have only if this key is given
	Place      string                       `needs:"prompts"` // where agents are told that they live, as in "Newport, Wales"; a world with a map gives its own
	Language   string                       `needs:"prompts"` // that agents are told to speak and write in
	Culture    string                       `needs:"prompts"` // that agents are told they live in
	Psyche     *personality.Config          // emotions, traits, relationships, goals and secrets; none unless this key is given
	Groups     []Group                      // named sets of agents, for filters, texts and outcomes
	Treatments []Treatment                  // assignments of agents at random within a run, by name
	Mind       Mind                         // who answers the agents' decisions
	Prompts    map[string]map[string]Prompt `needs:"prompts"` // instructions in place of the usual ones, by world and then kind
	Worlds     []World                      // where the agents act, by name
	Timeline   []Entry                      // what is made to happen, and when
	Narrator   *Narrator                    `needs:"model"` // a model that changes live settings and brings about events, within bounds
	Probes     []Probe                      // survey questions put to agents in private, by name
	Survey     Survey                       // how the probes that are due together are put to a respondent
	Codes      []Code                       // questions that a model answers about each of the agents' texts, by name
	Metrics    []Metric                     // measures of the study's own, by name
	Placebo    bool                         // gives an arm fresh randomness and replies, so that it differs from its baseline by chance alone
	// Outcomes are what arms are compared on. The default is the probes' and the study's own metrics, or else every metric.
	Outcomes []Outcome
	Humans   []Humans // real people's answers to hold probes against
	// Calibrate fits keys to observations. Once `throng calibrate` has run, each replicate draws their values from the fit.
	Calibrate *Calibrate
	// Record is how much the results keep: all; events, which leaves out the most detailed tables; or metrics, which holds no agents.
	Record string `oneof:"all events metrics"`

	root    *node
	written *Study // that it was made from, if it has fitted values
}

// Group names the agents who pass a filter at the start.
type Group struct {
	Name  string `study:"name"`
	Where string `study:"required,shorthand"` // the filter that members pass
}

// A Treatment is one entry under treatments.
type Treatment struct {
	Name   string    `study:"name"`
	Levels []string  `study:"required"` // the first is the one that others are compared with
	Shares []float64 `min:"0" max:"1"`  // of each level; the default is equal ones
	Where  string    // a filter on the agents who take part; the default is all
}

// A Metric is one entry under metrics. It has a Formula or a Mean.
type Metric struct {
	Name    string `study:"name"`
	Formula string `study:"shorthand"` // a formula over other metrics' latest values
	Mean    string // a formula over one agent, to average
	Where   string // which agents to average over
	Label   string `rules:"nothing"` // names it in the report's sentences, as in "the share who agree"; the default is its name
	Unit    string `rules:"nothing"` // follows its values, as km does; share states them as percentages, and is the default for the mean of a condition
}

// Prompt replaces a kind's instructions with text, or with a file's.
type Prompt struct {
	Text string `study:"shorthand"` // the instructions
	File string // that holds them, in place of text
}

// World is a world's name and its keys.
type World struct {
	Name     string   `study:"name"`
	Settings Settings `study:"shorthand"`
}

func defaults(name string) *Study {
	return &Study{
		Name: name, Seed: 1, Replicates: 1, Steps: 1, StepLength: time.Hour, Record: "all", Memory: memory.Defaults(),
		Start: time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC), // a Monday
		Mind:  Mind{Config: llm.Config{Model: Rules}, MaxFailures: 0.2},
	}
}

func decodeStudy(root *node, name string) (*Study, error) {
	s := defaults(name)
	s.root = root
	if err := root.settings("")(s); err != nil {
		return nil, err
	}
	if p := &s.Population; p.File == "" && p.Builtin == "" && p.Margins == "" && len(p.Add) == 0 {
		if p.File = s.Network.File; p.File == "" && root.child("population") == nil {
			return nil, fault(root, "", "population is missing; add it")
		}
	}
	return s, s.Blame("", s.check())
}

// PeopleAreNodes reports whether the population's file is a network: the study's own for want of another, or one that lists its nodes.
func (s *Study) PeopleAreNodes() bool {
	return s.Population.File != "" && (!s.Has("population.file") || graphfile.ListsNodes(s.Population.File))
}

func (s *Study) check() error {
	switch {
	case strings.TrimSpace(s.Name) == "" || strings.ContainsAny(s.Name, `/\:`):
		return sim.BadSetting("name", `it names the results file, so give one without / \ or :`)
	case s.StepLength < time.Second:
		return sim.BadSetting("step_length", "a step lasts at least 1s")
	case float64(s.StepLength)*float64(s.Steps+1) >= math.MaxInt64:
		return sim.BadSetting("steps", "the run would span over 290 years; use fewer or shorter steps")
	case s.Population.Generate && s.Mind.MaxTokens > 0 && s.Mind.FixedCap() < s.Population.Words*4/3:
		return sim.BadSetting("mind.max_tokens", "stories of %d words would be cut off; remove this, or raise it to %d",
			s.Population.Words, people.TokensFor(s.Population.Words))
	}
	for _, c := range s.Codes {
		if err := c.check(s); err != nil {
			return sim.Blame(c.Key(), err)
		}
	}
	return cmp.Or(s.checkCulture(), s.Mind.check())
}

// Clock is the study's simulated time.
func (s *Study) Clock() sim.Clock {
	return sim.Clock{Start: s.Start, StepLength: s.StepLength, Steps: s.Steps}
}

// Level is the study's record level.
func (s *Study) Level() sim.Level {
	return map[string]sim.Level{"all": sim.RecordAll, "events": sim.RecordEvents, "metrics": sim.RecordMetrics}[s.Record]
}

// Has reports whether a dotted key was given, rather than left to its default.
// A * in it stands for any name.
func (s *Study) Has(path string) bool { return s.root.has(path) }

// Blame gives a sim.SettingError about a key under path its file and line.
// Other errors pass through.
func (s *Study) Blame(path string, err error) error { return s.root.blame(path, err) }

func (n *node) blame(path string, err error) error {
	setting, ok := errors.AsType[*sim.SettingError](err)
	if !ok {
		return err
	}
	path = join(path, setting.Key)
	if _, nested := errors.AsType[*sim.SettingError](setting.Err); nested {
		return n.blame(path, setting.Err)
	}
	if located, ok := errors.AsType[*Error](setting.Err); ok {
		return located
	}
	nearest, _ := n.find(path)
	return fault(nearest, path, "%v", setting.Err)
}

// NamesTopic reports whether a formula reads an attitude.
func (s *Study) NamesTopic(source string) bool {
	return slices.ContainsFunc(s.Topics, func(t attitude.Topic) bool { return formula.Names(source, t.Name) })
}
