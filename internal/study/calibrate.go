package study

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Calibrate names the keys that `throng calibrate` fits, and the observations that it fits them to.
type Calibrate struct {
	Parameters map[string][]string `study:"required"` // numeric keys, each with the least and the most that it could be, as in [1, 6] or [1d, 5d]
	Targets    []Target            `study:"required"` // what was observed
	File       string              // that holds the fit, beside the study; the default is NAME.fit
}

// A Target is one observed value, or a table of them.
type Target struct {
	Metric  string   // what was measured; a table can have a column metric instead
	Value   *float64 // that was observed
	Step    *int     `min:"0"` // at whose end it was observed; the default is the last
	File    string   // a table with the column value, and perhaps step, metric and sd
	SD      float64  `min:"0"` // the standard error of an observation
	Until   *int     `min:"0"` // the last step to fit; later rows are held out, to score the fit as a forecast
	HoldOut bool     // leaves the whole target out of the fit, to score the fit on it
}

// A Parameter is a key to fit. The ends of a length of time are in seconds.
type Parameter struct {
	Key       string
	Low, High float64
	Duration  bool
	Whole     bool // the key takes only whole numbers, which is known once a world has read it
}

// Text spells a value as a study does.
func (p Parameter) Text(value float64) string {
	if !p.Duration {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + "s"
}

// Value reads what [Parameter.Text] spells.
func (p Parameter) Value(text string) (float64, bool) {
	if p.Duration {
		text = strings.TrimSuffix(text, "s")
	}
	return parseNumber(text)
}

// ErrFraction is in the fault of a key that takes only whole numbers.
var ErrFraction = errors.New("is not a whole number")

// unfitted lists the keys that are the same in every trial and every replicate.
var unfitted = append([]string{"population", "mind", "steps", "step_length"}, wholeDesign...)

// FitFile is the name of the file that holds the study's fit.
func (s *Study) FitFile() string { return cmp.Or(s.Calibrate.File, s.Name+".fit") }

// readParameters checks the key calibrate. Those of varied would undo a fitted value in the baseline.
func (d *Design) readParameters(varied []override) error {
	if d.Base.Calibrate == nil {
		return nil
	}
	section := d.root.child("calibrate")
	given := section.child("parameters")
	if len(given.keys) == 0 || len(d.Base.Calibrate.Targets) == 0 {
		return fault(section, "calibrate", "give parameters, as in {worlds.WORLD.KEY: [1, 6]}, and targets, as in [{metric: METRIC, value: 0.6}]")
	}
	for i, key := range given.keys {
		p, ok := readParameter(key, d.Base.Calibrate.Parameters[key])
		at, path := given.items[i], "calibrate.parameters."+key
		clash := slices.IndexFunc(varied, func(o override) bool { return o.path == key })
		switch {
		case !ok:
			return fault(at, path, "expected the least and then the most that it could be, as in [1, 6] or [1d, 5d]")
		case slices.ContainsFunc(unfitted, func(fixed string) bool { return within(key, fixed) }):
			return fault(at, path, "this is the same in every run, so it cannot be fitted; try its values as a factor")
		case clash >= 0:
			return fault(varied[clash].value, key, "calibrate fits this key; take it out of calibrate.parameters to set it here")
		}
		d.Parameters = append(d.Parameters, p)
	}
	for i, t := range d.Base.Calibrate.Targets {
		if err := t.check(); err != nil {
			return fault(section.child("targets").items[i], "calibrate.targets."+strconv.Itoa(i), "%v", err)
		}
	}
	return nil
}

func readParameter(key string, ends []string) (p Parameter, ok bool) {
	if len(ends) != 2 {
		return p, false
	}
	low, isNumber := parseNumber(ends[0])
	if high, ok := parseNumber(ends[1]); ok && isNumber {
		return Parameter{Key: key, Low: low, High: high}, low < high
	}
	shortest, errLow := parseDuration(ends[0])
	longest, errHigh := parseDuration(ends[1])
	p = Parameter{Key: key, Low: shortest.Seconds(), High: longest.Seconds(), Duration: true}
	return p, errLow == nil && errHigh == nil && longest-shortest >= time.Second
}

func (t Target) check() error {
	switch {
	case (t.Value == nil) == (t.File == ""):
		return errors.New("give either value or file")
	case t.File == "" && t.Metric == "":
		return errors.New("metric is missing; add it")
	case t.File == "" && t.Until != nil:
		return errors.New("until goes with a file; for one value, give step")
	}
	return nil
}

// With returns a cell with a value for each of the design's parameters. An arm that sets one of those keys keeps its own value.
func (d *Design) With(c *Cell, values []string) (*Cell, error) {
	given, sets := d.root.child("calibrate").child("parameters"), make([]override, len(values))
	for i, value := range values {
		sets[i] = override{given.keys[i], &node{shape: scalar, at: given.items[i].at, text: value}}
	}
	root, err := apply(d.root, sets)
	if err != nil {
		return nil, err
	}
	drawn, err := newCell(root, d.Base.Name, c.arm, c.levels)
	if err != nil {
		return nil, err
	}
	for s, from := range map[*Study]*Study{drawn.Before: c.Before, drawn.Study: c.Study} {
		s.written, s.Mind, s.Population = from, from.Mind, from.Population // prices are assigned, and samples cut down, after a cell is read
	}
	return drawn, nil
}

// Written is the study without fitted values, which all its replicates share.
func (s *Study) Written() *Study { return cmp.Or(s.written, s) }

// Fitted spells out the baseline's settings that a fit rests on, by their top-level key. Each metric and probe has a key of its own.
func (d *Design) Fitted() map[string]string {
	root := d.Base.root.without(d.Base.operational()...).without("steps", "record", "mind.model")
	for _, p := range d.Parameters {
		root = root.without(p.Key)
	}
	settings := map[string]string{"mind": d.Base.Mind.Model}
	for i, key := range root.keys {
		switch item := root.items[i]; key {
		case "metrics", "probes", "mind":
			for j, name := range item.childKeys() {
				settings[key+"."+name] = item.items[j].String()
			}
		default:
			settings[key] = item.String()
		}
	}
	return settings
}
