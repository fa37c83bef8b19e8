package people

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/sim"
)

// usAdultsJSON holds conditional frequency tables, and no respondent's answers.
// They are computed from the American National Election Studies 2020 Time Series
// Study, as packaged by Barry Edwards in RCPA3 (CC0).
//
//go:generate go test -run TestBuiltinTablesMatchTheSurvey -update
//go:embed us-adults.json
var usAdultsJSON []byte

// A frequencyNetwork is a Bayesian network: each node depends on earlier ones.
type frequencyNetwork struct {
	Credit string
	Nodes  []node
}

// A node gives a column's distribution for each combination of its parents.
type node struct {
	Column string
	// Values are the codes, where null is missing.
	Values []*float64
	Labels []string `json:",omitempty"`
	// Given are the parents. Age is taken in bands.
	Given []string `json:",omitempty"`
	// Shares has parts per 10,000 for each value, in a row for each combination
	// of parents, the last of them varying fastest.
	Shares [][]float64
}

// ageBands are the first ages of all bands but the youngest.
var ageBands = []float64{30, 45, 65}

// state returns which of a node's states, as a parent, its ith value is.
func (n node) state(i int) (state, states int) {
	if n.Column != "age" {
		return i, len(n.Values)
	}
	band, _ := slices.BinarySearch(ageBands, *n.Values[i]+1)
	return band, len(ageBands) + 1
}

// parents returns the positions of a node's parents.
func (f frequencyNetwork) parents(n node) []int {
	var at []int
	for _, name := range n.Given {
		at = append(at, slices.IndexFunc(f.Nodes, func(n node) bool { return n.Column == name }))
	}
	return at
}

// row returns the row of Shares that applies, given each node's value by index.
func (f frequencyNetwork) row(parents, values []int) (row int) {
	for _, parent := range parents {
		state, states := f.Nodes[parent].state(values[parent])
		row = row*states + state
	}
	return row
}

func (n node) describe() Column {
	c := Column{Name: n.Column}
	for i, text := range n.Labels {
		c.Labels = append(c.Labels, formula.Label{Code: *n.Values[i], Text: text})
	}
	return c
}

var usAdults = sync.OnceValue(func() (f frequencyNetwork) {
	if err := json.Unmarshal(usAdultsJSON, &f); err != nil {
		panic(err)
	}
	return f
})

func (p *Pool) loadBuiltin() {
	p.rows, p.weights = synthetic, slices.Repeat([]float64{1}, synthetic)
	for k, n := range usAdults().Nodes {
		p.columns = append(p.columns, &column{Column: n.describe(), cells: cells{slices.Clip(builtinCells()[k].values), slices.Clip(builtinCells()[k].codes)}})
	}
}

// builtinCells are the profiles that every study draws from, by node.
var builtinCells = sync.OnceValue(func() (columns []cells) {
	f := usAdults()
	values := make([][]int, synthetic)
	for i := range values {
		values[i] = make([]int, len(f.Nodes))
	}
	for k, n := range f.Nodes {
		drawn := cells{make([]any, len(n.Values)), make([]uint32, synthetic)}
		for i, code := range n.Values {
			if code != nil {
				drawn.values[i] = *code
			}
		}
		draws, parents := sim.NewDraws(0, "us-adults", n.Column), f.parents(n)
		for i, own := range values {
			r := draws.For(sim.Agent(i), 0)
			own[k] = r.Pick(n.Shares[f.row(parents, own)])
			drawn.codes[i] = uint32(own[k])
		}
		columns = append(columns, drawn)
	}
	return columns
})

// tidy takes the interviewers' remarks and a typing error out of an ANES label.
func tidy(label string) string {
	if remark := strings.IndexAny(label, "({"); remark > 0 {
		label = strings.TrimSpace(label[:remark])
	}
	if rest, ok := strings.CutPrefix(label, "R "); ok && rest != "" {
		label = strings.ToUpper(rest[:1]) + rest[1:]
	}
	return strings.ReplaceAll(label, "somwhat", "somewhat")
}

// isANES reports whether the pool has the built-in columns, coded the same way.
func (p *Pool) isANES() bool {
	same := func(a, b formula.Label) bool { return a.Code == b.Code && tidy(a.Text) == b.Text }
	return p.find("partyid7") != nil && !slices.ContainsFunc(usAdults().Nodes, func(n node) bool {
		c := p.find(n.Column)
		return c == nil || !slices.EqualFunc(c.Labels, n.describe().Labels, same)
	})
}

// anesPersona leaves out the survey's opinions on policy, which a study may
// want to ask about.
const anesPersona = `You are a {gender} in the US {region}. You are {age} years old. You are {race_ethnicity}.
You are {marital} and {work_status}. You live in {rural_urban}. You have {educ_5cat}.
Your household income is {hh_income} a year. You see yourself as {social_class}. You are {religion_group}.
Your views are {libcon7}. You are {partyid7}.
You {trust_people}. You have {trust_media} in the news media. You trust {trust_experts}.`

// anesApart gives each column of anesPersona its own sentence, so that one can be left out.
var anesApart = strings.NewReplacer(" in the US {region}.", ". You live in the US {region}.", " and {work_status}", ". You are {work_status}")

// anesWords are the phrases for each label in turn.
var anesWords = map[string][]string{
	"gender":         {"man", "woman"},
	"race_ethnicity": {"white", "Black", "Hispanic", "Asian or a Pacific Islander", "Native American or of another race", "of more than one race"},
	"marital":        {"married", "married but living apart", "widowed", "divorced", "separated", "unmarried"},
	"work_status":    {"working", "temporarily laid off", "unemployed", "retired", "unable to work through disability", "a homemaker", "a student"},
	"rural_urban":    {"a rural area", "a small town", "a suburb", "a city"},
	"educ_5cat":      {"no high school diploma", "a high school diploma", "some education after high school", "a bachelor's degree", "a graduate degree"},
	"social_class":   {"lower class", "working class", "middle class", "upper class"},
	"religion_group": {
		"a mainline Protestant", "an evangelical Protestant", "in a Black Protestant church", "Protestant", "Catholic",
		"Christian", "Jewish", "of a faith other than Christianity or Judaism", "not religious",
	},
	"libcon7": {"extremely liberal", "liberal", "slightly liberal", "moderate", "slightly conservative", "conservative", "extremely conservative"},
	"partyid7": {
		"a strong Democrat", "a Democrat, though not strongly", "an independent who leans Democratic", "an independent",
		"an independent who leans Republican", "a Republican, though not strongly", "a strong Republican",
	},
	"trust_people": {
		"always trust other people", "trust other people most of the time", "trust other people about half the time",
		"trust other people some of the time", "never trust other people",
	},
	"trust_media": {"no trust", "a little trust", "moderate trust", "a lot of trust", "a great deal of trust"},
	"trust_experts": {
		"ordinary people much more than experts", "ordinary people somewhat more than experts",
		"experts and ordinary people equally", "experts somewhat more than ordinary people", "experts much more than ordinary people",
	},
}
