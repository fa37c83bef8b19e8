package validate

import (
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
