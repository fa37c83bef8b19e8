package distill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/mind"
	"github.com/throng/throng/internal/people"
	"github.com/throng/throng/internal/surrogate"
	"github.com/throng/throng/sim"
)

// A Class puts a sample's situations to a language model. Without one they keep
// the answers that rules gave.
type Class struct {
	Teacher mind.Completer
	// MaxFailures is the share of missing answers above which it stops.
	MaxFailures float64

	waiting []*situation
	mu      sync.Mutex
	settled int
	missing map[string]int // by reason
}

// unlabelled is why an answer that no label stands for is left out.
const unlabelled = "unlabelled"

// Recall takes the answers that were recorded before, and returns how many are
// still to be asked for. It makes no call.
func (c *Class) Recall(ctx context.Context, sample *Sample) (int, error) {
	c.missing = map[string]int{}
	for _, subject := range sample.Subjects {
		for _, s := range slices.Concat(subject.heldOut, subject.taught) {
			if err := c.ask(ctx, s, true); errors.Is(err, llm.ErrNotRecorded) {
				c.waiting = append(c.waiting, s)
			} else if err != nil {
				return 0, err
			}
		}
	}
	return len(c.waiting), nil
}

// Ask asks for the answers that Recall did not find.
func (c *Class) Ask(ctx context.Context) error {
	const fewest = 50 // answers to judge by, unless they are all there are
	err := mind.Each(len(c.waiting), c.Teacher.Concurrency(), func(i int) error {
		if err := c.judge(fewest); err != nil {
			return err
		}
		return c.ask(ctx, c.waiting[i], false)
	})
	return cmp.Or(err, c.judge(0))
}

func (c *Class) ask(ctx context.Context, s *situation, offline bool) error {
	request := s.request
	request.Offline, request.Origin.Run = offline, -1
	reply, err := c.Teacher.Complete(ctx, request)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settled++
	if reply.Status != llm.OK {
		s.decision.Close(0, sim.Unasked, 0) // which drops the rule's answer
		c.missing[reply.Status]++
	} else if label, _ := s.decision.Label(0); label == sim.NoLabel {
		c.missing[unlabelled]++
	}
	return nil
}

// Progress counts the situations that have been answered or found missing, and
// the missing. It may be called at any time.
func (c *Class) Progress() (settled, missing int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, count := range c.missing {
		missing += count
	}
	return c.settled, missing
}

// A MissingError says that too many answers are missing to learn from the rest.
type MissingError struct {
	Missing, Asked int
	Reasons        string
	Commonest      string
}

func (e *MissingError) Error() string {
	return fmt.Sprintf("%d of %d situations have no answer (%s)", e.Missing, e.Asked, e.Reasons)
}

func (c *Class) judge(fewest int) error {
	if settled, missing := c.Progress(); settled >= fewest && float64(missing) > c.MaxFailures*float64(settled) {
		return c.Missing()
	}
	return nil
}

// Missing describes the missing answers, or is nil if there are none.
func (c *Class) Missing() *MissingError {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.missing) == 0 {
		return nil
	}
	reasons := slices.SortedFunc(maps.Keys(c.missing), func(a, b string) int { return cmp.Or(c.missing[b]-c.missing[a], cmp.Compare(a, b)) })
	e := &MissingError{Asked: c.settled, Commonest: reasons[0]}
	for i, reason := range reasons {
		e.Missing, reasons[i] = e.Missing+c.missing[reason], fmt.Sprint(c.missing[reason], " ", reason)
	}
	e.Reasons = strings.Join(reasons, ", ")
	return e
}

// Train learns from the subject's situations that have an answer.
func (s *Subject) Train(draws sim.Draws) (*surrogate.Network, error) {
	var courses []surrogate.Course
	courseOf := func(pool *people.Pool) *surrogate.Course {
		i := slices.IndexFunc(courses, func(c surrogate.Course) bool { return c.Pool == pool })
		if i < 0 {
			i, courses = len(courses), append(courses, surrogate.Course{Pool: pool})
		}
		return &courses[i]
	}
	var taught, heldOut int
	for i, situation := range slices.Concat(s.taught, s.heldOut) {
		lesson := surrogate.Lesson{Inputs: situation.inputs}
		if lesson.Label, lesson.Unchanged = situation.decision.Label(0); lesson.Label == sim.NoLabel {
			continue
		}
		if c := courseOf(situation.pool); i < len(s.taught) {
			c.Lessons, taught = append(c.Lessons, lesson), taught+1
		} else {
			c.HeldOut, heldOut = append(c.HeldOut, lesson), heldOut+1
		}
	}
	if min(taught, heldOut) < surrogate.FewestLessons {
		return nil, fmt.Errorf("%s has %d answers to learn from and %d to test on, and needs %d of each; raise --samples and --held-out, or leave it out with --only",
			s.Form.Purpose(), taught, heldOut, surrogate.FewestLessons)
	}
	return surrogate.Train(s.Form, courses, draws), nil
}
