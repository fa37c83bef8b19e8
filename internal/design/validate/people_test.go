package validate

import (
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/test/shareddata"
)

// reference reads a file of reference data, and gives its columns as numbers that are nil where blank.
func reference(t *testing.T, name string) (*table.Table, formula.Scope) {
	content, err := os.ReadFile(shareddata.Path(t, name))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := table.Read(name, content)
	if err != nil {
		t.Fatal(err)
	}
	var scope formula.Scope
	for column, name := range rows.Header {
		scope = append(scope, formula.Variable{Name: name, Type: formula.Number, Get: func(row int) any {
			if number, ok := rows.Parse(rows.Rows[row][column]); ok {
				return number
			}
			return nil
		}})
	}
	return rows, scope
}

func TestTheSharesOfOpinionAreThoseOfTheSurvey(t *testing.T) {
	survey, columns := reference(t, "surveys/anes2020.csv")
	for _, item := range people().Items {
		for group, shipped := range item.Shares {
			where := people().Groups[group]
			if group == everyone {
				where = "true"
			}
			member, err := columns.Compile(where, nil)
			if err != nil {
				t.Fatal(err)
			}
			weights := make([]float64, len(shipped))
			for row := range survey.Rows {
				code, answered := columns[survey.Column(item.Name)].Get(row).(float64)
				weight, _ := columns[survey.Column("wt_post")].Get(row).(float64)
				if in, err := member.True(row); err == nil && in && answered {
					weights[int(code)-1] += weight
				}
			}
			if item.Name == "tax_rich" { // whose middle answer has the last code
				slices.Reverse(weights[1:])
			}
			if !floats.EqualApprox(sharesOf(weights), shipped, 0.00051) {
				t.Errorf("%s among %s: the survey has %.3f, and not %v", item.Name, group, sharesOf(weights), shipped)
			}
		}
	}
}

func TestTheAmountsAreThoseThatPlayersChose(t *testing.T) {
	tallies, columns := reference(t, "human/mei2024_first_round_histograms.csv")
	for _, known := range people().Amounts {
		counts := make([]float64, 101)
		for row, cells := range tallies.Rows {
			if cells[0] == known.Name {
				counts[int(columns[1].Get(row).(float64))] = columns[2].Get(row).(float64)
			}
		}
		if !slices.Equal(counts, known.Counts) {
			t.Errorf("%s has the counts %v", known.Name, counts)
		}
	}
}

// An effect is a difference in the share chosen. Education's is taken among the jobs that every level of it could have.
func TestTheConjointEffectsAreThoseOfItsData(t *testing.T) {
	profiles, _ := reference(t, "human/immigration_conjoint.csv")
	chosen := func(attribute, level string) float64 {
		var choices []float64
		for _, cells := range profiles.Rows {
			skilled := slices.Contains([]string{"financial analyst", "computer programmer", "research scientist", "doctor"}, cells[profiles.Column("Job")])
			if choice, _ := profiles.Parse(cells[profiles.Column("Chosen_Immigrant")]); cells[profiles.Column(attribute)] == level && (attribute != "Education" || !skilled) {
				choices = append(choices, choice)
			}
		}
		return floats.Sum(choices) / float64(len(choices))
	}
	for i, levels := range [][3]string{
		{"Gender", "female", "male"},
		{"Education", "no formal", "high school"}, {"Education", "no formal", "college degree"}, {"Education", "no formal", "graduate degree"},
		{"Language Skills", "fluent English", "broken English"}, {"Language Skills", "fluent English", "tried English but unable"},
		{"Language Skills", "fluent English", "used interpreter"}, {"Job Experience", "none", "5+ years"},
		{"Job Plans", "will look for work", "contract with employer"}, {"Job Plans", "will look for work", "no plans to look for work"},
		{"Prior Entry", "never", "six months with family"}, {"Prior Entry", "never", "once w/o authorization"},
	} {
		known, found := people().Experiments[0].Effects[i], chosen(levels[0], levels[2])-chosen(levels[0], levels[1])
		if !(math.Abs(found-known.Value) < 0.01) {
			t.Errorf("%s has the effect %.3f, and not %g", known.Label, found, known.Value)
		}
	}
}
