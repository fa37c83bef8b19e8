package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/agent/cohort"
	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A sample is an outcome in one group of one run.
type sample struct {
	value float64
	units []observation // nil unless respondents are the unit
	share bool          // the value is the share of respondents who made a choice
	size  float64       // how many people the value rests on, if it is known
	hash  string        // of the run
	// members is equal for samples of the same agents.
	members uint64
	coding  *codingError // nil unless the value rests on labels that a sample of better ones can correct

	// These say how much a surrogate's examples can tell of the value. Each is 0 if it is not known.
	spread  float64 // the variance of people's values
	outside float64 // the share of the outcome's people who are not in the group
	per     float64 // how many agents or posts a count is divided by
}

// spreadOf is the weighted variance of some values.
func spreadOf(units []observation) (variance float64) {
	mean, weight := weightedMean(units)
	for _, o := range units {
		variance += o.weight * difference(o.value, mean) * difference(o.value, mean) / weight
	}
	return variance
}

// samples holds an outcome by run id and group.
type samples map[int64]map[group]sample

// A measurer computes one outcome for the finished runs.
type measurer struct {
	*Reader
	outcome study.Outcome
	metric  sim.Metric
	windows map[int64][]int // by run: the steps that the outcome averages
	whole   samples         // straight from the metrics table
	// split sets these.
	bands   [][]float64 // for each variable
	coded   bool        // the first variable has labelled codes, whose order may mean nothing
	selects bool        // who is in a group turns on what happens in the run
	// These are read by split.
	coding  *corrections
	missing *missingAnswers
	bots    map[int64]map[int]bool // by run: those that the outcome leaves out
}

// newMeasurer reads the outcome for whole runs. Without a window it is the value
// at the last step at which any run of that length has one, so that arms are
// compared at one step.
func newMeasurer(r *Reader, o study.Outcome, series map[int64][]point) *measurer {
	m := &measurer{Reader: r, outcome: o, metric: r.Plan.Metric(o.Metric), windows: map[int64][]int{}, whole: samples{}}
	m.outcome.By = slices.Clone(o.By)
	for i, by := range o.By { // a treatment goes first, so that its levels are compared within the other variables' groups
		if _, assigned := r.Plan.Cells[0].Treatment(by); assigned {
			m.outcome.By = slices.Insert(slices.Delete(m.outcome.By, i, i+1), 0, by)
			break
		}
	}
	last := map[int]int{} // by a run's steps
	for _, run := range r.Finished() {
		if points := series[run.ID]; len(points) > 0 {
			last[run.Steps] = max(last[run.Steps], points[len(points)-1].step)
		}
	}
	for _, run := range r.Finished() {
		sum := 0.0
		for _, p := range series[run.ID] {
			if o.Covers(p.step) && (o.From != nil || o.To != nil || p.step == last[run.Steps]) {
				sum, m.windows[run.ID] = sum+p.value, append(m.windows[run.ID], p.step)
			}
		}
		if n := len(m.windows[run.ID]); n > 0 {
			m.whole[run.ID] = map[group]sample{{}: {value: sum / float64(n), size: float64(r.Plan.Cells[run.Cell].Agents)}}
		}
	}
	return m
}

// split computes the outcome from per-agent rows, with one pass over their table.
func (m *measurer) split() (samples, error) {
	if m.metric.Profiled {
		return m.splitProfiles()
	}
	if m.outcome.By.Is(ByPostTreatment) {
		return m.splitPosts()
	}
	t, read := tallies{}, m.readEvents
	switch {
	case !fromRows(m.metric):
		read = m.readRecorded
	case m.metric.World == probe.Name:
		read = m.readAnswers
	case m.metric.World == study.CodesKey:
		read = m.readCodes
	case attitude.IsHeard(m.metric):
		read = m.readHeard
	case m.metric.World == attitude.Name:
		read = m.readAttitudes
	}
	err := cmp.Or(read(t), m.readBots())
	if err == nil {
		m.missing, err = m.readMissing()
	}
	if err != nil {
		return nil, err
	}
	all := samples{}
	for _, run := range m.Finished() {
		if len(m.windows[run.ID]) == 0 {
			continue
		}
		if all[run.ID], err = m.sort(run, t.of(run.ID)); err != nil {
			return nil, fmt.Errorf("outcome %s: %w", m.outcome.Label(), err)
		}
	}
	return all, nil
}

// readBots finds the bots, unless the outcome asks about them. A probe has already chosen whom to ask.
func (m *measurer) readBots() error {
	m.bots = map[int64]map[int]bool{}
	if m.metric.World == probe.Name || slices.Contains(m.outcome.By, cohort.Bot) || cohort.AsksForBots(m.outcome.Where) {
		return nil
	}
	return store.Each(m.File, func(bot *agentValue) { inner(m.bots, bot.Run)[bot.ID] = true }, "SELECT run, agent AS id FROM bots")
}

// counts reports whether the metric counts events, which is then per agent.
func (m *measurer) counts() bool { return isCount(m.metric) }

func isCount(m sim.Metric) bool { return m.Action != "" && !m.Mean }

// membership returns what gives an agent's group in a run, and false if it is in none or fails the outcome's filter.
// A fault in the filter is left in failure.
func (m *measurer) membership(run Run, society *Society, failure *error) (func(tallyKey) (group, bool), error) {
	scope, ids := m.scopeAt(run, society), make([]int, len(society.Weights))
	where, err := scope.Compile(cmp.Or(m.outcome.Where, "true"), nil)
	if err != nil {
		return nil, err
	}
	for i := range ids {
		ids[i] = i
	}
	groupOf, err := m.grouping(scope, ids)
	bots := m.bots[run.ID]
	return func(key tallyKey) (group, bool) {
		passes, err := where.True(key.id)
		if *failure == nil {
			*failure = err
		}
		g, known := groupOf(key)
		return g, known && passes && !bots[key.id]
	}, err
}

// sort puts the agents that pass the outcome's filter into groups.
func (m *measurer) sort(run Run, t *runTallies) (map[group]sample, error) {
	society, failure := m.Society(run)
	if failure != nil {
		return nil, failure
	}
	memberOf, err := m.membership(run, society, &failure)
	if err != nil {
		return nil, err
	}
	unknown := m.missing.correct(run, society, t, func(agent int) (group, bool) { return memberOf(tallyKey{id: agent}) })
	if m.counts() || attitude.IsHeard(m.metric) { // those who did or heard nothing count too
		for id := range society.Weights {
			t.add(tallyKey{id: id}, 0, 0)
		}
	}
	groups, all, recorded := map[group]*sample{}, 0, !fromRows(m.metric)
	for key := range t.keys() {
		all++
		if g, member := memberOf(key); member && !unknown[key.id] {
			own := t.get(key)
			o := observation{id: m.person(run, society, key.id), value: own.sum, weight: society.Weights[key.id]}
			if recorded { // its weights were recorded whole
				o.weight = 1
			}
			if own.count > 0 {
				o.value, o.weight = o.value/own.count, o.weight*own.count
			}
			s := groups[g]
			if s == nil {
				s = &sample{}
				groups[g] = s
			}
			s.units, s.coding = append(s.units, o), m.coding.add(s.coding, run.ID, key.id, society)
		}
	}
	return m.describe(groups, m.Plan.Cells[run.Cell], all, m.members(len(society.Weights), memberOf)), failure
}

// members gives a number for each group that is equal if the same agents are in it, whether or not they have a value.
// It is needed only if who they are turns on the run.
func (m *measurer) members(agents int, memberOf func(tallyKey) (group, bool)) func(group) uint64 {
	members := map[group]uint64{}
	for id := 0; m.selects && id < agents; id++ {
		if g, member := memberOf(tallyKey{id: id}); member {
			members[g] = members[g]*1099511628211 + uint64(id+1)
		}
	}
	return func(g group) uint64 {
		for i, by := range m.outcome.By {
			if slices.Contains(m.metric.By, by) { // a detail of events
				g[i] = category{}
			}
		}
		return members[g]
	}
}

// describe works out each sample from its units, of which the outcome has so many in all. It drops one that has no weight.
func (m *measurer) describe(groups map[group]*sample, cell Cell, all int, membersOf func(group) uint64) map[group]sample {
	asked, _ := cell.Probe(Subject(m.metric))
	least, greatest := ends(m.metric.Range)
	share := m.metric.Unit == sim.Share && least == 0 && greatest == 1 && m.metric.Action == "" ||
		m.metric.World == probe.Name && asked.isShare(m.choice()) // whose unit the first release did not store
	share = share && asked.Distribution == "" // chances vary less than picks, and their own spread says by how much
	described := map[group]sample{}
	for g, s := range groups {
		var weight float64
		s.share, s.size, s.members = share, float64(len(s.units)), membersOf(g)
		s.spread, s.outside, s.per = spreadOf(s.units), 1-s.size/float64(all), s.size
		if s.value, weight = weightedMean(s.units); cell.Interact {
			s.units = nil
		}
		if weight != 0 {
			described[g] = *s
		}
	}
	return described
}

// choiceOf is what follows the probe in the name of a probe's metric.
func choiceOf(m sim.Metric) string { return strings.TrimPrefix(m.Name, Subject(m)+".") }

func (m *measurer) choice() string { return choiceOf(m.metric) }
