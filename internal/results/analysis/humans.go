package analysis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
)

// A Comparison holds one cell's last answers to a probe against real people's.
type Comparison struct {
	Probe   string          `json:"probe"`
	File    string          `json:"file"`
	Arm     string          `json:"arm"`
	Factors json.RawMessage `json:"factors"`
	People  int             `json:"people"` // who gave an answer
	Answers int             `json:"answers"`
	// Distance is the total variation between choices, from 0 to 1, or the earth
	// mover's distance between numbers, in their own unit.
	Distance float64 `json:"distance"`
	// SpreadRatio is the agents' spread over the people's: standard deviations,
	// or for choices their Gini-Simpson diversity. It is nil if people do not vary.
	SpreadRatio *float64 `json:"spread_ratio"`
	Rows        []Beside `json:"rows"`
}

// Beside is one share, or the mean, for agents and for people.
type Beside struct {
	Metric    string   `json:"metric"`
	Simulated float64  `json:"simulated"`
	Human     Interval `json:"human"`
	// Corrected is the prediction-powered estimate, if people are matched to agents.
	Corrected *Interval `json:"corrected"`
}

func matchVariable(scope formula.Scope, name string) (formula.Variable, bool) {
	for _, v := range slices.Backward(scope) {
		if tables.Key(v.Name) == tables.Key(name) {
			return v, true
		}
	}
	return formula.Variable{}, false
}

func (res *Results) addHumans(r *Reader) error {
	for _, h := range r.Plan.Humans {
		p, human, err := loadHumans(h, r.Plan, &r.humans, res.warn)
		if err != nil {
			return err
		}
		byCell, err := lastReplies(r, h, p)
		if err != nil {
			return err
		}
		for i, simulated := range byCell {
			own, _ := r.Plan.Cells[i].Probe(p.Name)
			if len(simulated) == 0 || h.Arm != "" && h.Arm != r.Plan.Cells[i].Arm {
				continue
			}
			if !own.sameScale(p) {
				res.warn("In %s, probe %s is not compared with people, because its range or type differs.", r.Plan.Cells[i].Label(), p.Name)
				continue
			}
			c := compare(p, simulated, human, h.Match != "")
			c.Rows = slices.DeleteFunc(c.Rows, func(b Beside) bool { // another cell's choices, unless people made them
				return !p.Numeric && b.Human.Estimate == 0 && own.choice(strings.TrimPrefix(b.Metric, p.Name+".")) < 0
			})
			c.File, c.Arm, c.Factors = h.File, r.Plan.Cells[i].Arm, json.RawMessage(r.Plan.Cells[i].Factors)
			if h.Match != "" && c.Rows[0].Corrected == nil {
				res.warn("There is no corrected estimate for %s: "+
					"it needs at least two agents who are matched to a person in %s, and two who are not.", p.Name, h.File)
			}
			res.Humans = append(res.Humans, c)
		}
	}
	return nil
}

// lastReplies returns each cell's answers at its last step, over all replicates.
func lastReplies(r *Reader, h study.Humans, p Probe) ([][]reply, error) {
	sheets, err := r.answers(p.Name)
	if err != nil {
		return nil, err
	}
	byCell := make([][]reply, len(r.Plan.Cells))
	for _, run := range r.Finished() {
		society, err := r.Society(run)
		if err != nil {
			return nil, err
		}
		sheet := sheets[run.ID]
		for _, row := range sheet.rows {
			if a := sheet.distinct[row.answer]; a.ok && int(row.step) == run.Steps-1 && (p.Numeric || p.choice(a.Text) >= 0) {
				byCell[run.Cell] = append(byCell[run.Cell], agentReply(society, int(row.agent), a, h, p))
			}
		}
	}
	return byCell, nil
}

func agentReply(s *Society, agent int, a givenAnswer, h study.Humans, p Probe) reply {
	given := reply{value: a.Number, weight: s.Weights[agent]}
	if !p.Numeric {
		given.value = float64(p.choice(a.Text))
	}
	if v, ok := matchVariable(s.Scope, h.Match); ok {
		given.match = matchKey(cmp.Or(v.Get(agent), any(fmt.Sprint("unnamed agent ", agent))))
	}
	for _, name := range h.By {
		var value any
		if v, ok := matchVariable(s.Scope, name); ok {
			value = v.Get(agent)
		}
		given.groups = append(given.groups, value)
	}
	return given
}
