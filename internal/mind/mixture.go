package mind

import (
	"slices"

	"github.com/throng/throng/sim"
)

// A Mixture shares one run's decisions among minds. A decision goes to the
// first route that takes it, else to the surrogate if that knows its kind, else
// to the learner, or failing one to the teacher, whose earlier answers the cache may reuse.
type Mixture struct {
	Teacher Member
	// Reader says what texts say, unless a route names that kind. No cache stands before it. The default is rules.
	Reader    Member
	Surrogate *Surrogate // may be nil
	Learner   *Learner   // may be nil
	Routes    []Route
	Cache     *Cache // may be nil
	// Audit is the share of a surrogate's or the cache's decisions that the
	// teacher answers instead.
	Audit        float64
	Audits       sim.Table[Audit]
	RetrainEvery int // steps; 0 for never
}

// Decide routes a batch. One that goes whole to one mind costs nothing more for each decision.
func (m *Mixture) Decide(s *sim.Step, b sim.Batch) error {
	paths := m.Paths(b.Form())
	last := paths[len(paths)-1].To
	if len(paths) == 1 && !m.Audited(last) && !m.Cached(last) || b.Form().Purpose() == sim.ReadPurpose {
		return last.Decide(s, b)
	}
	left := make([]int, b.Len())
	for i := range left {
		left[i] = i
	}
	// All that is the teacher's is asked at once, which keeps its server busy.
	var asked []question
	for n, r := range paths {
		var err error
		taken := left
		if n < len(paths)-1 {
			if taken, left, err = m.take(s, b, r, left); err != nil {
				return err
			}
		}
		if _, learns := r.To.Mind.(*Learner); learns { // which spends what the teacher's other calls leave
			if err, asked = m.ask(s, b, asked), nil; err != nil {
				return err
			}
		}
		questions, err := m.give(s, b, r.To, taken)
		if err != nil {
			return err
		}
		asked = append(asked, questions...)
	}
	return m.ask(s, b, asked)
}

// Instant reports whether all of a form goes to rules or one network, unaudited. Saved answers need the views that a model gets.
func (m *Mixture) Instant(_ *sim.Step, form sim.Form) bool {
	paths := m.Paths(form)
	to := paths[0].To
	_, instant := to.Mind.(Rules)
	if by, ok := to.Mind.(*Surrogate); ok {
		instant = by.trainees[form.Purpose()] != nil
	}
	return instant && len(paths) == 1 && !m.Audited(to) && !m.Cached(to)
}

// Network implements [sim.NetworkMind].
func (m *Mixture) Network(s *sim.Step, form sim.Form) (string, sim.Chances) {
	if by, ok := m.Paths(form)[0].To.Mind.(*Surrogate); ok && m.Instant(s, form) {
		return by.Name, by.trainees[form.Purpose()].Chances
	}
	return "", nil
}

// Audited reports whether some of what goes to a member is audited.
func (m *Mixture) Audited(to Member) bool {
	_, surrogate := to.Mind.(*Surrogate)
	return m.Audit > 0 && (surrogate || m.Cached(to))
}

// Cached reports whether the cache stands before a member.
func (m *Mixture) Cached(to Member) bool { return m.Cache != nil && to == m.Teacher }

// A question is a decision that is left for the teacher.
type question struct {
	index int
	// answered, if set, is called in order once the teacher has had its turn.
	answered func(reply)
}

// give has a member answer the decisions at some indexes, apart from those that
// are the teacher's to answer, which it returns.
func (m *Mixture) give(s *sim.Step, b sim.Batch, to Member, indexes []int) (questions []question, err error) {
	switch {
	case len(indexes) == 0:
		return nil, nil
	case m.Cached(to):
		return m.reuse(s, b, indexes)
	case to == m.Teacher:
		for _, i := range indexes {
			questions = append(questions, question{index: i})
		}
		return questions, nil
	case m.Audited(to):
		if questions, indexes, err = m.auditSurrogate(s, b, to.Mind.(*Surrogate), indexes); err != nil {
			return nil, err
		}
	}
	return questions, to.Decide(s, &subBatch{Batch: b, indexes: indexes})
}

func (m *Mixture) ask(s *sim.Step, b sim.Batch, questions []question) error {
	if len(questions) == 0 {
		return nil
	}
	slices.SortFunc(questions, func(a, b question) int { return a.index - b.index })
	asked := &subBatch{b, make([]int, len(questions)), make([]reply, len(questions))}
	for n, q := range questions {
		asked.indexes[n] = q.index
	}
	if err := m.Teacher.Decide(s, asked); err != nil {
		return err
	}
	for n, q := range questions {
		if q.answered != nil {
			q.answered(asked.replies[n])
		}
	}
	return nil
}

// Learn ends a step. Only here do the cache and the surrogates change, so no
// answer depends on how a step's decisions were batched.
func (m *Mixture) Learn(s *sim.Step) {
	if m.Cache != nil {
		m.Cache.settle()
	}
	if done := s.Index + 1; m.RetrainEvery == 0 || done%m.RetrainEvery != 0 || done == s.Clock.Steps {
		return
	}
	if m.Surrogate != nil {
		m.Surrogate.retrain(s)
	}
	for _, r := range m.Routes {
		if to, ok := r.To.Mind.(*Surrogate); ok {
			to.retrain(s)
		}
	}
}
