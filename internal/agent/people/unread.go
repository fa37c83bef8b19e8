package people

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A study of a long file uses few of its columns, and which ones is known only once it has been built.
// So a column of such a file is at first only described, from the file's head, and is read when it is used.

// A backlog is what it takes to read a file's columns late.
type backlog struct {
	mu sync.Mutex
	// survey has a pool of its own, which takes the notes.
	survey survey
	// steps are what has been done to the columns that were read, such as leaving out rows.
	steps     []func(*column)
	concluded bool
}

// An unreadColumn is where a column's cells are to be found.
type unreadColumn struct {
	*backlog
	index int
	done  bool
	fault error
}

// isNeeded reports whether loading a population looks at a column's cells, even if the study does not use it.
func (s *survey) isNeeded(i int) bool {
	return i == s.numbers || isOneOf(s.Header[i], slices.Concat(nameColumns, storyColumns, []string{followsColumn, "role"})...)
}

var notWords = regexp.MustCompile(`[^\pL\pM\pN]+`)

// mentioned returns a test of whether a text holds a column's name, in any case and with any marks between its words.
func mentioned(text string) func(name string) bool {
	spaced := func(text string) string { return notWords.ReplaceAllString(" "+strings.ToLower(text)+" ", " ") }
	text = spaced(text)
	return func(name string) bool { return strings.Contains(text, spaced(name)) }
}

// preview describes a column from the file's head, and has no cells. It is nil if the head shows a fault, which only the whole can confirm.
func (b *backlog) preview(head survey, i int) *column {
	_ = head.Load(i) // without room, its cells are coded each time that they are asked for
	defer head.Unload(i)
	c, err := head.column(i)
	if err != nil {
		return nil
	}
	c.cells, c.unread, c.private = cells{}, &unreadColumn{backlog: b, index: i}, i == head.ids || head.Metadata(i)
	return c
}

// read gives a column its cells, unless it has them. It is safe for concurrent use.
func (c *column) read() error {
	u := c.unread
	if u == nil {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.done {
		return u.fault
	}
	whole, err := u.survey.read(u.index)
	if u.done, u.fault = true, err; err != nil {
		return err
	}
	c.Type, c.Labels, c.ticked, c.private, c.cells = whole.Type, whole.Labels, whole.ticked, whole.private, whole.cells
	for _, step := range u.steps {
		step(c)
	}
	return nil
}

// fetch reads some columns in one pass over their file.
func (p *Pool) fetch(wanted func(*column) bool) error {
	columns := slices.DeleteFunc(slices.Clone(p.columns), func(c *column) bool { return !c.waits() || !wanted(c) })
	var places []int
	for _, c := range columns {
		places = append(places, c.unread.index)
	}
	if places == nil {
		return nil
	}
	err := p.backlog.survey.Load(places...)
	for i := 0; err == nil && i < len(columns); i++ {
		err = columns[i].read()
	}
	return err
}

// waits reports whether a column's cells are still in their file.
func (c *column) waits() bool { return c.unread != nil && (!c.unread.done || c.unread.fault != nil) }

// eachColumn does something to each column: now, or when it is read.
func (p *Pool) eachColumn(step func(*column)) {
	for _, c := range p.columns {
		if !c.waits() {
			step(c)
		}
	}
	if p.backlog != nil {
		p.backlog.steps = append(p.backlog.steps, step)
	}
}

// closeBacklog is for when no more columns will be read. The pool keeps the notes on those that were.
func (p *Pool) closeBacklog() {
	b := p.backlog
	if b == nil {
		return
	}
	if !b.concluded { // by a pool of another size
		b.survey.conclude("of the columns that the study uses ")
		b.concluded = true
	}
	p.notes, p.sourceNotes, p.backlog = p.Notes(), p.sourceNotes+len(b.survey.pool.notes), nil
	for _, c := range p.columns {
		c.unread = nil
	}
}
