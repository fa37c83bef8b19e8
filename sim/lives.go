package sim

import (
	"fmt"
	"slices"
	"sync"
)

// Lives follows a running study's rows for its worlds' accounts. It steps after every world that adds any. It keeps nothing unless
// some form that wants a life has to be put into words, and it needs no record level, so no answer depends on that.
type Lives struct {
	// Also, if set, may have each world follow further rows, which [Step.CatchUp] hands over.
	Also func(World, *Past)

	mu       sync.Mutex
	accounts []func(Agent) []string
	feeds    []feed
	unstored []*Rows // details that are made only for it
}

// A feed hands one table's rows to one source.
type feed struct {
	Source
	rows    *Rows
	columns []int
	taken   int // of this step's rows
}

// Start does nothing, since the run has no mind yet.
func (l *Lives) Start(*Env) error { return nil }

// Prepare has each world say what it follows.
func (l *Lives) Prepare(s *Step) error {
	r := s.run
	wanted := slices.ContainsFunc(r.catalog.Forms, func(f Form) bool { return f.Life && s.everWorded(f) })
	for _, w := range r.config.Worlds {
		past := &Past{World: w.Name, Clock: s.Clock, Name: r.config.People.Name, Fill: r.fill}
		if biographer, ok := w.World.(Biographer); ok && wanted {
			past.Introduce = func(a Agent) string { return Introduce(r.config.People, a) }
			if reporter, ok := w.World.(Reporter); ok {
				past.Declared = reporter.Results(w.Name)
			}
			l.accounts = append(l.accounts, biographer.Life(past))
		}
		if l.Also != nil {
			l.Also(w.World, past)
		}
		for _, source := range past.Sources {
			r.fail(l.connect(r, w.Name, source))
		}
	}
	return nil
}

// everWorded reports whether a form may be put to a model. An arm changes its mind once at most.
func (s *Step) everWorded(f Form) bool {
	mind, local := s.run.config.Mind.(LocalMind)
	last := *s
	last.Index = s.Clock.Steps - 1
	return !local || !mind.Instant(s, f) || !mind.Instant(&last, f)
}

func (r *Run) fill(text string) func(Agent) string {
	fill, err := r.config.Template(text)
	r.fail(err)
	return fill
}

// connect prefers an ordinary table to a detail of the same name.
func (l *Lives) connect(r *Run, world string, source Source) error {
	f := feed{Source: source}
	for _, rows := range r.tables {
		if rows.Table == source.Table && (f.rows == nil || f.rows.detail) {
			f.rows = rows
		}
	}
	for _, name := range source.Columns {
		i := -1
		if f.rows != nil {
			i = slices.IndexFunc(f.rows.Columns, func(c Column) bool { return c.Name == name })
		}
		if f.columns = append(f.columns, i); i < 0 {
			return fmt.Errorf("the Life of %s follows the column %s of the table %s, which no world has declared", world, name, source.Table)
		}
	}
	if f.rows.detail && !f.rows.stored {
		f.rows.stored, l.unstored = true, append(l.unstored, f.rows)
	}
	f.rows.discarded, l.feeds = false, append(l.feeds, f)
	return nil
}

// Step takes the rest of the step's rows, before they are committed.
func (l *Lives) Step(s *Step) error {
	l.catchUp(s)
	for i := range l.feeds {
		l.feeds[i].taken = 0
	}
	for _, rows := range l.unstored {
		rows.take()
	}
	return nil
}

func (l *Lives) catchUp(s *Step) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range l.feeds {
		f := &l.feeds[i]
		for values := make([]any, len(f.columns)); f.taken < f.rows.Len; f.taken++ {
			for j, column := range f.columns {
				values[j] = f.rows.Columns[column].value(f.taken)
			}
			f.Take(s.Index, values)
		}
	}
}

func (c *Column) value(i int) any {
	switch {
	case c.Null(i):
		return nil
	case c.Type == Text:
		return c.Texts[i]
	case c.Type == Number:
		return c.Numbers[i]
	}
	return c.Integers[i]
}

// Life is [TellLife] for an agent of the run, as of now. It is safe for concurrent use while no rows are being added.
func (s *Step) Life(a Agent, known string) string {
	l := s.lives()
	l.catchUp(s)
	return TellLife(l.accounts, a, known)
}

// CatchUp hands the step's rows so far to all that follow them.
func (s *Step) CatchUp() { s.lives().catchUp(s) }

func (s *Step) lives() *Lives {
	for _, w := range s.run.config.Worlds {
		if l, ok := w.World.(*Lives); ok {
			return l
		}
	}
	return &Lives{}
}
