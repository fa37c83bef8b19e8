package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A humanGrouping puts people and agents in the same groups, by a column that both have.
type humanGrouping struct {
	column formula.Variable // of the profiles
	bands  []float64        // the people's quartiles, if it is a plain number with many values
	rows   []string         // the group of each row of the people's file, or "" if it has none
}

// nameOf names the group of a profile's value, or is "" if that is missing.
func (g humanGrouping) nameOf(value any) string {
	c, _ := categoryOf(g.column, g.bands, value)
	return c.name
}

// groupHumans reads the columns that an entry's key by names.
// People's cells are spelt as the profiles' codes or labels are, unless a codebook translates them.
func groupHumans(h study.Humans, read func(string) ([]byte, error), profiles formula.Scope) (groupings []humanGrouping, _ error) {
	data, err := read(h.File)
	if err != nil {
		return nil, err
	}
	t, err := ReadHumans(h.File, data, h)
	if err != nil {
		return nil, err
	}
	for _, name := range h.By {
		v, ok := matchVariable(profiles, name)
		if !ok || v.Type == formula.List {
			return nil, sim.BadSetting("by", "the profiles have no column %q with one value for each agent; name one that both they and %s have", name, h.File)
		}
		column, err := t.Require(name)
		if err == nil && h.Codebook != "" {
			err = decode(t, column, h.Codebook, read)
		}
		if err != nil {
			return nil, err
		}
		t.UseLabels(column, func(cell string) bool { _, err := profileValue(t, cell, v); return err == nil })
		values, rows := make([]any, len(t.Rows)), make([]int, len(t.Rows))
		for row := range t.Rows {
			if values[row], err = profileValue(t, t.Rows[row][column], v); err != nil {
				return nil, t.Errorf(row, "%v", err)
			}
			rows[row] = row
		}
		v.Get = func(row int) any { return values[row] }
		g := humanGrouping{column: v, bands: quartiles(v, rows)}
		for _, value := range values {
			g.rows = append(g.rows, g.nameOf(value))
		}
		groupings = append(groupings, g)
	}
	return groupings, nil
}

// profileValue reads a cell as a value of a profile's column, or nil if it is blank.
func profileValue(t *tables.Table, cell string, v formula.Variable) (any, error) {
	number, isNumber := t.Parse(cell)
	i := slices.IndexFunc(v.Labels, func(l formula.Label) bool {
		return strings.EqualFold(l.Text, cell) || isNumber && v.Type == formula.Number && l.Code == number
	})
	switch {
	case i >= 0 && v.Type == formula.Number:
		return v.Labels[i].Code, nil
	case i >= 0:
		return v.Labels[i].Text, nil
	case tables.Blank(strings.ToLower(cell)):
		return nil, nil
	case v.Type != formula.Number:
		return cell, nil
	case v.Labels == nil && isNumber:
		return number, nil
	case v.Labels == nil:
		return nil, fmt.Errorf("%q is not a number, as the profiles' %s is", cell, v.Name)
	}
	var labels []string
	for _, l := range v.Labels {
		labels = append(labels, l.Text)
	}
	return nil, fmt.Errorf("%q is not a value of the profiles' %s; %s", cell, v.Name, suggest.Hint(cell, labels))
}
