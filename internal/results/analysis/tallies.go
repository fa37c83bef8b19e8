package analysis

import (
	"cmp"
	"database/sql"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/results/store"
)

// A tallyKey is one agent's or post's part in a run. detail is a category that
// comes from an event and not from the agent.
type tallyKey struct {
	id     int
	detail category
}

type tally struct{ sum, count float64 }

// runTallies are one run's. Those with no detail are most, and are kept in a list by id.
type runTallies struct {
	plain    []tally
	has      []bool
	detailed map[tallyKey]tally
}

func (k tallyKey) isPlain() bool { return k.id >= 0 && k.detail == category{} }

func (t *runTallies) get(key tallyKey) tally {
	switch {
	case !key.isPlain():
		return t.detailed[key]
	case key.id < len(t.plain):
		return t.plain[key.id]
	}
	return tally{}
}

func (t *runTallies) set(key tallyKey, value tally) {
	if !key.isPlain() {
		t.detailed[key] = value
		return
	}
	t.reserve(key.id + 1)
	t.plain[key.id], t.has[key.id] = value, true
}

// reserve makes room for the ids below n.
func (t *runTallies) reserve(n int) {
	if more := n - len(t.plain); more > 0 {
		t.plain, t.has = append(t.plain, make([]tally, more)...), append(t.has, make([]bool, more)...)
	}
}

func (t *runTallies) add(key tallyKey, sum, count float64) {
	had := t.get(key)
	t.set(key, tally{had.sum + sum, had.count + count})
}

// keys gives those that were set, in order.
func (t *runTallies) keys() iter.Seq[tallyKey] {
	plain := func(yield func(tallyKey) bool) {
		for id, has := range t.has {
			if has && !yield(tallyKey{id: id}) {
				return
			}
		}
	}
	if len(t.detailed) == 0 {
		return plain
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(t.detailed)), plain)
	slices.SortFunc(keys, func(a, b tallyKey) int { return cmp.Or(a.id-b.id, a.detail.compare(b.detail)) })
	return slices.Values(keys)
}

type tallies map[int64]*runTallies

func (t tallies) of(run int64) *runTallies {
	if t[run] == nil {
		t[run] = &runTallies{detailed: map[tallyKey]tally{}}
	}
	return t[run]
}

func (t tallies) add(run int64, key tallyKey, sum, count float64) { t.of(run).add(key, sum, count) }

// remaining is the share of a run's window that lies at or after a step: how
// much of the window's mean a lasting change at that step makes up.
func (m *measurer) remaining(run int64, step int) float64 {
	window := m.windows[run]
	before, _ := slices.BinarySearch(window, step)
	return float64(len(window)-before) / float64(max(len(window), 1))
}

func (m *measurer) inWindow(run int64, step int) bool {
	_, found := slices.BinarySearch(m.windows[run], step)
	return found
}

func (m *measurer) readAnswers(t tallies) error {
	name, choice := Subject(m.metric), m.choice()
	probes := map[int64]Probe{}
	for _, run := range m.Runs {
		probes[run.ID], _ = m.Plan.Cells[run.Cell].Probe(name)
	}
	sheets, err := m.answers(name)
	for _, run := range m.Finished() {
		if probes[run.ID].Distribution != "" {
			continue
		}
		sheet, own, window := sheets[run.ID], t.of(run.ID), m.windows[run.ID]
		own.reserve(m.Plan.Cells[run.Cell].Agents)
		scores := make([]float64, len(sheet.distinct))
		for i, a := range sheet.distinct {
			scores[i] = probes[run.ID].score(choice, a.Text, a.Number)
		}
		for _, a := range sheet.rows {
			if _, inWindow := slices.BinarySearch(window, int(a.step)); inWindow && sheet.distinct[a.answer].ok {
				own.add(tallyKey{id: int(a.agent)}, scores[a.answer], 1)
			}
		}
	}
	return cmp.Or(err, m.eachChance(name, func(c *chance) {
		if m.inWindow(c.Run, c.Step) {
			t.add(c.Run, tallyKey{id: c.Agent}, c.Chance*probes[c.Run].score(choice, c.Value, c.Number), c.Chance)
		}
	}))
}

// A chance is a row of the table chances.
type chance struct {
	Run               int64
	Step, Agent, Task int
	Value             string
	Number, Chance    float64
}

// eachChance reads a probe's answers from the runs that asked it for a distribution.
func (r *Reader) eachChance(name string, each func(*chance)) error {
	asked := func(c Cell) bool { p, _ := c.Probe(name); return p.Distribution != "" }
	if !slices.ContainsFunc(r.Plan.Cells, asked) || !slices.Contains(r.File.Tables(), probe.ChancesTable) {
		return nil
	}
	const query = "SELECT run, step, agent, task, value, coalesce(number, 0) AS number, chance FROM " + probe.ChancesTable + " WHERE probe = ?"
	return store.Each(r.File, each, query, name)
}

// An agentValue is a number that an agent, or a post, has from a step on.
type agentValue struct {
	Run      int64
	Step, ID int
	Value    float64
}

const attitudeQuery = "SELECT run, step, agent AS id, value FROM attitudes WHERE topic = ? ORDER BY rowid"

func (m *measurer) readAttitudes(t tallies) error {
	return m.readChanges(m.lasting(t), attitudeQuery, Subject(m.metric))
}

// A changeFunc is told that an agent's or a post's value moved by delta at a step.
type changeFunc func(run int64, step, id int, delta float64)

// lasting adds up changes into each id's mean over the window.
func (m *measurer) lasting(t tallies) changeFunc {
	return func(run int64, step, id int, delta float64) {
		t.add(run, tallyKey{id: id}, delta*m.remaining(run, step), 0)
	}
}

// readChanges reads rows of run, step, id and a value that holds until the id's next row.
func (m *measurer) readChanges(change changeFunc, query string, args ...any) error {
	type holder struct {
		run int64
		id  int
	}
	held := map[holder]float64{}
	return store.Each(m.File, func(v *agentValue) {
		h := holder{v.Run, v.ID}
		change(v.Run, v.Step, v.ID, v.Value-held[h])
		held[h] = v.Value
	}, query, args...)
}

func (m *measurer) readEvents(t tallies) error {
	detail, _ := find(m.outcome.By, func(by string) bool { return slices.Contains(m.metric.By, by) })
	return store.Each(m.File, func(e *struct {
		Run         int64
		Step, Agent int
		Value       sql.NullFloat64
		Detail      any
		Events      float64 // that the row counts for
	}) {
		key := tallyKey{id: e.Agent}
		if whole, ok := e.Detail.(int64); ok {
			e.Detail = float64(whole)
		}
		if detail != "" {
			key.detail, _ = categoryOf(formula.Variable{}, m.outcome.Bands, e.Detail)
		}
		if m.counts() {
			t.add(e.Run, key, e.Events*m.remaining(e.Run, e.Step), 0)
		} else if e.Value.Valid && e.Events > 0 && m.inWindow(e.Run, e.Step) {
			t.add(e.Run, key, e.Events*e.Value.Float64, e.Events)
		}
	}, "SELECT run, step, agent, iif(?, data ->> ?, value) AS value, data ->> ? AS detail, iif(?, value, 1) AS events FROM events "+
		"WHERE world = ? AND action = ? AND ok AND agent IS NOT NULL",
		m.metric.Value != "", "$."+strconv.Quote(m.metric.Value), "$."+strconv.Quote(detail), m.metric.Weighted,
		m.metric.World, m.metric.Action)
}
