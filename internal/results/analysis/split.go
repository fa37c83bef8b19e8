package analysis

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/engine/coding"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// Splittable reports whether a metric can be computed again for some agents alone.
func Splittable(m sim.Metric) bool { return fromRows(m) || m.PerAgent }

// AddSplit checks that an outcome's filter and groups can be computed for the cell, and adds what its runs must record for that.
// live is what a formula can read in those runs.
func (c *Cell) AddSplit(o study.Outcome, m sim.Metric, columns []people.Column, codes []study.Code, live formula.Scope) error {
	if err := c.checkSplit(o, m); err != nil || !o.Split() {
		return err
	}
	if c.addSplit(o, m, columns, c.splitScope(o, columns, codes, live, mentionedBy(o))) == nil {
		return nil
	}
	// An error suggests names, so it needs them all.
	return c.addSplit(o, m, columns, c.splitScope(o, columns, codes, live, func(string) bool { return true }))
}

func (c *Cell) addSplit(o study.Outcome, m sim.Metric, columns []people.Column, scope formula.Scope) error {
	names := slices.Clone(m.By)
	if ofPosts, _ := c.Treatment(ByPostTreatment); ofPosts.Name == "" {
		names = slices.DeleteFunc(names, func(name string) bool { return name == ByPostTreatment })
	}
	if _, err := scope.Compile(cmp.Or(o.Where, "true"), nil); err != nil {
		return &sim.SettingError{Key: "where", Err: err}
	}
	for _, v := range scope {
		if v.Type != formula.List {
			names = append(names, v.Name)
		}
	}
	numbers := 0
	for _, by := range o.By {
		if v, _ := variable(scope, by); v.Type == formula.List {
			return sim.BadSetting("by", `an agent can have several values of %s; pick those who have one, as in where: '"%s" in %[1]s'`,
				by, cmp.Or(append(v.Labels, formula.Label{})[0].Text, "VALUE"))
		} else if _, err := suggest.Index("column, group, treatment, answer or measure", by, names); err != nil {
			return &sim.SettingError{Key: "by", Err: err}
		}
		v, ofAgents := variable(scope, by)
		if ofAgents && v.Use != nil && !slices.Contains(m.By, by) {
			_ = v.Use() // which only notes that it is wanted
		}
		if by != ByPostTreatment && (!ofAgents || v.Type == formula.Number) {
			numbers++
		}
	}
	if o.Bands != nil && numbers == 0 {
		return sim.BadSetting("bands", "%s is not a number, so it cannot be cut; remove bands", o.By)
	}
	if m.Profiled {
		return checkProfiled(o, m, columns)
	}
	if !fromRows(m) && m.PerAgent {
		c.record(c.over(o, m.Name))
	}
	return nil
}

func (c *Cell) record(r measure.Recording) {
	if !slices.Contains(c.Recordings, r) {
		c.Recordings = append(c.Recordings, r)
	}
}

func (c *Cell) checkSplit(o study.Outcome, m sim.Metric) error {
	key := "where"
	if o.By != nil {
		key = "by"
	}
	ofPosts, _ := c.Treatment(ByPostTreatment)
	ofEvents := slices.DeleteFunc(slices.Clone(o.By), func(by string) bool { return !slices.Contains(m.By, by) })
	switch byPosts := o.By.Is(ByPostTreatment); {
	case o.Reference != nil && o.Reference.RatioOf != "" && (!byPosts || slices.Index(ofPosts.Levels, o.Reference.RatioOf) < 1):
		return sim.BadSetting("reference", "ratio_of needs by: %s, and the name of a treatment of posts other than the control", ByPostTreatment)
	case o.Bands != nil && (o.By == nil || !slices.IsSorted(o.Bands) || len(slices.Compact(slices.Clone(o.Bands))) < len(o.Bands)):
		return sim.BadSetting("bands", "give by, and the rising values at which to cut it, as in [35, 55]")
	case len(o.By) > len(group{}) || len(slices.Compact(slices.Sorted(slices.Values(o.By)))) < len(o.By):
		return sim.BadSetting("by", "name up to %d different variables", len(group{}))
	case !byPosts && slices.Contains(o.By, ByPostTreatment):
		return sim.BadSetting("by", "%s sorts posts and not agents, so it goes alone; pick the agents with where", ByPostTreatment)
	case len(ofEvents) > 1:
		return sim.BadSetting("by", "%s and %s are both details of an event; name one of them", ofEvents[0], ofEvents[1])
	case !o.Split() || m.Profiled: // which is kept at any record level
	case !Splittable(m) && m.Value != "" && (!byPosts || o.Where != ""):
		return sim.BadSetting(key, "%s is a mean over posts, so it can only be split by %s", m.Name, ByPostTreatment)
	case !Splittable(m) && m.Value == "":
		return sim.BadSetting(key, "%s has one value for the whole run, so it cannot be split; define a metric with {mean: ..., where: ...} instead", m.Name)
	case isCount(m) && !byPosts && len(ofEvents) > 0:
		return sim.BadSetting(key, "%s is a count, which only groups of agents can split", m.Name)
	case c.Record == "metrics":
		return sim.BadSetting(key, "splitting needs per-agent rows; set record to events or all")
	}
	return nil
}

// splitScope names all that an outcome can read, with no values. Whatever it uses that no table holds is to be recorded.
// Of the probes and the live variables, it has those that are wanted.
func (c *Cell) splitScope(o study.Outcome, columns []people.Column, codes []study.Code, live formula.Scope, wanted func(name string) bool) formula.Scope {
	scope := slices.Concat(scopeOf(columns, &store.Agents{}), c.assignedScope(func(string) []int { return nil }))
	for _, measure := range c.agentMeasures() {
		scope = append(scope, measure.variable(nil))
	}
	for _, t := range c.Topics {
		scope = append(scope, HeardVariable(t.Name, nil))
	}
	var bare formula.Scope // probes' and codes' names, which give way to all others
	for _, p := range c.probesThat(wanted) {
		variables := p.variables(nil, nil)
		bare, scope = append(bare, variables[0]), append(scope, variables[1:]...)
	}
	for _, code := range codes {
		variables := Code{Name: code.Name, Scheme: coding.SchemeOf(code)}.variables(nil, nil)
		bare, scope = append(bare, variables[0]), append(scope, variables[1:]...)
	}
	held := map[string]bool{}
	for _, v := range scope {
		held[v.Name] = true
	}
	for _, v := range live {
		if !wanted(v.Name) {
			continue
		}
		isTopic := slices.ContainsFunc(c.Topics, func(t sim.Topic) bool { return t.Name == v.Name })
		if _, isProbe := c.Probe(v.Name); held[v.Name] || v.Type != formula.Number || isProbe && !isTopic {
			continue
		}
		v = recordedVariable(v.Name, *c, nil)
		v.Use = func() error {
			if c.record(c.endOf(o, v.Name)); !slices.Contains(c.Variables, v.Name) {
				c.Variables = append(c.Variables, v.Name)
			}
			return nil
		}
		scope = append(scope, v)
	}
	return append(bare, scope...)
}
