package cluster

import (
	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/llm"
	"github.com/throng/throng/internal/runner"
)

// A request goes from a worker to a coordinator. It is repeated until it is
// answered, and carried out once. Its fields up to Op, and a response's, must
// stay as they are, so that one version can turn away another.
type request struct {
	Job, Worker, Build, Processor string
	Lease                         string // which the worker names
	N, Oldest                     uint64 // this request's number in the lease, and the least that is unanswered
	Op                            string
	Body                          payload
}

type response struct {
	Verdict verdict
	Error   string
	Body    payload
}

type verdict string

const (
	granted  verdict = ""
	pending  verdict = "pending"  // ask again
	refused  verdict = "refused"  // the job cannot go on
	obsolete verdict = "obsolete" // the job is done, or no longer wanted
	taken    verdict = "taken"    // another worker has the job, or should
	foreign  verdict = "foreign"  // the worker is of another version
)

// An op is one thing that a worker can ask, with the types of its request and response.
type op[In, Out any] string

type none struct{}

var (
	opTake   = op[none, task]("take")
	opBeat   = op[none, none]("beat")
	opSteps  = op[stepBatch, none]("steps")
	opFinish = op[jobResult, none]("finish")

	// These are the journal's methods.
	opFind        = op[llm.Key, *llm.Call]("find")
	opReserve     = op[llm.Call, int64]("reserve")
	opSettle      = op[llm.Call, none]("settle")
	opRelease     = op[int64, none]("release")
	opValue       = op[string, *namedValue]("value")
	opKeep        = op[namedValue, []byte]("keep")
	opVectors     = op[embedding, [][]float32]("vectors")
	opSaveVectors = op[embedding, none]("save vectors")
	opWarn        = op[string, none]("warn")
)

// A task is what a job is: calls, or a run or a trial of a study.
type task struct {
	Calls []llm.RemoteCall
	Run   *runner.JobSpec
	Trial *engine.Trial
	Study payload
}

type bundle struct {
	runner.Bundle
	Surrogate []byte // that answers in trials, or nil
}

type stepBatch []runner.RemoteStep

func (bundle) bulky()    {}
func (stepBatch) bulky() {}

// A jobResult says how a worker's try at a job ended.
type jobResult struct {
	Failure   string    // empty if the job is done, or only given back
	Temporary bool      // the failure is of keys, servers or settings, which can be mended
	Returned  bool      // because the worker is stopping
	Values    []float64 // of a trial
}

type namedValue struct {
	Name  string
	Value []byte
}

type embedding struct {
	Model   string
	Texts   []string
	Vectors [][]float32
}
