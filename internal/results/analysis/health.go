package analysis

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/internal/agent/attitude"
	"github.com/throng/throng/internal/results/store"
)

// Health is how well one cell's runs went, finished or not.
type Health struct {
	Arm       string          `json:"arm"`
	Factors   json.RawMessage `json:"factors"`
	Decisions int             `json:"decisions"`
	Minds     Counts          `json:"minds"`   // decisions, by who was asked
	Missing   Counts          `json:"missing"` // decisions, by reason
	// Kinds has the decisions by purpose, as in "WORLD.KIND".
	Kinds   map[string]*Answering `json:"kinds"`
	Actions Counts                `json:"actions"` // that agents chose and that happened
	Refused Counts                `json:"refused"` // actions that the world refused, by action and reason
	Texts   int                   `json:"texts"`   // posts that have text
	Repeats int                   `json:"repeats"` // those whose wording had been posted before in their run

	incomplete []string // the Kinds that have missing answers, in order
}

// Counts is how often each of some things happened.
type Counts map[string]int

// Total adds up the counts.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

// Add adds other counts to these.
func (c Counts) Add(other Counts) {
	for name, n := range other {
		c[name] += n
	}
}

// Ranked lists the names, commonest first.
func (c Counts) Ranked() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
}

func (c Counts) String() string {
	parts := c.Ranked()
	for i, name := range parts {
		parts[i] = fmt.Sprintf("%d %s", c[name], name)
	}
	return strings.Join(parts, ", ")
}

// manyRefused is the share of a model's actions above which impossible ones are worth a warning.
const manyRefused = 0.2

// countDecisions starts each cell's health, which the outcomes' cautions rest on.
func (res *Results) countDecisions(r *Reader) error {
	res.Health = make([]Health, len(r.Plan.Cells))
	for i, c := range r.Plan.Cells {
		res.Health[i] = Health{
			Arm: c.Arm, Factors: json.RawMessage(c.Factors),
			Minds: Counts{}, Missing: Counts{}, Kinds: map[string]*Answering{}, Actions: Counts{}, Refused: Counts{},
		}
	}
	cells := cellsOf(r.Runs)
	return store.Each(r.File, func(d *struct {
		Run                       int64
		World, Kind, Mind, Status string
		First, Count              int
	}) {
		cell, known := cells[d.Run]
		if !known {
			return
		}
		h, purpose := &res.Health[cell], d.World+"."+d.Kind
		if h.Kinds[purpose] == nil {
			h.Kinds[purpose] = &Answering{Missing: Counts{}, world: d.World, minds: Counts{}}
		}
		h.Kinds[purpose].add(d.First, d.Mind, d.Status, d.Count)
		h.Minds[d.Mind] += d.Count
		if h.Decisions += d.Count; d.Status != "ok" {
			h.Missing[d.Status] += d.Count
			if at, listed := slices.BinarySearch(h.incomplete, purpose); !listed {
				h.incomplete = slices.Insert(h.incomplete, at, purpose)
			}
		}
	}, "SELECT run, world, kind, mind, status, min(step) AS first, sum(count) AS count FROM decisions GROUP BY 1, 2, 3, 4, 5")
}

// An activity is a sum of rows of that table.
type activity struct {
	Run                        int64
	Action, Suggested, Refusal string
	Scripted                   bool
	Count                      int
}

func (res *Results) addHealth(r *Reader) error {
	cells := cellsOf(r.Runs)
	err := errors.Join(
		store.Each(r.File, func(a *activity) {
			switch cell, known := cells[a.Run]; {
			case !known:
			case a.Scripted && a.Refusal != "":
				res.warn("The timeline's %s was refused (%s), so it did not happen as scripted.", a.Action, a.Refusal)
			case a.Refusal != "":
				res.Health[cell].Refused[a.Action+": "+a.Refusal] += a.Count
			case !a.Scripted:
				res.Health[cell].Actions[a.Action] += a.Count
			}
		}, `SELECT run, action, coalesce(error, '') AS refusal, source = 'timeline' AS scripted, sum(count) AS count FROM activity
			WHERE action != 'no_answer' AND world != ? AND source != 'bot' GROUP BY 1, 2, 3, 4`, attitude.Name),
		store.Each(r.File, func(live *struct{ Run, Count int }) {
			res.warn("Run %d was given %d live entries while it was under way, which are not in the study; the table live lists them.", live.Run, live.Count)
		}, "SELECT run, count(*) AS count FROM live GROUP BY 1"),
		res.countRepeats(r),
	)
	for i, h := range res.Health {
		res.warnOfMissing(i)
		res.warnOfRefusals(r.Plan.Cells[i], h)
	}
	return errors.Join(err, res.addSuggestions(r), res.warnOfDegeneracy(r), res.warnOfSilence(r), res.addWorldWarnings(r))
}

// Asked is how many decisions the cell's missing answers are judged against: all but those of a learned surrogate.
func (h Health) Asked() (asked int) {
	for _, kind := range h.Kinds {
		_, of := kind.judged()
		asked += of
	}
	return asked
}

// HealthTotal adds up the cells' decisions, minds, missing answers and actions.
func (res *Results) HealthTotal() Health {
	total := Health{Minds: Counts{}, Missing: Counts{}, Actions: Counts{}}
	for _, h := range res.Health {
		total.Decisions += h.Decisions
		total.Minds.Add(h.Minds)
		total.Missing.Add(h.Missing)
		total.Actions.Add(h.Actions)
	}
	return total
}

// inCell places a warning in a cell, unless the study has no other.
func (res *Results) inCell(c Cell) string {
	if len(res.Plan.Cells) > 1 {
		return " in " + c.Label()
	}
	return ""
}

// warnOfRefusals reports actions that the world found impossible.
func (res *Results) warnOfRefusals(c Cell, h Health) {
	if share := float64(h.Refused.Total()) / float64(h.Refused.Total()+h.Actions.Total()); c.HasModel() && share > manyRefused {
		res.warn("%.0f%% of chosen actions%s were impossible (%s).", 100*share, res.inCell(c), h.Refused)
	}
}

// warnOfSilence reports timeline entries that did nothing.
func (res *Results) warnOfSilence(r *Reader) error {
	return store.Each(r.File, func(entry *struct {
		Action string
		Unmet  bool
		Runs   int
	}) {
		what := "reached no agent, because none passed its filter"
		if entry.Unmet {
			what = "never fired, because its condition was not met"
		}
		res.warn("In %d of %d runs, the timeline's %s %s.", entry.Runs, len(r.Runs), entry.Action, what)
	}, `SELECT action, agents IS NULL AS unmet, count(DISTINCT run) AS runs FROM interventions
		WHERE agents IS NULL OR agents = 0 AND (action != 'set' OR world = ?) GROUP BY 1, 2`, attitude.Name)
}
