package analysis

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/throng/throng/internal/engine/probe"
	"github.com/throng/throng/internal/results/store"
)

// An answerSheet is one probe's rows of the table answers in one run, in order. Most are alike, so each distinct answer is held once.
type answerSheet struct {
	rows     []answerRow
	distinct []givenAnswer
}

type answerRow struct{ step, agent, answer int32 }

type givenAnswer struct {
	probe.Answer
	ok bool // false if it is missing
}

// answers returns a probe's answers by run. The table has no index, so one pass reads those of every probe that the plan needs.
func (r *Reader) answers(name string) (map[int64]answerSheet, error) {
	if _, read := r.sheets[name]; !read {
		names := slices.DeleteFunc(append(r.probesByAgent(), name), func(name string) bool { return r.sheets[name] != nil })
		if err := r.readSheets(names); err != nil {
			return nil, err
		}
	}
	return r.sheets[name], nil
}

// probesByAgent lists the probes of which the outcomes, and the comparisons with people, need each agent's answer.
func (r *Reader) probesByAgent() (names []string) {
	for _, o := range r.Plan.Outcomes {
		if m := r.Plan.Metric(o.Metric); m.World == probe.Name && r.byAgent(o, m) {
			names = append(names, Subject(m))
		}
		names = append(names, o.By...)
	}
	for _, h := range r.Plan.Humans {
		names = append(names, h.Probe)
	}
	return names
}

func (r *Reader) readSheets(names []string) error {
	span, err := r.File.Whole("answers")
	if err != nil {
		return err
	}
	type sheetKey struct{ run, probe store.Cell }
	writers := map[sheetKey]*sheetWriter{}
	var key sheetKey
	var writer *sheetWriter
	rows := store.Selection{Table: "answers", Span: span, Columns: []string{"run", "probe", "step", "agent", "value", store.Exact("number"), "status"}}
	if r.leavesOut(names) { // a filter that passes every row would only add time
		listed, _ := json.Marshal(names) // texts
		rows.Where, rows.Args = "probe IN (SELECT value FROM json_each(?))", []any{string(listed)}
	}
	err = r.File.EachRow(rows, func(row []store.Cell) {
		if next := (sheetKey{row[0], row[1]}); next != key {
			if key, writer = next, writers[next]; writer == nil {
				writer = &sheetWriter{numbers: map[[3]store.Cell]int32{}}
				writers[key] = writer
			}
		}
		writer.add(row[2].Int(), row[3].Int(), [3]store.Cell(row[4:]))
	})
	if err != nil {
		return err
	}
	for _, name := range names {
		inner(r.sheets, name)
	}
	for key, w := range writers {
		inner(r.sheets, strings.Clone(string(key.probe)))[int64(key.run.Int())] = w.answerSheet
	}
	return nil
}

// leavesOut reports whether some cell has a probe that is not among the names.
func (r *Reader) leavesOut(names []string) bool {
	names = slices.Sorted(slices.Values(names))
	other := func(name string) bool { _, listed := slices.BinarySearch(names, name); return !listed }
	return slices.ContainsFunc(r.Plan.Cells, func(c Cell) bool { return c.probesThat(other) != nil })
}

type sheetWriter struct {
	answerSheet
	numbers map[[3]store.Cell]int32 // of the distinct answers
}

// add takes an answer as its value, number and status.
func (w *sheetWriter) add(step, agent int, answer [3]store.Cell) {
	n, known := w.numbers[answer]
	if !known {
		n = int32(len(w.distinct))
		w.numbers[answer] = n
		w.distinct = append(w.distinct, givenAnswer{probe.Answer{Text: strings.Clone(string(answer[0])), Number: answer[1].Float()}, answer[2] == "ok"})
	}
	w.rows = append(w.rows, answerRow{int32(step), int32(agent), n})
}
