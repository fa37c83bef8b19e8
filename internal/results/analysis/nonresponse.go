package analysis

import (
	"slices"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/sim"
)

// missingAnswers is what it takes to correct a metric for missing answers within
// groups, as the run itself did for everyone.
type missingAnswers struct {
	*measurer
	batches   map[int64][]*batch        // by run, if it has a missing answer
	chosen    map[int64][]chosenEvent   // of a count
	attitudes map[int64]map[int][]point // of a mean attitude, by agent
}

// A batch is the decisions that were put to a model together.
type batch struct {
	number, step int
	purpose      string
	responses    []sim.Response
	stances      map[sim.Agent]int // before it
}

// A chosenEvent is one that came from a model's answer.
type chosenEvent struct {
	Run          int64
	Step, Target int
	Agent        sim.Agent
	Call         sim.Call
}

// readMissing returns nil if the metric needs no correction.
func (m *measurer) readMissing() (*missingAnswers, error) {
	x := &missingAnswers{m, map[int64][]*batch{}, map[int64][]chosenEvent{}, map[int64]map[int][]point{}}
	var err error
	switch {
	case m.metric.World == attitude.Name && m.metric.Mean && slices.Contains(m.File.Tables(), attitude.ResponseTable):
		err = x.readBatches("stance FROM "+attitude.ResponseTable+" WHERE topic = ?", Subject(m.metric))
	case m.metric.Scaled() && slices.Contains(m.File.Tables(), "model_decisions"):
		err = x.readBatches("coalesce(call, 0) AS call, coalesce(led_by, 0) AS led_by FROM model_decisions " +
			"WHERE run IN (SELECT run FROM decisions WHERE status != 'ok')")
	}
	switch {
	case err != nil || len(x.batches) == 0:
		return nil, err
	case m.metric.Scaled():
		return x, x.readChosen()
	}
	return x, x.readHistories()
}

// readBatches takes the end of a query: columns for the call and the call that led to it, or for the stance, and their source.
func (x *missingAnswers) readBatches(rest string, args ...any) error {
	return store.Each(x.File, func(r *struct {
		Run                 int64
		Step, Batch, Stance int
		Purpose             string
		sim.Response
	}) {
		if known := x.batches[r.Run]; len(known) == 0 || known[len(known)-1].number != r.Batch {
			x.batches[r.Run] = append(known, &batch{r.Batch, r.Step, r.Purpose, nil, map[sim.Agent]int{}})
		}
		b := x.batches[r.Run][len(x.batches[r.Run])-1]
		if b.responses = append(b.responses, r.Response); r.Stance != 0 {
			b.stances[r.Agent] = r.Stance
		}
	}, "SELECT run, step, batch, purpose, agent, answered, "+rest+" ORDER BY rowid", args...)
}

func (x *missingAnswers) readChosen() error {
	return store.Each(x.File, func(e *chosenEvent) { x.chosen[e.Run] = append(x.chosen[e.Run], *e) },
		"SELECT run, step, agent, call FROM events WHERE world = ? AND action = ? AND ok AND call IS NOT NULL", x.metric.World, x.metric.Action)
}

func (x *missingAnswers) readHistories() error {
	for run := range x.batches {
		x.attitudes[run] = map[int][]point{}
	}
	return store.Each(x.File, func(a *agentValue) {
		if histories := x.attitudes[a.Run]; histories != nil {
			histories[a.ID] = append(histories[a.ID], point{a.Step, a.Value})
		}
	}, attitudeQuery, Subject(x.metric))
}

// A groupFunc gives an agent's group, and false if it is in none.
type groupFunc func(agent int) (group, bool)

// byGroup calls each with the part of a batch that is in each group.
func (b *batch) byGroup(groupOf groupFunc, each func(group, []sim.Response)) {
	parts := map[group][]sim.Response{}
	for _, r := range b.responses {
		if g, in := groupOf(int(r.Agent)); in {
			parts[g] = append(parts[g], r)
		}
	}
	for g, part := range parts {
		each(g, part)
	}
}

// correct changes a run's tallies, and returns the agents of whom nothing is known.
func (x *missingAnswers) correct(run Run, society *Society, t *runTallies, groupOf groupFunc) (unknown map[int]bool) {
	switch {
	case x == nil || x.batches[run.ID] == nil:
		return nil
	case x.metric.Scaled():
		return x.scaleCounts(run.ID, len(society.Weights), t, groupOf)
	}
	return x.reweighAttitudes(run.ID, society.Weights, t, groupOf)
}

// answerWeights weights each of a run's answers within its agent's group.
func (x *missingAnswers) answerWeights(run int64, groupOf groupFunc) func(sim.Agent, sim.Call) float64 {
	weights := map[group]*sim.AnswerWeights{}
	for _, b := range x.batches[run] {
		b.byGroup(groupOf, func(g group, part []sim.Response) {
			if weights[g] == nil {
				weights[g] = &sim.AnswerWeights{}
			}
			weights[g].Add(b.purpose, part)
		})
	}
	return func(a sim.Agent, call sim.Call) float64 {
		if g, in := groupOf(int(a)); in && weights[g] != nil {
			return weights[g].Of(a, call)
		}
		return 1
	}
}

// scaleCounts leaves out a group that was asked and never answered, whose count is not known to be 0.
func (x *missingAnswers) scaleCounts(run int64, agents int, t *runTallies, groupOf groupFunc) (unknown map[int]bool) {
	weightOf := x.answerWeights(run, groupOf)
	for _, e := range x.chosen[run] {
		key := tallyKey{id: int(e.Agent)}
		t.set(key, tally{sum: t.get(key).sum + (weightOf(e.Agent, e.Call)-1)*x.remaining(run, e.Step)})
	}
	answered := map[group]bool{} // of those that were asked
	for _, b := range x.batches[run] {
		if b.purpose != x.metric.World+"."+x.metric.Kind {
			continue
		}
		b.byGroup(groupOf, func(g group, part []sim.Response) {
			answered[g] = answered[g] || slices.ContainsFunc(part, func(r sim.Response) bool { return r.Answered })
		})
	}
	unknown = map[int]bool{}
	for agent := range agents {
		g, _ := groupOf(agent)
		if some, asked := answered[g]; asked && !some {
			unknown[agent] = true
		}
	}
	return unknown
}

// reweighAttitudes makes each agent's tally a mean over the window, in which a
// step counts by the agent's weight then, relative to its survey weight.
func (x *missingAnswers) reweighAttitudes(run int64, weights []float64, t *runTallies, groupOf groupFunc) (unknown map[int]bool) {
	absences, batches, window := map[group]*sim.Absences{}, x.batches[run], x.windows[run]
	changes := map[int]tally{} // in the sums over steps of attitudes, and of 1
	for _, step := range window {
		for ; len(batches) > 0 && batches[0].step <= step; batches = batches[1:] {
			b := batches[0]
			b.byGroup(groupOf, func(g group, part []sim.Response) {
				if absences[g] == nil {
					absences[g] = &sim.Absences{}
				}
				absences[g].Add(b.purpose, part, func(a sim.Agent) int { return b.stances[a] })
			})
		}
		for _, within := range absences {
			for a, weight := range within.Weights(func(a sim.Agent) float64 { return weights[a] }) {
				if agent := int(a); weights[a] > 0 {
					change, had := weight/weights[a]-1, changes[agent]
					changes[agent] = tally{had.sum + change*heldAt(x.attitudes[run][agent], step), had.count + change}
				}
			}
		}
	}
	unknown = map[int]bool{}
	for agent, change := range changes {
		key, steps := tallyKey{id: agent}, float64(len(window))
		t.set(key, tally{t.get(key).sum + change.sum/steps, 1 + change.count/steps})
		unknown[agent] = t.get(key).count == 0
	}
	return unknown
}

// heldAt is the last value of a history by the end of a step.
func heldAt(history []point, step int) float64 {
	after, _ := slices.BinarySearchFunc(history, step+1, func(p point, step int) int { return p.step - step })
	return history[max(after-1, 0)].value
}
