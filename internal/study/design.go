package study

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/throng/throng/sim"
)

// maxCells bounds arms times factor levels.
const maxCells = 10000

// maxDecoded bounds those cells times the values that each is read from.
const maxDecoded = 20_000_000

// Source is a study as the user gave it. It is stored with the results.
type Source struct {
	Name       string // of the file or example
	Text       []byte
	Sets       []string // KEY=VALUE overrides, in order
	Amendments []Amendment
	// Dropped names cells to leave out. If there are any, each of the rest becomes an arm with no factors, so that any two can be compared.
	Dropped []string
}

// Design is a study's arms crossed with its factors.
type Design struct {
	Source Source
	// Base is the first cell's study. Keys that hold for the whole design, such
	// as outcomes and the budget, are read from it.
	Base *Study
	// Cells lists the arms within each combination of levels, baseline first.
	Cells []*Cell
	// Typed holds the values given as flags: paths among them are relative to
	// the working folder, not to the study.
	Typed []string
	// Parameters are the keys that calibrate fits, in the order written.
	Parameters []Parameter

	root *node // before any arm or factor
}

// A Cell is one arm at one level of each factor. It runs once for each seed.
type Cell struct {
	Arm     string
	Factors string // the levels, as a JSON object
	Study   *Study
	// Before holds until FromStep. It is Study itself if the arm starts at 0.
	Before   *Study
	FromStep int

	arm          arm
	levels       combination
	armOverrides []override
	shared       *node // the timeline before the arm changed it, or nil
}

// wholeDesign lists the keys that no arm or factor can vary.
var wholeDesign = []string{
	"name", "about", "preset", "seed", "replicates", "outcomes", "humans", "codes", "calibrate", "graph", "arms", "factors", "mind.budget",
}

// Load parses, checks and expands a study.
func Load(source Source) (*Design, error) {
	d, err := expand(source)
	if err != nil {
		return nil, err
	}
	for _, c := range d.Cells {
		if s := c.Study; len(s.Worlds) == 0 && len(s.Probes) == 0 {
			return nil, s.Blame("", sim.BadSetting("worlds", "nothing would happen; add a world, as in `worlds: {NAME: {}}`, or a probe"))
		}
	}
	return d, nil
}

// LoadFlags is for a job that has no study file. It gives the defaults, with the built-in
// population and no world, and keys overridden in them, each as KEY=VALUE.
func LoadFlags(sets []string) (*Study, error) {
	d, err := expand(Source{Name: "flags", Text: []byte("population: {builtin: us-adults}"), Sets: sets})
	if err != nil {
		return nil, err
	}
	return d.Base, nil
}

func expand(source Source) (*Design, error) {
	root, err := parse(source.Text, func(line int) string { return fmt.Sprintf("%s:%d", source.Name, line) })
	if err != nil {
		return nil, err
	}
	if root.shape != mapping {
		return nil, fault(root, "", "expected a study, with keys such as population and worlds; `throng init` writes one to start from")
	}
	d := &Design{Source: source}
	var sets []override
	for _, set := range source.Sets {
		o, err := parseSet(set)
		if err != nil {
			return nil, err
		}
		sets, d.Typed = append(sets, o), append(d.Typed, o.value.scalars()...)
	}
	if root, err = withPreset(root, sets); err != nil {
		return nil, err
	}
	written := root
	if root, err = apply(root, sets); err != nil {
		return nil, err
	}
	d.root = root
	arms, err := readArms(root.child("arms"))
	if err != nil {
		return nil, err
	}
	arms, combinations, err := cross(arms, root.child("factors"), source)
	if err != nil {
		return nil, err
	}
	if shared, err := root.without("arms", "factors").measure(); err != nil {
		return nil, err
	} else if cells := len(arms) * len(combinations); cells*shared.nodes > maxDecoded {
		return nil, fault(root, "", "%d arms and levels times %d values come to over %d; use fewer, or keep tables in files of their own",
			cells, shared.nodes, maxDecoded)
	}
	if err := checkClashes(leaves(sets), arms, combinations[0]); err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(source.Name), filepath.Ext(source.Name))
	for _, levels := range combinations {
		for _, arm := range arms {
			cell, err := newCell(root, name, arm, levels)
			if err != nil {
				return nil, err
			}
			d.Cells = append(d.Cells, cell)
		}
	}
	d.assignPrices(written, root)
	d.Base = d.Cells[0].Study
	return d, d.readParameters(slices.Concat(leaves(sets), arms[0].overrides, leaves(combinations[0].overrides)))
}

// cross gives the arms and the combinations of levels that are left once a source's cells are dropped and its amendments made.
func cross(arms []arm, factors *node, source Source) ([]arm, []combination, error) {
	if source.Dropped == nil {
		arms, err := amend(arms, source.Amendments)
		if err != nil {
			return nil, nil, err
		}
		combinations, err := crossFactors(factors, len(arms))
		return arms, combinations, err
	}
	combinations, err := crossFactors(factors, len(arms))
	if err != nil {
		return nil, nil, err
	}
	if arms, combinations = dropCells(arms, combinations, source.Dropped); arms == nil {
		return nil, nil, errors.New("every arm that is left was dropped by the search; run the study afresh")
	}
	arms, err = amend(arms, source.Amendments)
	return arms, combinations, err
}

func (n *node) scalars() []string {
	if n.shape == scalar {
		return []string{n.text}
	}
	var all []string
	for _, item := range n.items {
		all = append(all, item.scalars()...)
	}
	return all
}

type arm struct {
	name      string
	fromStep  *node
	levels    []override // of the factors that it has taken over, which hold from step 0
	overrides []override
	added     []override // entries of the timeline, which hold whatever fromStep is
	common    []override // those of them that every arm was given
}

func readArms(n *node) ([]arm, error) {
	if n == nil || n.shape == null || n.shape == mapping && len(n.keys) == 0 {
		return []arm{{name: OnlyArm}}, nil
	}
	if n.shape != mapping {
		return nil, fault(n, "arms", "expected named arms, as in `control: {}`")
	}
	arms := make([]arm, len(n.keys))
	for i, name := range n.keys {
		body := n.items[i]
		if body.shape != mapping && body.shape != null {
			return nil, fault(body, "arms."+name, "expected the keys that this arm changes, as in {population.size: 500}")
		}
		arms[i] = arm{name: name, fromStep: body.child("from_step"), overrides: leaves([]override{{"", body.without("from_step")}})}
		arms[i].overrides = slices.DeleteFunc(arms[i].overrides, func(o override) bool { return o.path == "" })
	}
	return arms, nil
}

// A combination is one level of each factor.
type combination struct {
	labels    *node
	overrides []override
}

// crossFactors takes each factor's levels as a list, or as a mapping that names
// them, which suits long ones such as prompts.
func crossFactors(n *node, arms int) ([]combination, error) {
	all := []combination{{labels: &node{shape: mapping}}}
	if n == nil {
		return all, nil
	}
	if n.shape != mapping && n.shape != null {
		return nil, fault(n, "factors", "expected keys with their levels, as in `mind.temperature: [0.3, 1.0]`")
	}
	for f, path := range n.keys {
		levels := n.items[f]
		if len(levels.items) == 0 {
			return nil, fault(levels, "factors."+path, "expected a list of levels, as in [0.3, 1.0]")
		}
		if len(all)*len(levels.items)*arms > maxCells {
			return nil, fault(levels, "factors."+path, "arms times levels come to over %d; use fewer", maxCells)
		}
		listed := map[string]bool{}
		for _, level := range levels.items {
			if levels.shape == list && listed[level.under(path)] {
				return nil, fault(level, "factors."+path, "the level %s is listed twice; remove one", level)
			}
			listed[level.under(path)] = true
		}
		var crossed []combination
		for _, c := range all {
			for i, level := range levels.items {
				label := level
				if levels.shape == mapping {
					label = &node{shape: scalar, text: levels.keys[i], quoted: true}
				}
				crossed = append(crossed, combination{c.labels.with(path, label), append(slices.Clip(c.overrides), override{path, level})})
			}
		}
		all = crossed
	}
	return all, nil
}

// checkClashes refuses overrides that would be overridden in turn, and so have
// no effect, or that vary what must hold for the whole design.
func checkClashes(sets []override, arms []arm, levels combination) error {
	factors := leaves(levels.overrides)
	replaces := func(overrides []override, path string) bool {
		return slices.ContainsFunc(overrides, func(o override) bool { return !strings.HasSuffix(o.path, "+") && within(path, o.path) })
	}
	varied := slices.Clone(factors)
	for _, a := range arms {
		varied = append(varied, a.overrides...)
		for _, o := range factors {
			if replaces(a.overrides, o.path) {
				return fault(o.value, "factors."+o.path, "arm %s sets this too; vary it in one place", a.name)
			}
		}
	}
	for _, o := range varied {
		if slices.ContainsFunc(wholeDesign, func(key string) bool { return within(o.path, key) }) {
			return fault(o.value, o.path, "this holds for the whole study, so no arm or factor can change it; set it at the top level")
		}
	}
	for _, o := range sets {
		if replaces(factors, o.path) || !slices.ContainsFunc(arms, func(a arm) bool { return !replaces(a.overrides, o.path) }) {
			return fault(o.value, "", "the study's arms or factors override this in every run; change it there")
		}
	}
	return nil
}

func newCell(root *node, name string, a arm, levels combination) (*Cell, error) {
	before, err := apply(root.without("arms", "factors"), slices.Concat(levels.overrides, a.levels))
	if err != nil {
		return nil, err
	}
	common, err := apply(before, a.common)
	if err != nil {
		return nil, err
	}
	after, err := apply(before, slices.Concat(a.overrides, a.added))
	if err == nil {
		before, err = apply(before, a.added)
	}
	if err != nil {
		return nil, err
	}
	cell := &Cell{
		Arm: a.name, Factors: levels.labels.String(), arm: a, levels: levels,
		armOverrides: slices.Concat(a.overrides, a.added), shared: common.child("timeline"),
	}
	if cell.Study, err = decodeStudy(after, name); err != nil {
		return nil, err
	}
	if cell.Before = cell.Study; a.fromStep == nil {
		return cell, nil
	}
	path := "arms." + a.name + ".from_step"
	if err := a.fromStep.settings(path)(&cell.FromStep); err != nil {
		return nil, err
	}
	if cell.FromStep < 0 || cell.FromStep >= cell.Study.Steps {
		return nil, fault(a.fromStep, path, "the steps are 0 to %d; choose one of them, or raise steps", cell.Study.Steps-1)
	}
	if cell.FromStep == 0 {
		return cell, nil
	}
	if cell.Before, err = decodeStudy(before, name); err != nil {
		return nil, err
	}
	return cell, cell.checkLateStart()
}

// Label names the cell for a person: its arm, and its levels if it has any.
func (c *Cell) Label() string { return Label(c.Arm, c.Factors) }
