package analysis

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/sim"
)

// A Learning is how one kind of decision was shared between the model and a learned surrogate, over one cell's finished runs.
type Learning struct {
	Arm     string          `json:"arm"`
	Factors json.RawMessage `json:"factors"`
	Purpose string          `json:"purpose"`
	// Decisions counts all of the kind, of which ByModel were put to a language model, and BySurrogate to the surrogate.
	Decisions   int `json:"decisions"`
	ByModel     int `json:"by_model"`
	BySurrogate int `json:"by_surrogate"`
	// Examples is how many of the model's answers the surrogate had by the end of a run, on average.
	Examples int `json:"examples"`
	// Unfamiliar counts the surrogate's decisions that held something, such as a text, that hardly any example had.
	Unfamiliar int `json:"unfamiliar"`
	// ReusedTexts counts the texts that the model wrote for another agent. It is nil under record: metrics.
	ReusedTexts *int         `json:"reused_texts"`
	Fields      []FieldAudit `json:"fields"`

	Cell int `json:"-"` // in the plan

	runs int
	// What the surrogate's decisions rest on, as a number of examples: of any cell, and of this one.
	worth, ownWorth float64
}

func (l Learning) measuredBy(m sim.Metric) bool { return l.Purpose == m.World+"."+m.Kind }

// A lesson is a row of the table learning.
type lesson struct {
	Run                                  int64
	Purpose                              string
	Decisions, Examples, Own, Unfamiliar int
}

// learned lists the kinds of decision of each cell in which a learned surrogate answered, in order of cell and purpose.
type learned []Learning

func (all learned) of(cell int, purpose string) *Learning {
	if i := slices.IndexFunc(all, func(l Learning) bool { return l.Cell == cell && l.Purpose == purpose }); i >= 0 {
		return &all[i]
	}
	return nil
}

// readLearning sums up some runs.
func (r *Reader) readLearning(runs []Run) (learned, error) {
	all := learned{}
	if !slices.Contains(r.File.Tables(), "learning") {
		return all, nil
	}
	cells, lessons, sharing := cellsOf(runs), map[int]map[string][]lesson{}, Counts{}
	err := store.Each(r.File, func(l *lesson) {
		if cell, known := cells[l.Run]; known {
			if inner(lessons, cell)[l.Purpose] == nil {
				sharing[l.Purpose]++
			}
			lessons[cell][l.Purpose] = append(lessons[cell][l.Purpose], *l)
		}
	}, "SELECT run, purpose, decisions, examples, own, unfamiliar FROM learning WHERE decisions > 0 ORDER BY run, rowid")
	if err != nil {
		return nil, err
	}
	err = store.Each(r.File, func(d *struct {
		Run           int64
		Purpose, Mind string
		Count         int
	}) {
		cell, known := cells[d.Run]
		if !known || lessons[cell] == nil {
			return
		}
		if c := r.Plan.Cells[cell]; all.of(cell, d.Purpose) == nil {
			all = append(all, Learning{Arm: c.Arm, Factors: json.RawMessage(c.Factors), Purpose: d.Purpose, Fields: []FieldAudit{}, Cell: cell})
		}
		l := all.of(cell, d.Purpose)
		if l.Decisions += d.Count; IsModel(d.Mind) {
			l.ByModel += d.Count
		}
	}, "SELECT run, world || '.' || kind AS purpose, mind, sum(count) AS count FROM decisions GROUP BY 1, 2, 3")
	for i := range all {
		l := &all[i]
		l.runs = len(slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.Cell != l.Cell }))
		l.sumUp(lessons[l.Cell][l.Purpose], sharing[l.Purpose])
	}
	slices.SortFunc(all, func(a, b Learning) int { return cmp.Or(a.Cell-b.Cell, strings.Compare(a.Purpose, b.Purpose)) })
	return slices.DeleteFunc(all, func(l Learning) bool { return l.ByModel+l.BySurrogate == 0 }), err
}

// sumUp takes the kind's rows, and the number of cells that learned it.
func (l *Learning) sumUp(lessons []lesson, cells int) {
	last, all, own := map[int64]int{}, map[float64]int{}, map[float64]int{}
	for _, row := range lessons {
		l.BySurrogate, l.Unfamiliar, last[row.Run] = l.BySurrogate+row.Decisions, l.Unfamiliar+row.Unfamiliar, max(last[row.Run], row.Examples)
		all[max(float64(row.Examples), 1)] += row.Decisions
		// The examples in a surrogate's file belong to no cell, so each is given an equal part of them.
		own[max(float64(row.Own), float64(row.Examples)/float64(cells), 1)] += row.Decisions
	}
	for _, examples := range last {
		l.Examples += examples
	}
	if lessons != nil {
		l.Examples, l.worth, l.ownWorth = l.Examples/len(last), worth(all), worth(own)
	}
}

// worth is the size of one sample that is as good as a growing one, given the decisions that were made at each of its sizes.
// The errors of two decisions have a covariance of one over the larger of their samples, which holds the smaller.
func worth(decisions map[float64]int) float64 {
	var sum, before float64
	for _, size := range slices.Sorted(maps.Keys(decisions)) {
		n := float64(decisions[size])
		sum, before = sum+n*(n+2*before)/size, before+n
	}
	return before * before / sum
}

func (res *Results) addLearning(r *Reader) error {
	all, err := r.learning()
	if res.Learning = all; err != nil || len(all) == 0 {
		return err
	}
	for i, l := range all {
		if r.Plan.Cells[l.Cell].Record != "metrics" {
			all[i].ReusedTexts = new(0)
		}
		if kind := res.Health[l.Cell].Kinds[l.Purpose]; kind != nil {
			kind.learned = l.BySurrogate > 0
		}
	}
	return cmp.Or(all.countReused(r), res.addFieldAudits(r))
}

func (all learned) countReused(r *Reader) error {
	if !slices.Contains(r.File.Tables(), "reused_texts") {
		return nil
	}
	cells := cellsOf(r.Finished())
	return store.Each(r.File, func(texts *struct {
		Run     int64
		Purpose string
		Count   int
	}) {
		cell, finished := cells[texts.Run]
		if l := all.of(cell, texts.Purpose); finished && l != nil && l.ReusedTexts != nil {
			*l.ReusedTexts += texts.Count
		}
	}, "SELECT run, purpose, count(*) AS count FROM reused_texts GROUP BY 1, 2")
}

// Learned reports whether a learned surrogate answered in any of some cells, or with none named, in any at all.
func (res *Results) Learned(cells ...int) bool {
	return slices.ContainsFunc(res.Learning, func(l Learning) bool { return cells == nil || slices.Contains(cells, l.Cell) })
}

// HasNetwork reports whether a surrogate that gives no measure of its error, a small neural network, answered in a cell.
func (h Health) HasNetwork() bool {
	if !slices.ContainsFunc(h.Minds.Ranked(), IsSurrogate) { // which saves looking at every question of a survey
		return false
	}
	for _, kind := range h.Kinds {
		if !kind.learned && slices.ContainsFunc(kind.minds.Ranked(), IsSurrogate) {
			return true
		}
	}
	return false
}

// Sharing says in sentences what share of each kind of decision the model answered, over all cells that learned. It is empty if none did.
func (res *Results) Sharing() string {
	all, byModel, reused := Counts{}, Counts{}, 0
	for _, l := range res.Learning {
		all[l.Purpose] += l.Decisions
		byModel[l.Purpose] += l.ByModel
		reused += *cmp.Or(l.ReusedTexts, new(0))
	}
	if len(all) == 0 {
		return ""
	}
	words := "A surrogate that was learned from a model's saved answers decided in its place."
	if byModel.Total() > 0 {
		words = "The model answered " + Figure(float64(byModel.Total())) + " of " + Figure(float64(all.Total())) + " decisions (" +
			sharesByKind(byModel, all) + "), and a surrogate that was learned from its answers decided in its place."
	}
	if byModel.Total() > 0 && len(res.Plan.Cells) > 1 {
		words += " Conditions that asked the same shared a call."
	}
	if reused > 0 {
		words += " It reused " + counted(reused, "text") + " that the model wrote for other agents."
	}
	return words
}

// sharesByKind spells the shares of the commonest kinds.
func sharesByKind(part, all Counts) string {
	const mostNamed = 4
	var shares []string
	for i, purpose := range all.Ranked() {
		if i == mostNamed {
			shares = append(shares, "and "+counted(len(all)-i, "more kind"))
			break
		}
		shares = append(shares, Percent(float64(part[purpose])/float64(all[purpose]))+" of "+purpose)
	}
	return strings.Join(shares, ", ")
}
