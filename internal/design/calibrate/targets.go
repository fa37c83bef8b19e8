package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// An observation is one metric's value at the end of a step.
type observation struct {
	target    int
	metric    string
	step      int
	value, sd float64
	heldOut   bool
}

const (
	// A series that is this long, and says nothing of what to hold out, holds out every fourth step.
	longSeries, heldOutEvery = 8, 4
	// mostObservations bounds what each trial keeps.
	mostObservations = 10_000
)

func (c *Calibration) readTargets(metrics []sim.Metric) error {
	base := c.Plan.Design.Base
	for i, t := range base.Calibrate.Targets {
		found, err := c.readTarget(t, metrics)
		if err == nil && len(c.observations)+len(found) > mostObservations {
			err = fmt.Errorf("the targets have over %d observations; keep fewer steps", mostObservations)
		}
		if err != nil {
			return base.Blame("calibrate.targets", sim.BadSetting(strconv.Itoa(i), "%w", err))
		}
		holdOut(t, found)
		for _, o := range found {
			o.target = i
			c.observations = append(c.observations, o)
		}
		c.targets = append(c.targets, cmp.Or(t.Metric, t.File))
	}
	slices.SortStableFunc(c.observations, func(a, b observation) int { return a.step - b.step })
	if !slices.ContainsFunc(c.observations, func(o observation) bool { return !o.heldOut }) {
		return base.Blame("calibrate", sim.BadSetting("targets", "every observation is held out; leave some to fit"))
	}
	return nil
}

func (c *Calibration) readTarget(t study.Target, metrics []sim.Metric) ([]observation, error) {
	usual := observation{metric: t.Metric, step: *cmp.Or(t.Step, new(c.Plan.Design.Base.Steps-1)), sd: t.SD}
	if t.Value != nil {
		usual.value = *t.Value
		return []observation{usual}, c.check(usual, metrics)
	}
	content, err := c.Plan.Read(t.File)
	if err != nil {
		return nil, err
	}
	rows, err := table.Read(t.File, content)
	if err != nil {
		return nil, err
	}
	return readRows(rows, usual, func(o observation) error { return c.check(o, metrics) })
}

// readRows takes from usual what the table has no column for. A row with no value was not observed.
func readRows(t *table.Table, usual observation, check func(observation) error) (all []observation, _ error) {
	value, err := t.Require("value")
	if err != nil {
		return nil, err
	}
	metric, step, sd := t.Column("metric"), t.Column("step"), t.Column("sd")
	if metric < 0 && usual.metric == "" {
		return nil, t.Errorf(-1, "nothing says what was measured; give the target a metric, or the table a column metric")
	}
	// A column of days or of errors under another name would be passed over, and change the fit.
	for i, name := range t.Header {
		if !slices.Contains([]int{value, metric, step, sd}, i) && !strings.EqualFold(name, "note") {
			return nil, t.Errorf(-1, "the column %q is not read; name it step, metric or sd, or note if it is only a remark", name)
		}
	}
	type moment struct {
		metric string
		step   int
	}
	seen := map[moment]bool{}
	for row, cells := range t.Rows {
		if table.Blank(cells[value]) {
			continue
		}
		o, at := usual, float64(usual.step)
		for _, field := range []struct {
			column int
			into   *float64
		}{{value, &o.value}, {step, &at}, {sd, &o.sd}} {
			if field.column >= 0 && (field.column != sd || !table.Blank(cells[sd])) {
				if *field.into, err = t.Number(row, field.column); err != nil {
					return nil, err
				}
			}
		}
		if o.step = int(at); metric >= 0 {
			o.metric = cmp.Or(cells[metric], usual.metric)
		}
		switch err := check(o); {
		case at != math.Trunc(at):
			return nil, t.Errorf(row, "a step is a whole number, counted from 0")
		case err != nil:
			return nil, t.Errorf(row, "%v", err)
		case seen[moment{o.metric, o.step}]:
			return nil, t.Errorf(row, "%s is given twice for step %d; give each row its own step or metric", o.metric, o.step)
		}
		seen[moment{o.metric, o.step}], all = true, append(all, o)
	}
	if len(all) == 0 {
		return nil, t.Errorf(-1, "no row has a value")
	}
	return all, nil
}

func (c *Calibration) check(o observation, metrics []sim.Metric) error {
	steps := c.Plan.Design.Base.Steps
	names := make([]string, len(metrics))
	for i, m := range metrics {
		names[i] = m.Name
	}
	i, err := suggest.Index("metric", o.metric, names)
	switch {
	case err != nil:
		return err
	case metrics[i].World == study.CodesKey && !slices.ContainsFunc(c.Plan.Conditions[0].LiveCodes(), func(k study.Code) bool { return k.Name == metrics[i].Of }):
		return fmt.Errorf("%s comes from a code, which labels texts after a run, so trials have no value for it; fit a metric of a world or a probe", o.metric)
	case o.step < 0 || o.step >= steps:
		return fmt.Errorf("there is no step %d; the steps are 0 to %d", o.step, steps-1)
	case o.sd < 0:
		return errors.New("sd is negative")
	case metrics[i].Unit == sim.Share && math.Abs(o.value-0.5) > 0.5+3*o.sd:
		return fmt.Errorf("%s is a share, so it cannot be %v; give a number from 0 to 1, or fit a metric of the study's own that multiplies it", o.metric, o.value)
	}
	return nil
}

// holdOut marks the observations that only score the fit.
func holdOut(t study.Target, all []observation) {
	var steps []int
	for _, o := range all {
		steps = append(steps, o.step)
	}
	steps = slices.Compact(slices.Sorted(slices.Values(steps)))
	for i, o := range all {
		if t.Until != nil {
			all[i].heldOut = o.step > *t.Until
		} else if place, _ := slices.BinarySearch(steps, o.step); len(steps) >= longSeries {
			all[i].heldOut = place%heldOutEvery == heldOutEvery-1
		}
		all[i].heldOut = all[i].heldOut || t.HoldOut
	}
}
