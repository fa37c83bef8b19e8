package cluster

import (
	"fmt"

	"github.com/throng/throng/internal/llm"
)

// How a try at a job can end.
const (
	done    = "done"
	failed  = "failed"
	lost    = "lost"
	stopped = "stopped"
)

// mostTries is how often a job, or all jobs in a row, may fail before the study stops.
const mostTries = 5

// A workerRecord is how a worker has done.
type workerRecord struct {
	proven   bool // it has finished a job, so a failure may be the job's fault
	failures int  // since anyone did
}

func (c *Coordinator) finish(name string, l *lease, e jobResult) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.leases, name)
	current := l.ctx.Err() == nil
	switch l.release(); {
	case !current:
	case l.fault != nil:
		c.end(l.job, l.fault)
	case e.Returned:
		c.Log.Info("a worker gave a job back", "worker", l.worker, "job", l.job.id)
	case e.Failure != "":
		c.retry(l, failed, e)
	default:
		c.Metrics.jobs.WithLabelValues(string(c.kind), done).Inc()
		c.Log.Log(c.ctx, routine(c.kind), "a job is done", "worker", l.worker, "job", l.job.id, "kind", c.kind)
		for _, r := range c.workers {
			r.failures = 0
		}
		c.workers[l.worker].proven, l.job.values = true, e.Values
		c.end(l.job, nil)
	}
}

// retry counts a try that failed, and ends the job if no other is likely to do better. So one
// broken worker does not stop a study, and neither does a study go on in vain. The caller holds the lock.
func (c *Coordinator) retry(l *lease, outcome string, e jobResult) {
	j, r := l.job, c.workers[l.worker]
	c.Metrics.jobs.WithLabelValues(string(c.kind), outcome).Inc()
	c.Log.Warn("a worker did not finish a job", "worker", l.worker, "job", j.id, "outcome", outcome, "error", e.Failure)
	if r.failures++; r.proven || outcome == lost {
		j.tries++
	}
	if j.tries < mostTries && (outcome == lost || !c.stuck()) {
		return
	}
	what := "a batch of calls"
	if j.assignment != nil {
		what = j.assignment.String()
	} else if j.trial != nil {
		what = "a trial"
	}
	err := fmt.Errorf("%d tries failed, the last by worker %s at %s: %s", mostTries, l.worker, what, e.Failure)
	if e.Temporary {
		err = &llm.PauseError{Reason: err.Error()}
	}
	c.end(j, err)
}

// stuck reports whether try after try has failed, and only those who failed are at work.
func (c *Coordinator) stuck() bool {
	for _, l := range c.leases {
		if l.job.holder == l && c.workers[l.worker].failures == 0 {
			return false
		}
	}
	failures := 0
	for _, r := range c.workers {
		failures += r.failures
	}
	return failures >= mostTries
}
