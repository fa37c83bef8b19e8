package analysis

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
)

// Results is all that is reported of a study. `report --json` prints it.
type Results struct {
	// Unsupported is set if a learned surrogate had too little to go on. No effect then has a verdict.
	Unsupported *Shortfall `json:"unsupported,omitempty"`
	Name        string     `json:"name"`
	// Minds names what answered: rules, models, surrogates or the cache.
	Minds []string `json:"minds"`
	// Effects compares each arm with the baseline, and each level of a
	// treatment with its first.
	Effects []Effect `json:"effects"`
	// Levels gives each outcome in each cell and group.
	Levels []Level `json:"levels"`
	// Gaps compares the last group of a numeric or coded split with the first. They are
	// associations, since nobody was assigned to such a group.
	Gaps []Effect `json:"gaps"`
	// Interactions test whether an effect differs between groups. Each is the difference between the two that differ most clearly.
	Interactions []Effect `json:"interactions"`
	// Contrasts compares each level of a numeric factor with its first, and Slopes gives the change for each unit of the factor.
	Contrasts  []Effect     `json:"contrasts"`
	Slopes     []Effect     `json:"slopes"`
	Robustness []Robustness `json:"robustness"`
	Humans     []Comparison `json:"humans"`
	Fits       []Fit        `json:"fits"` // of agents' answers to those of Humans
	Codings    []Coding     `json:"codings"`
	// Conjoint has the marginal means and AMCEs of the probes that have attributes.
	Conjoint []Component `json:"conjoint"`
	// Variation and Divergences are of the outcomes' metrics that are measured at several steps.
	Variation   []Variation  `json:"variation"`
	Divergences []Divergence `json:"divergences"`
	Drift       []Drift      `json:"drift"`
	Learning    []Learning   `json:"learning"`
	Health      []Health     `json:"health"`
	Spending    []Spending   `json:"spending"`
	// ByRule lists what rules, and other minds, decided in conditions that have a model or a surrogate.
	ByRule []StandIn `json:"by_rule"`
	// Warnings are what a reader must know before trusting the rest.
	Warnings []string `json:"warnings"`
	// Notes say how the study was read.
	Notes []string `json:"notes"`

	Plan         Plan         `json:"-"`
	Runs         []Run        `json:"-"`
	Trajectories []Trajectory `json:"-"`
	Sweeps       []Sweep      `json:"-"`
	Marks        Marks        `json:"-"`
	// Suggestions counts the actions that agents chose, by the one that was suggested to them, over all runs.
	Suggestions map[string]Counts `json:"-"`
	// PostTrajectories follow the outcomes that are split by posts' treatments.
	PostTrajectories []PostTrajectories `json:"-"`
}

// A Slice is the part of a study that an estimate is about.
type Slice struct {
	// Outcome is Measure with its group, if it has one.
	Outcome string `json:"outcome"`
	Measure string `json:"measure"`
	Metric  string `json:"metric"`
	By      string `json:"by,omitempty"`
	Group   string `json:"group,omitempty"`
	// Factors holds each factor's level, as a JSON object.
	Factors json.RawMessage `json:"factors"`
	Mind    string          `json:"mind"`
	// Caution completes a sentence that starts with the outcome, if missing answers can have reached it, or it is unsupported.
	Caution string `json:"caution,omitempty"`

	Wording Wording `json:"-"`
	// Categories gives each variable that makes up Group, and its value.
	Categories [][2]string `json:"-"`
}

// A Level is an outcome's mean in one cell.
type Level struct {
	Slice
	Arm string `json:"arm"`
	Interval
	Replicates int              `json:"replicates"`
	Values     []float64        `json:"values"` // one for each replicate
	Reference  *study.Reference `json:"reference,omitempty"`
}

// An Effect is a difference from a baseline, paired by seed.
type Effect struct {
	Slice
	// Arm and Baseline are arms, or with Within, two groups inside that arm.
	Arm      string `json:"arm"`
	Baseline string `json:"baseline"`
	Within   string `json:"within,omitempty"`
	// Factor is that of a contrast, whose Arm and Baseline are then its levels, or that of a slope, which has neither.
	Factor string `json:"factor,omitempty"`
	// Between are the two groups of an interaction, the one with the higher effect first. They were picked from so many Groups.
	Between []string `json:"between,omitempty"`
	Groups  int      `json:"groups,omitempty"`
	// Association says that chance alone did not decide who is on each side.
	Association bool `json:"association,omitempty"`
	Interval
	Replicates int       `json:"replicates"`
	Values     []float64 `json:"values"` // one for each replicate
	// Placebo marks an arm that differs only by chance: the noise floor.
	Placebo bool `json:"placebo,omitempty"`

	P *float64 `json:"p"`
	// AdjustedP is P after Holm's adjustment over all effects but placebos.
	AdjustedP *float64 `json:"p_adjusted"`
	Verdict   string   `json:"verdict"`
	// Needed is how many units would have an 80% chance of detecting an effect
	// of the estimated size, if none was detected and the estimate is not 0.
	Needed int `json:"needed,omitempty"`
	// NeedsBudget says that no number of units would, because a learned surrogate's error alone would hide it.
	NeedsBudget bool `json:"needs_budget,omitempty"`
	// Ordered marks a gap between bands or plain numbers. The order of a coded
	// column's groups may mean nothing.
	Ordered bool `json:"ordered,omitempty"`

	runs string // the hashes of the runs that it rests on
}

// Uncompared returns the levels of the outcomes that have none of the effects.
func Uncompared(levels []Level, effects []Effect) []Level {
	compared := map[[2]string]bool{}
	for _, e := range effects {
		compared[[2]string{e.Measure, e.By}] = true
	}
	return slices.DeleteFunc(slices.Clone(levels), func(l Level) bool { return compared[[2]string{l.Measure, l.By}] })
}

// The verdicts on an effect.
const (
	Higher       = "higher"
	Lower        = "lower"
	Suggestive   = "not significant after adjustment" // though its own p-value is
	TooFew       = "too few to tell"                  // every unit gave one difference, as so few can by chance
	Undetectable = "no detectable difference"
	NoInterval   = "no interval"
	Chance       = "chance"      // a placebo, whatever its size
	Unsupported  = "unsupported" // the study has a [Shortfall]
)

// Analyse computes a file's results from its finished runs.
func Analyse(file *store.File) (*Results, error) {
	r, err := NewReader(file)
	if err != nil {
		return nil, err
	}
	res := &Results{
		Name: r.Plan.Name, Minds: r.Plan.Minds(), Plan: r.Plan, Runs: r.Runs, Notes: append([]string{}, r.Plan.Notes...), Warnings: []string{},
		Effects: []Effect{}, Levels: []Level{}, Gaps: []Effect{}, Interactions: []Effect{}, Contrasts: []Effect{}, Slopes: []Effect{},
		Robustness: []Robustness{}, Humans: []Comparison{}, Codings: []Coding{},
		Variation: []Variation{}, Divergences: []Divergence{}, Drift: []Drift{}, ByRule: []StandIn{}, Suggestions: map[string]Counts{},
	}
	for _, caution := range r.Plan.Cautions {
		res.warn("Under rules, %s.", caution)
	}
	for _, add := range []func(*Reader) error{
		res.countDecisions, res.addLearning, res.addOutcomes, res.judgeSupport, res.addDrift, res.addHealth, res.addSpending, res.addHumans,
		res.addCodings, res.warnOfUnrecorded, res.addConjoint, res.addFits,
	} {
		if err := add(r); err != nil {
			return nil, err
		}
	}
	res.addStandIns()
	res.addCaveats(r)
	res.Marks, err = r.Marks()
	return res, err
}

// families lists the sets of effects within which p-values are adjusted.
func (res *Results) families() [][]Effect {
	return [][]Effect{res.Effects, res.Gaps, res.Interactions, res.Contrasts, res.Slopes}
}

// Alerts are the warnings, after the shortfall if there is one.
func (res *Results) Alerts() []string {
	if res.Unsupported == nil {
		return res.Warnings
	}
	return append([]string{res.Unsupported.String()}, res.Warnings...)
}

func (res *Results) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(res.Warnings, warning) {
		res.Warnings = append(res.Warnings, warning)
	}
}

// warnOfScales reports the probes whose answers mean different things in different cells.
func (res *Results) warnOfScales() {
	first, warned := map[string]Cell{}, map[string]bool{}
	for _, c := range res.Plan.Cells {
		for _, p := range c.Probes {
			if earlier, seen := first[p.Name].Probe(p.Name); !seen {
				first[p.Name] = c
			} else if !p.sameScale(earlier) && !warned[p.Name] {
				warned[p.Name] = true
				res.warn("Probe %s takes another range or type of answer in %s than in %s, "+
					"so a difference between them may come from the scale alone.", p.Name, c.Label(), first[p.Name].Label())
			}
		}
	}
}

func (res *Results) addCaveats(r *Reader) {
	res.warnOfScales()
	if left := len(r.Runs) - len(r.Finished()); left > 0 {
		res.warn("Results rest on finished runs alone, and %d of the %d are unfinished. `throng resume` goes on with them.", left, len(r.Runs))
	}
	if res.Learned() && len(r.Plan.Seeds) == 1 && slices.ContainsFunc(res.Levels, func(l Level) bool { return l.Unit == UnitRun }) {
		res.warn("One replicate gives no interval, so the surrogate's error is unknown, and a difference may be that error or chance. " +
			"Raise replicates to measure both.")
	}
	placebos, striking := 0, 0
	for _, e := range res.Effects {
		if e.Low == nil && e.Unit == UnitRun && len(r.Plan.Seeds) == 1 && !res.Learned() {
			res.warn("One replicate gives no interval, because the run is the unit of analysis. " +
				"Raise replicates before reading anything into a difference.")
		}
		if e.Placebo {
			placebos++
		}
		if e.Placebo && e.P != nil && *e.P < alpha {
			striking++
		}
	}
	if striking > 0 {
		res.warn("By chance alone, %d of the %d placebo intervals leave out zero; about one in twenty is expected to.", striking, placebos)
	}
	if slices.ContainsFunc(res.Levels, func(l Level) bool { return l.Unit == UnitRespondent }) {
		res.warn("Intervals take the respondent as the unit. They leave out the model's own error, or the rules', " +
			"so more simulated respondents make them narrower, not more accurate.")
	}
}
