package analysis

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/internal/store"
)

// Health is how well one cell's runs went, finished or not.
type Health struct {
	Arm       string          `json:"arm"`
	Factors   json.RawMessage `json:"factors"`
	Decisions int             `json:"decisions"`
	Minds     Counts          `json:"minds"`   // decisions, by who was asked
	Missing   Counts          `json:"missing"` // decisions, by reason
	Actions   Counts          `json:"actions"` // that agents chose and that happened
	Refused   Counts          `json:"refused"` // actions that the world refused, by action and reason
	Texts     int             `json:"texts"`   // posts that have text
	Repeats   int             `json:"repeats"` // those whose text had been posted before in their run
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

// The shares above which health is worth a warning.
const (
	manyMissing = 0.05
	manyRepeats = 0.3
	manyRefused = 0.2
)

func (res *Results) addHealth(r *Reader) error {
	res.Health = make([]Health, len(r.Plan.Cells))
	for i, c := range r.Plan.Cells {
		res.Health[i] = Health{Arm: c.Arm, Factors: json.RawMessage(c.Factors), Minds: Counts{}, Missing: Counts{}, Actions: Counts{}, Refused: Counts{}}
	}
	of := map[int64]*Health{}
	for _, run := range r.Runs {
		of[run.ID] = &res.Health[run.Cell]
	}
	var run int64
	var name, mind, refusal string
	var count, distinct int
	var scripted bool
	// A study that is being extended may have runs that were not there a moment ago.
	known := func(each func(h *Health)) func() {
		return func() {
			if h := of[run]; h != nil {
				each(h)
			}
		}
	}
	err := errors.Join(
		r.File.Each([]any{&run, &mind, &name, &count}, known(func(h *Health) {
			h.Minds[mind] += count
			if h.Decisions += count; name != "ok" {
				h.Missing[name] += count
			}
		}), "SELECT run, mind, status, sum(count) FROM decisions GROUP BY 1, 2, 3"),
		r.File.Each([]any{&run, &name, &refusal, &scripted, &count}, known(func(h *Health) {
			switch {
			case scripted && refusal != "":
				res.warn("The timeline's %s was refused (%s), so it did not happen as scripted.", name, refusal)
			case refusal != "":
				h.Refused[name+": "+refusal] += count
			case !scripted:
				h.Actions[name] += count
			}
		}), `SELECT run, action, coalesce(error, ''), source = 'timeline', sum(count) FROM activity
			WHERE action != 'no_answer' AND world != 'psyche' AND source != 'bot' GROUP BY 1, 2, 3, 4`),
		r.File.Each([]any{&name, &count}, func() {
			res.warn("Up to %d rows of the timeline's tables were never played (%s), because the run ended first.", count, name)
		}, "SELECT name, CAST(max(value) AS INTEGER) FROM metrics WHERE name GLOB '*.unplayed_rows' AND value > 0 GROUP BY 1"),
		r.File.Each([]any{&run, &count}, func() {
			res.warn("Run %d was given %d live entries while it was under way, which are not in the study; the table live lists them.", run, count)
		}, "SELECT run, count(*) FROM live GROUP BY 1"),
		r.File.Each([]any{&run, &count, &distinct}, known(func(h *Health) {
			h.Texts, h.Repeats = h.Texts+count, h.Repeats+count-distinct
		}), `SELECT run, sum(times), count(DISTINCT lower(text)) FROM
			(SELECT run, content_id, count(*) AS times FROM _posts NOT INDEXED WHERE source = 'agent' AND kind != 'repost' GROUP BY 1, 2)
			JOIN _texts ON id = content_id WHERE text != '' GROUP BY 1`),
	)
	for i, h := range res.Health {
		res.warnOfHealth(r.Plan.Cells[i], h)
	}
	return errors.Join(err, res.warnOfSilence(r), res.warnOfAltText(r))
}

// Answerers lists the minds that were asked for decisions, busiest first.
func (res *Results) Answerers() []string {
	total := Counts{}
	for _, h := range res.Health {
		for mind, n := range h.Minds {
			total[mind] += n
		}
	}
	return total.Ranked()
}

// inCell places a warning in a cell, unless the study has no other.
func (res *Results) inCell(c Cell) string {
	if len(res.Plan.Cells) > 1 {
		return " in " + c.Label()
	}
	return ""
}

func (res *Results) warnOfHealth(c Cell, h Health) {
	in := res.inCell(c)
	if share := float64(h.Missing.Total()) / float64(h.Decisions); share > manyMissing {
		res.warn("%.0f%% of decisions%s have no answer (%s). They are left out, which biases results if they are not missing at random.", 100*share, in, h.Missing)
	}
	if stranded := h.Refused["go: every way there is closed"]; stranded > 0 {
		res.warn("%d trips%s could not be made, because every way was closed, even on foot. To leave a closed road open to walkers, give cars_only.", stranded, in)
	}
	if !c.HasModel() { // then text is talking points, and repeats by design
		return
	}
	if share := float64(h.Repeats) / float64(h.Texts); share > manyRepeats {
		res.warn("%.0f%% of posts%s duplicate an earlier one word for word.", 100*share, in)
	}
	if share := float64(h.Refused.Total()) / float64(h.Refused.Total()+h.Actions.Total()); share > manyRefused {
		res.warn("%.0f%% of chosen actions%s were impossible (%s).", 100*share, in, h.Refused)
	}
}

// warnOfSilence reports timeline entries that did nothing.
func (res *Results) warnOfSilence(r *Reader) error {
	var action string
	var unmet bool
	var runs int
	return r.File.Each([]any{&action, &unmet, &runs}, func() {
		what := map[bool]string{true: "never fired, because its condition was not met", false: "reached no agent, because none passed its filter"}[unmet]
		res.warn("In %d of %d runs, the timeline's %s %s.", runs, len(r.Runs), action, what)
	}, `SELECT action, agents IS NULL, count(DISTINCT run) FROM interventions
		WHERE agents IS NULL OR agents = 0 AND (action != 'set' OR world = 'psyche') GROUP BY 1, 2`)
}

// Spending is the calls made of one model for one purpose. Arms share calls
// until they differ, so they are not counted by arm.
type Spending struct {
	Model     string   `json:"model"`
	ServedBy  string   `json:"served_by"` // as the server named itself
	Purpose   string   `json:"purpose"`
	Calls     int      `json:"calls"`
	TokensIn  int64    `json:"tokens_in"`
	TokensOut int64    `json:"tokens_out"`
	CostUSD   *float64 `json:"cost_usd"` // nil if a price is unknown
}

func (res *Results) addSpending(r *Reader) error {
	spending, err := store.Select(r.File, func(s *Spending) []any {
		return []any{&s.Model, &s.Purpose, &s.ServedBy, &s.Calls, &s.TokensIn, &s.TokensOut, &s.CostUSD}
	}, `SELECT model, purpose, coalesce(group_concat(DISTINCT nullif(served_by, '')), ''), count(*), sum(tokens_in), sum(tokens_out),
		CASE count(*) WHEN count(cost_usd) THEN sum(cost_usd) END FROM calls GROUP BY 1, 2`)
	res.Spending = append([]Spending{}, spending...)
	return err
}
