// Package power works out from a pilot how large a study must be to detect an effect, and what that would cost.
package power

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/design"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/results/analysis"
	"github.com/throng/throng/sim"
)

// A Goal is what a study is to detect.
type Goal struct {
	// Effects gives the smallest difference that matters, by outcome, in the outcome's own unit. The key "" is for all others.
	// Outcomes that it does not cover are left out. If it is empty, each effect is taken to be as the pilot estimates it.
	Effects map[string]float64
	Power   float64 // the chance of detecting each
}

// A Size is a number of seeds and of agents, and what running every arm with them takes.
type Size struct {
	Seeds   int      `json:"seeds"`
	Agents  int      `json:"agents"`
	Calls   int      `json:"calls"`
	CostUSD *float64 `json:"cost_usd"` // nil if a price is unknown
	// Sets are the overrides that give the study this size.
	Sets []string `json:"sets,omitempty"`
}

// Advice is what `power --json` prints.
type Advice struct {
	File    string  `json:"file"` // that holds the pilot
	Power   float64 `json:"power"`
	Pilot   Size    `json:"pilot"`
	Written Size    `json:"written"` // the study as it stands
	// Needed is the largest that any effect needs, or nil if no size would do for any.
	Needed   *Size    `json:"needed"`
	Effects  []Need   `json:"effects"`
	Other    *Other   `json:"other_size,omitempty"`
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"` // about the pilot's answers
}

// A Need is what it takes to detect one effect.
type Need struct {
	Outcome  string            `json:"outcome"`
	Arm      string            `json:"arm"`
	Baseline string            `json:"baseline"`
	Within   string            `json:"within,omitempty"`
	Factors  json.RawMessage   `json:"factors"`
	Pilot    analysis.Interval `json:"pilot"`
	Effect   float64           `json:"effect"` // that is planned for
	// Alpha is the level that its p-value must reach if no other effect in its family is real, which is when Holm's adjustment is strictest.
	Alpha float64 `json:"alpha"`
	// Power is that of the study as written, and Detectable the smallest effect that it would detect with the power asked for.
	Power      *float64 `json:"power"`
	Detectable *float64 `json:"detectable"`
	// Needed is nil if no size would do, and Obstacle then says why.
	Needed   *Size  `json:"needed"`
	Obstacle string `json:"obstacle,omitempty"`
}

const nothingCompared = "the study compares nothing, so there is no effect to plan for; " +
	"give it arms, a treatment with an outcome split by it, or a numeric factor"

// The largest studies that are proposed.
const (
	mostSeeds  = 100_000
	mostAgents = 10_000_000
)

// Check finds what is wrong with a goal, given the names of the outcomes.
func (g Goal) Check(outcomes []string) error {
	if !(g.Power >= 0.5 && g.Power <= 0.99) {
		return refuse("--power is a chance from 0.5 to 0.99, as in 0.8")
	}
	for _, name := range slices.Sorted(maps.Keys(g.Effects)) {
		if size := math.Abs(g.Effects[name]); !(size > 0) || math.IsInf(size, 0) {
			return refuse("--effect: give the smallest difference that matters, other than 0, as in 0.05 for 5 points of a share")
		}
		if _, err := suggest.Index("outcome", name, outcomes); name != "" && err != nil {
			return refuse("--effect: %w", err)
		}
	}
	return nil
}

// Outcomes lists the names that a goal can give a study's outcomes.
func Outcomes(plan analysis.Plan) (names []string) {
	for _, o := range plan.Outcomes {
		names = append(names, o.Label(), o.Metric)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// sizeOf is the effect to plan for, and false if the goal leaves it out.
func (g Goal) sizeOf(e analysis.Effect) (float64, bool) {
	for _, name := range []string{e.Measure, e.Metric, ""} {
		if size, given := g.Effects[name]; given {
			return math.Abs(size), true
		}
	}
	return math.Abs(e.Estimate), len(g.Effects) == 0
}

// Advise plans for each effect of an arm, a treatment or a level of a numeric factor.
func (p *Pilot) Advise(goal Goal) (Advice, error) {
	if err := goal.Check(Outcomes(p.results.Plan)); err != nil {
		return Advice{}, err
	}
	a := Advice{File: p.file, Power: goal.Power, Pilot: p.ran, Written: p.priced(p.written), Warnings: p.results.Alerts()}
	for _, family := range [][]analysis.Effect{p.results.Effects, p.results.Contrasts} {
		family = slices.DeleteFunc(slices.Clone(family), func(e analysis.Effect) bool { return e.Placebo })
		for _, e := range family {
			effect, wanted := goal.sizeOf(e)
			if !wanted {
				continue
			}
			if m := p.results.Plan.Metric(e.Metric); m.Unit == sim.Share && effect > 1 && len(goal.Effects) > 0 {
				return a, refuse("%s is a share, so it cannot move by %g; for %[2]g points, give %g", e.Outcome, effect, effect/100)
			}
			need := p.plan(e, effect, analysis.Alpha/float64(len(family)), goal.Power)
			if a.Effects = append(a.Effects, need); need.Needed != nil && (a.Needed == nil || p.times(*need.Needed) > p.times(*a.Needed)) {
				a.Needed = need.Needed
			}
		}
	}
	if a.Effects == nil {
		return a, refuse(nothingCompared)
	}
	if p.other != nil {
		other, err := p.other.Advise(goal)
		if err != nil {
			return a, err
		}
		a.Other = &Other{other.File, other.Pilot, other.Effects, other.Needed}
	}
	a.Notes = p.notes(a, goal)
	return a, nil
}

// times is a size as a multiple of the pilot's.
func (p *Pilot) times(s Size) float64 {
	return float64(s.Seeds) * float64(s.Agents) / (float64(p.ran.Seeds) * float64(p.ran.Agents))
}

// priced gives a size the pilot's cost for each agent under each seed.
func (p *Pilot) priced(s Size) Size {
	if s.Calls = int(math.Round(float64(p.ran.Calls) * p.times(s))); p.ran.CostUSD != nil {
		s.CostUSD = new(*p.ran.CostUSD * p.times(s))
	}
	return s
}

func (p *Pilot) plan(e analysis.Effect, effect, alpha, target float64) Need {
	need := Need{Outcome: e.Outcome, Arm: e.Arm, Baseline: e.Baseline, Within: e.Within, Factors: e.Factors, Pilot: e.Interval, Effect: effect, Alpha: alpha}
	switch shrinking, lasting := e.Variance(); {
	case e.Low == nil:
		need.Obstacle = fmt.Sprintf("The pilot has only one %s for it, which shows no spread. Run a larger pilot.", e.Unit)
		return need
	case shrinking+lasting == 0:
		need.Obstacle = "The difference never varied in the pilot, so there is no spread to plan from. Check that the arms reach this outcome, or run a larger pilot."
		return need
	}
	n, limit := p.noiseOf(e, alpha)
	written := p.times(p.written)
	if p.everyone != nil && p.study.Population.Size == nil && p.results.Plan.Cells[0].Resampled { // the study asks everyone, and its pilot only some
		written = math.Inf(1)
	}
	need.Power, need.Detectable = new(n.power(effect, written)), n.detectable(target, written)
	switch size, ok := p.smallest(n, effect, target); {
	case ok:
		need.Needed = new(p.priced(size))
	case limit != "" && n.power(effect, math.Inf(1)) < target:
		need.Obstacle = "More agents will not help: " + limit
	default:
		need.Obstacle = "An effect this small is beyond any study of a sensible size."
	}
	return need
}

// fewestToSplit is how many seeds it takes to tell the luck of replies from the differences between people.
const fewestToSplit = 5

// noiseOf reads an effect's noise from the pilot. If some of it would outlast any number of agents, limit says why.
func (p *Pilot) noiseOf(e analysis.Effect, alpha float64) (n noise, limit string) {
	n = noise{units: float64(e.N), mostUnits: math.Inf(1), alpha: alpha, doubts: doubts(e.N)}
	if n.shrinking, n.lasting = e.Variance(); n.lasting > 0 && p.results.Plan.Drawn != nil {
		limit = "doubt about the fitted values would hide it. Calibrate to more or better observations, or run a larger pilot, which tells that doubt from chance."
	} else if n.lasting > 0 {
		limit = "the error of a surrogate or a coder would hide it. Raise the budget, or label more texts."
	}
	cell, ofPeople := p.results.Plan.Cells[0], 0.0
	switch {
	case e.Unit == analysis.UnitRun:
		return n, limit
	case cell.SamePeople || cell.Added == cell.Agents:
		if n.mostUnits, ofPeople = n.units, n.shrinking; e.Replicates >= fewestToSplit {
			ofPeople = max(n.shrinking-stat.Variance(e.Values, nil)/float64(e.Replicates), 0)
		}
	case cell.Resampled:
		// The variance of d draws from P people, each of whom counts once, goes as 1/d + 1/P.
		share := float64(p.ran.Seeds*p.ran.Agents) / p.worth
		n.mostUnits, ofPeople = n.units/-math.Expm1(-share), n.shrinking*share/(1+share)
		if p.everyone != nil { // one who is drawn twice may answer afresh, and the pilot's variance then goes as 1/d alone
			n.shrinking, ofPeople = n.shrinking*(1+share), n.shrinking*share
		}
	}
	if ofPeople > n.lasting {
		limit = "the population has too few different people, so use a larger one. Asking them again can only average out the luck of their replies."
	}
	n.shrinking, n.lasting = n.shrinking-ofPeople, n.lasting+ofPeople
	return n, limit
}

// smallest finds the least size that reaches a power.
func (p *Pilot) smallest(n noise, effect, target float64) (_ Size, ok bool) {
	if !p.resize || p.results.Plan.Cells[0].SamePeople {
		seeds := n.fewest(effect, target, 1/float64(p.ran.Seeds), mostSeeds)
		if n.shrinking == 0 { // what fewer seeds would do is not known
			seeds = max(seeds, p.ran.Seeds)
		}
		return Size{Seeds: seeds, Agents: p.ran.Agents, Sets: append([]string{fmt.Sprint("replicates=", seeds)}, p.sets...)}, seeds <= mostSeeds
	}
	agents := n.fewest(effect, target, p.times(Size{Seeds: 1, Agents: 1}), mostAgents)
	if p.everyone != nil && agents >= p.people { // asking each once is cheaper than so many draws, and better
		return Size{Seeds: 1, Agents: p.people, Sets: p.everyone}, n.power(effect, math.Inf(1)) >= target
	}
	return Size{Seeds: 1, Agents: agents, Sets: []string{"replicates=1", design.SetSize(agents)}}, agents <= mostAgents
}
