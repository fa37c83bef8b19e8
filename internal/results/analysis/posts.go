package analysis

import (
	"cmp"
	"errors"
	"slices"

	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// splitPosts gives the mean over the posts that had each treatment.
func (m *measurer) splitPosts() (samples, error) {
	onPosts := tallies{}
	if err := m.readPosts(m.lasting(onPosts)); err != nil {
		return nil, err
	}
	byLevel, all := tallies{}, samples{}
	err := m.eachTreatedPost(func(run int64, step, post int, level string) {
		if m.remaining(run, step) > 0 {
			byLevel.add(run, tallyKey{detail: category{name: level}}, onPosts.of(run).get(tallyKey{id: post}).sum, 1)
		}
	})
	for _, run := range m.Finished() {
		ofPosts, _ := m.Plan.Cells[run.Cell].Treatment(ByPostTreatment)
		all[run.ID] = map[group]sample{}
		for key, t := range byLevel.of(run.ID).detailed {
			all[run.ID][group{{float64(slices.Index(ofPosts.Levels, key.detail.name)), key.detail.name}}] = sample{value: t.sum / t.count, per: t.count}
		}
	}
	return all, err
}

// warnOfOtherPosts tells of an arm that treats or promotes more or fewer posts than its baseline.
// A mean over posts can then move although no post fared differently.
func (res *Results) warnOfOtherPosts(m *measurer) error {
	if len(m.Plan.Cells) < 2 || !slices.Contains(m.File.Tables(), "posts") {
		return nil
	}
	seeded := map[int64]int{} // by run
	err := store.Each(m.File, func(post *agentValue) {
		if m.remaining(post.Run, post.Step) > 0 {
			seeded[post.Run]++
		}
	}, `SELECT run, step FROM posts
		WHERE world = ? AND kind = 'post' AND (source = 'promoted' OR source = 'timeline' AND treatment IS NOT NULL)`, m.metric.World)
	runs := m.Finished()
	for _, run := range runs {
		baseline := m.Plan.baseline(run.Cell)
		paired, _ := find(runs, func(other Run) bool { return other.Cell == baseline && other.Seed == run.Seed })
		if own, other := seeded[run.ID], seeded[paired.ID]; own != other && own > 0 && other > 0 {
			res.warn("The condition %s seeds a different number of posts on %s from %s, so their means over posts, such as reach, are of different posts. "+
				"To compare the same ones, give them a treatment, and the outcome by: %s.",
				m.Plan.Cells[run.Cell].Label(), m.metric.World, m.Plan.Cells[baseline].Label(), ByPostTreatment)
		}
	}
	return err
}

func (m *measurer) eachTreatedPost(each func(run int64, step, post int, level string)) error {
	type row struct {
		Run        int64
		Step, Post int
		Treatment  string
	}
	return store.Each(m.File, func(p *row) { each(p.Run, p.Step, p.Post, p.Treatment) },
		"SELECT run, step, post, treatment FROM posts WHERE world = ? AND treatment IS NOT NULL", m.metric.World)
}

// readPosts reports each change in a post's value of the metric.
func (m *measurer) readPosts(change changeFunc) error {
	if m.metric.Action == "" {
		return m.readPostStats(change)
	}
	return m.readEventsOnPosts(change)
}

// readEventsOnPosts counts the actions of the agents who pass the outcome's filter,
// scaled up for their missing answers.
func (m *measurer) readEventsOnPosts(change changeFunc) error {
	missing, failure := m.readMissing()
	passes, weights := map[int64]groupFunc{}, map[int64]func(sim.Agent, sim.Call) float64{}
	for _, run := range m.Finished() {
		if len(m.windows[run.ID]) == 0 {
			continue
		}
		society, err := m.Society(run)
		if err != nil {
			return err
		}
		where, err := m.scopeAt(run, society).Compile(cmp.Or(m.outcome.Where, "true"), nil)
		if err != nil {
			return err
		}
		passes[run.ID] = func(agent int) (group, bool) {
			pass, err := where.True(agent)
			failure = cmp.Or(failure, err)
			return group{}, pass
		}
		if weights[run.ID] = new(sim.AnswerWeights).Of; missing != nil {
			weights[run.ID] = missing.answerWeights(run.ID, passes[run.ID])
		}
	}
	err := store.Each(m.File, func(e *chosenEvent) {
		if passes[e.Run] == nil {
			return
		}
		if _, pass := passes[e.Run](int(e.Agent)); pass {
			change(e.Run, e.Step, e.Target, weights[e.Run](e.Agent, e.Call))
		}
	}, "SELECT run, step, agent, target, coalesce(call, 0) AS call FROM events WHERE world = ? AND action = ? AND ok", m.metric.World, m.metric.Action)
	return errors.Join(err, failure)
}

// postColumns are the columns of post_stats that a metric can name.
var postColumns = []string{"score", "size", "depth", "breadth", "reached", "virality"}

func (m *measurer) readPostStats(change changeFunc) error {
	if !slices.Contains(postColumns, m.metric.Value) {
		return errors.New("post_stats has no column " + m.metric.Value)
	}
	read := func(table string) error {
		return m.readChanges(change, "SELECT run, step, post AS id, "+m.metric.Value+" AS value FROM "+table+" WHERE world = ? ORDER BY rowid", m.metric.World)
	}
	if m.metric.Kind != "" && slices.Contains(m.File.Tables(), "post_scaling") {
		return errors.Join(read("post_stats"), read("post_scaling"))
	}
	return read("post_stats")
}

// PostTrajectories follow one outcome in one cell, with a trajectory for each treatment of posts.
type PostTrajectories struct {
	Slice
	Cell      int
	Levels    []string         // the treatments that some post had, the control first
	Courses   []Trajectory     // for each of those
	Reference *study.Reference // as the study gives it
}

// addPostTrajectories takes, at each step, the mean over the posts made by then.
func (res *Results) addPostTrajectories(m *measurer, t *table) error {
	type post struct {
		run int64
		id  int
	}
	levels, gains := map[post]string{}, tallies{} // gains are by step and level
	gain := func(run int64, step int, level string, value, posts float64) {
		gains.add(run, tallyKey{step, category{name: level}}, value, posts)
	}
	err := m.eachTreatedPost(func(run int64, step, id int, level string) {
		levels[post{run, id}] = level
		gain(run, step, level, 0, 1)
	})
	if err == nil {
		err = m.readPosts(func(run int64, step, id int, delta float64) { gain(run, step, levels[post{run, id}], delta, 0) })
	}
	byCell := make([]PostTrajectories, len(m.Plan.Cells))
	for _, g := range t.groups {
		series := map[int64][]point{}
		for _, run := range m.Finished() {
			var total tally
			for step := range run.Steps {
				gained := gains.of(run.ID).get(tallyKey{step, category{name: g.name()}})
				if total = (tally{total.sum + gained.sum, total.count + gained.count}); total.count > 0 {
					series[run.ID] = append(series[run.ID], point{step, total.sum / total.count})
				}
			}
		}
		for cell, c := range coursesOf(m.Reader, m.Finished(), series) {
			if p := &byCell[cell]; len(c) > 1 {
				p.Levels, p.Courses = append(p.Levels, g.name()), append(p.Courses, c.trajectory(t.imitations[cell].perPost(t.columns[cell][g]), cell))
			}
		}
	}
	for cell, p := range byCell {
		if p.Slice, p.Cell, p.Reference = t.slice(cell, group{}), cell, t.outcome.Reference; p.Levels != nil {
			res.PostTrajectories = append(res.PostTrajectories, p)
		}
	}
	return err
}
