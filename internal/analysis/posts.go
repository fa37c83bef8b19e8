package analysis

import (
	"cmp"
	"errors"
	"slices"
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
			byLevel.add(run, tallyKey{detail: group{name: level}}, onPosts[run][tallyKey{id: post}].sum, 1)
		}
	})
	for _, run := range m.finished() {
		dealt, _ := m.Plan.Cells[run.Cell].Treatment(ByPostTreatment)
		all[run.ID] = map[group]sample{}
		for key, t := range byLevel[run.ID] {
			all[run.ID][group{float64(slices.Index(dealt.Levels, key.detail.name)), key.detail.name}] = sample{value: t.sum / t.count}
		}
	}
	return all, err
}

func (m *measurer) eachTreatedPost(each func(run int64, step, post int, level string)) error {
	var run int64
	var step, post int
	var level string
	return m.File.Each([]any{&run, &step, &post, &level}, func() { each(run, step, post, level) },
		"SELECT run, step, post, treatment FROM posts WHERE world = ? AND treatment IS NOT NULL", m.metric.World)
}

// readPosts reports each change in a post's value of the metric.
func (m *measurer) readPosts(change changeFunc) error {
	if m.metric.Action == "" {
		return m.readPostStats(change)
	}
	return m.readEventsOnPosts(change)
}

// readEventsOnPosts counts the actions of the agents who pass the outcome's filter.
func (m *measurer) readEventsOnPosts(change changeFunc) error {
	passes := map[int64]func(agent int) bool{}
	var failure error
	for _, run := range m.finished() {
		society, err := m.Society(run)
		if err != nil {
			return err
		}
		where, err := society.Scope.Compile(cmp.Or(m.outcome.Where, "true"), nil)
		if err != nil {
			return err
		}
		passes[run.ID] = func(agent int) bool {
			pass, err := where.True(agent)
			failure = cmp.Or(failure, err)
			return pass
		}
	}
	var run int64
	var step, agent, post int
	err := m.File.Each([]any{&run, &step, &agent, &post}, func() {
		if passes[run] != nil && passes[run](agent) {
			change(run, step, post, 1)
		}
	}, "SELECT run, step, agent, target FROM events WHERE world = ? AND action = ? AND ok", m.metric.World, m.metric.Action)
	return errors.Join(err, failure)
}

// postColumns are the columns of post_stats that a metric can name.
var postColumns = []string{"score", "size", "depth", "breadth", "reached", "virality"}

func (m *measurer) readPostStats(change changeFunc) error {
	if !slices.Contains(postColumns, m.metric.Value) {
		return errors.New("post_stats has no column " + m.metric.Value)
	}
	return m.readChanges(change, "SELECT run, step, post, "+m.metric.Value+" FROM post_stats WHERE world = ? ORDER BY rowid", m.metric.World)
}
