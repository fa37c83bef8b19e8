package people

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/sim"
)

// nameColumns hold display names, the best first.
var nameColumns = []string{"name", "realname", "display_name", "full_name", "username"}

// add appends the study's own people. The key "name" is the column of display
// names, whatever the source calls it.
func (p *Pool) add(people []map[string]any) error {
	p.added = len(people)
	if p.name == nil {
		p.name = p.find(nameColumns...)
	}
	for i, person := range people {
		for _, key := range slices.Sorted(maps.Keys(person)) {
			if person[key] == nil || person[key] == "" {
				continue
			}
			c := p.columnFor(key, person[key])
			if err := c.read(); err != nil {
				return err
			}
			c.used.Store(true)
			cell, err := c.accept(person[key])
			if err != nil {
				return sim.BadSetting(fmt.Sprintf("add.%d.%s", i, key), "%w", err)
			}
			c.set(p.rows+i, cell)
		}
	}
	if p.name == nil {
		p.name = p.find(nameColumns...)
	}
	return nil
}

// columnFor returns a key's column. A new one takes its type from the value.
func (p *Pool) columnFor(key string, value any) *column {
	if isOneOf(key, "name") && p.name != nil {
		return p.name
	}
	if c := p.find(key); c != nil {
		return c
	}
	c := &column{Column: Column{Name: key, Type: formula.Text}}
	switch value.(type) {
	case float64:
		c.Type = formula.Number
	case bool:
		c.Type, c.Labels = formula.Number, truthLabels
	case []any:
		c.Type = formula.List
	}
	if isOneOf(key, postsColumn, activityColumn) {
		c.Type = formula.List
	}
	p.columns = append(p.columns, c)
	return c
}

// accept turns a value from the study into a cell.
func (c *column) accept(value any) (any, error) {
	if truth, ok := value.(bool); ok {
		value = strconv.FormatBool(truth)
	}
	list, isList := value.([]any)
	_, isNumber := value.(float64)
	switch {
	case isOneOf(c.Name, followsColumn):
		return nil, errors.New("has no effect here; give an added person's follows under network")
	case isList && c.Type == formula.List && flat(list):
		return list, checkList(c.Name, list)
	case c.Type == formula.List:
		return nil, errors.New("this column holds lists of texts or numbers; write one, such as [a, b]")
	case !flat([]any{value}):
		return nil, errors.New("this column holds single values; write one text or number")
	case c.Type == formula.Text:
		return strings.TrimSpace(spell(value)), nil
	case isNumber:
		return value, nil
	case len(c.Labels) == 0:
		return nil, fmt.Errorf("%q is not a number, as the rest of this column is; write one", value)
	}
	if code, ok := c.code(spell(value)); ok {
		return code, nil
	}
	return nil, fmt.Errorf("there is no label %q; %s", value, suggest.Hint(spell(value), c.labelTexts()))
}
