package analysis

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/engine/measure"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// This file gives an outcome's filter and groups what comes about in a run: hearing, answers, and whatever the run recorded for them.

// lazy is a variable whose values are read only if a formula names it.
func (m *measurer) lazy(v formula.Variable, read func() error) formula.Variable {
	read = sync.OnceValue(read)
	v.Use = func() error { m.selects = true; return read() }
	return v
}

// scopeAt adds to a run's scope what its agents had heard, answered and come to by the end of the outcome's window.
func (m *measurer) scopeAt(run Run, society *Society) formula.Scope {
	c, last := m.Plan.Cells[run.Cell], slices.Max(m.windows[run.ID])
	scope := slices.Clone(society.Scope)
	for _, t := range c.Topics {
		first := map[int]int{}
		scope = append(scope, m.lazy(HeardVariable(t.Name, first), func() error {
			heard, err := m.FirstHeard(run.ID, t.Name, last, "")
			for agent, step := range heard {
				first[agent] = step
			}
			return err
		}))
	}
	for _, p := range c.probesThat(mentionedBy(m.outcome)) {
		var given history
		read := func() error {
			sheets, err := m.answers(p.Name)
			if given = sheets[run.ID].historyTo(last); last == c.Steps-1 && given.step < last { // every probe is due then, so nobody was asked
				given.latest = nil
			}
			return err
		}
		for _, v := range p.variables(func(agent int) probe.Answer { return given.first[agent] }, func(agent int) probe.Answer { return given.latest[agent] }) {
			scope = withAnswer(scope, p.Name, m.lazy(v, read))
		}
	}
	scope = append(m.codeVariables(run, last), scope...)
	for _, name := range c.Variables {
		var values map[int]observation
		v := recordedVariable(name, c, func(agent int) float64 {
			if o, known := values[agent]; known {
				return o.value
			}
			return math.NaN()
		})
		scope = append(scope, m.lazy(v, func() error {
			byRun, err := m.readRecording(c.endOf(m.outcome, name))
			values = byRun[run.ID]
			return err
		}))
	}
	return scope
}

// mentionedBy returns a quick test that passes every name which an outcome's filter and groups read, and perhaps others.
// Without it, each outcome would pay for every question.
func mentionedBy(o study.Outcome) func(name string) bool {
	text := o.Where + " " + strings.Join(o.By, " ")
	return func(name string) bool { return strings.Contains(text, name) }
}

func (c Cell) probesThat(passes func(name string) bool) (probes []Probe) {
	for i := range c.Probes {
		if passes(c.Probes[i].Name) {
			probes = append(probes, c.Probes[i])
		}
	}
	return probes
}

func (p Probe) variables(first, latest func(agent int) probe.Answer) formula.Scope {
	format := probe.Format{Choices: p.Choices, List: p.Multiple || p.Ranked, Numeric: p.Numeric}
	return formula.Scope{format.Variable(p.Name, latest), format.Variable(p.Name+probe.LatestSuffix, latest), format.Variable(p.Name+probe.FirstSuffix, first)}
}

// withAnswer adds a variable of a probe's. Its bare name gives way to anything else.
func withAnswer(scope formula.Scope, probe string, v formula.Variable) formula.Scope {
	if v.Name == probe {
		return slices.Insert(scope, 0, v)
	}
	return append(scope, v)
}

// recordedVariable labels a measure that can only be true or false.
func recordedVariable(name string, c Cell, of func(agent int) float64) formula.Variable {
	v := formula.Numeric(name, of)
	if slices.ContainsFunc(c.Catalog, func(w World) bool {
		own, found := strings.CutPrefix(name, w.Name+".")
		return found && slices.Contains(w.Conditions, own)
	}) {
		v.Labels = []formula.Label{{Code: 0, Text: "false"}, {Code: 1, Text: "true"}}
	}
	return v
}

// A history is each agent's answers to one probe in one run, up to the end of an outcome's window.
type history struct {
	first, latest map[int]probe.Answer // latest has only those of the last asking
	step          int                  // of that
}

// historyTo reads a sheet up to the end of a step.
func (s answerSheet) historyTo(last int) history {
	h := history{first: map[int]probe.Answer{}}
	for _, a := range s.rows {
		step, agent := int(a.step), int(a.agent)
		if step > last {
			continue
		}
		if h.latest == nil || step > h.step {
			h.latest, h.step = map[int]probe.Answer{}, step
		}
		h.latest[agent] = s.distinct[a.answer].Answer
		if _, asked := h.first[agent]; !asked {
			h.first[agent] = h.latest[agent]
		}
	}
	return h
}

// over is the recording of a measure over an outcome's window.
func (c Cell) over(o study.Outcome, name string) measure.Recording {
	r := c.endOf(o, name)
	if o.From != nil {
		r.FirstStep = *o.From
	} else if o.To != nil {
		r.FirstStep = 0
	}
	return r
}

// endOf is the recording of a variable at the end of an outcome's window.
func (c Cell) endOf(o study.Outcome, name string) measure.Recording {
	last := c.Steps - 1
	if o.To != nil {
		last = *o.To
	}
	return measure.Recording{Name: name, FirstStep: last, LastStep: last}
}

// readRecording returns values by run and agent, reading them only once.
func (r *Reader) readRecording(of measure.Recording) (map[int64]map[int]observation, error) {
	if byRun, read := r.recordings[of]; read || !slices.Contains(r.File.Tables(), measure.Table) {
		return byRun, nil
	}
	byRun := map[int64]map[int]observation{}
	r.recordings[of] = byRun
	return byRun, store.Each(r.File, func(row *struct {
		Run           int64
		Agent         int
		Value, Weight float64
	}) {
		inner(byRun, row.Run)[row.Agent] = observation{value: row.Value, weight: row.Weight}
	}, "SELECT run, agent, value, weight FROM "+measure.Table+" WHERE name = ? AND first_step = ? AND last_step = ? AND agent IS NOT NULL",
		of.Name, of.FirstStep, of.LastStep)
}

// readRecorded tallies a metric that the runs recorded for each agent.
func (m *measurer) readRecorded(t tallies) error {
	for _, run := range m.Finished() {
		byRun, err := m.readRecording(m.Plan.Cells[run.Cell].over(m.outcome, m.metric.Name))
		if err != nil {
			return err
		}
		for agent, o := range byRun[run.ID] {
			t.add(run.ID, tallyKey{id: agent}, o.value*o.weight, o.weight)
		}
	}
	return nil
}

// Unrecorded lists the finished runs that lack something which the plan's outcomes need of each agent.
func (r *Reader) Unrecorded() (ids []int64, err error) {
	type recorded struct {
		Run int64
		measure.Recording
	}
	held := map[recorded]bool{}
	if slices.Contains(r.File.Tables(), measure.Table) {
		err = store.Each(r.File, func(row *recorded) { held[*row] = true }, "SELECT run, name, first_step, last_step FROM "+measure.Table+" WHERE agent IS NULL")
	}
	for _, run := range r.Finished() {
		if slices.ContainsFunc(r.Plan.Cells[run.Cell].Recordings, func(of measure.Recording) bool { return !held[recorded{run.ID, of}] }) {
			ids = append(ids, run.ID)
		}
	}
	return ids, err
}

// warnOfUnrecorded says why some splits have no values.
func (res *Results) warnOfUnrecorded(r *Reader) error {
	ids, err := r.Unrecorded()
	if ids != nil {
		res.warn("Some outcomes need a value of each agent's that %s did not record. `throng resume` adds that by replaying them, "+
			"which only a build that repeats those runs can do. Otherwise run the study afresh.", counted(len(ids), "run"))
	}
	return err
}

// fromRows reports whether the metric's own rows give it by agent, so that a run need record nothing for it.
func fromRows(m sim.Metric) bool {
	return m.Action != "" || m.World == probe.Name || m.World == study.CodesKey || m.World == attitude.Name && m.Mean || attitude.IsHeard(m)
}
