package people

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/sim"
)

// The lists in OASIS's files that a run acts on.
const (
	followsColumn  = "following_agentid_list"   // row positions or ids
	postsColumn    = "previous_tweets"          // texts
	activityColumn = "activity_level_frequency" // a count for each hour
)

// checkList holds the lists that worlds read to their shape.
func checkList(column string, list []any) error {
	switch {
	case isOneOf(column, postsColumn):
		if slices.ContainsFunc(list, func(item any) bool { _, ok := item.(string); return !ok }) {
			return fmt.Errorf("%s holds an item that is not text; put each post in quotes", column)
		}
	case isOneOf(column, activityColumn):
		if len(list) != 24 || slices.ContainsFunc(list, func(item any) bool { x, ok := item.(float64); return !ok || x < 0 }) {
			return fmt.Errorf("%s is not a list of 24 numbers from 0 up; give one for each hour, or leave it blank", column)
		}
	}
	return nil
}

// follows returns the file's ties between rows, without self-follows. The lists hold
// positions, as OASIS has it, unless the file has ids and the lists hold those.
func (s *survey) follows(config Config) (ties [][2]sim.Agent, _ error) {
	p := s.pool
	c := p.find(followsColumn)
	if c == nil {
		return nil, nil
	}
	var named []string
	for _, cell := range c.all() {
		list, _ := cell.([]any)
		for _, item := range list {
			named = append(named, idOf(item))
		}
	}
	var byID map[string]int
	if p.id != nil {
		if err := p.id.read(); err != nil {
			return nil, err
		}
		if byID = positionsBy(p.id.cells); byID == nil && config.ID != "" {
			return nil, sim.BadSetting("id", "two rows have the same %s, so %s cannot name them; name a column that tells them apart", p.id.Name, c.Name)
		}
		if config.ID == "" && slices.ContainsFunc(named, func(id string) bool { _, ok := byID[id]; return !ok }) {
			byID = nil
		}
	}
	if err := p.origin.checkPositions(named); err != nil && byID == nil {
		return nil, s.Errorf(-1, "in %s, %w", c.Name, err)
	}
	for row, cell := range c.all() {
		list, _ := cell.([]any)
		for _, item := range list {
			followee, ok := numberOf(spell(item))
			if byID != nil {
				if followee, ok = byID[idOf(item)]; !ok {
					return nil, s.Errorf(row, "%s names %s, which is no row's %s; correct it, or remove population.id", c.Name, spell(item), p.id.Name)
				}
			} else if !ok || followee >= p.rows {
				return nil, s.Errorf(row, "%s names agent %s, who does not exist; use row positions from 0 to %d, or name the column of ids under population.id",
					c.Name, spell(item), p.rows-1)
			}
			if followee != row {
				ties = append(ties, [2]sim.Agent{sim.Agent(row), sim.Agent(followee)})
			}
		}
	}
	return ties, nil
}

// pythonItem matches the next string or number of a Python list, and its comma.
var pythonItem = regexp.MustCompile(`(?s)^\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[-+.\deE]+)\s*(?:,|$)`)

// parseList reads a flat list of texts and numbers, in JSON or as Python prints it.
func parseList(cell string) ([]any, bool) {
	if !strings.HasPrefix(cell, "[") || !strings.HasSuffix(cell, "]") {
		return nil, false
	}
	list := []any{}
	if json.Unmarshal([]byte(cell), &list) == nil {
		return list, flat(list)
	}
	list = []any{}
	for rest := strings.TrimSpace(cell[1 : len(cell)-1]); rest != ""; {
		match := pythonItem.FindStringSubmatch(rest)
		if match == nil {
			return nil, false
		}
		rest = rest[len(match[0]):]
		if item := match[1]; item[0] == '\'' || item[0] == '"' {
			list = append(list, unescape(item[1:len(item)-1], item[0]))
		} else if x, err := strconv.ParseFloat(item, 64); err == nil {
			list = append(list, x)
		} else {
			return nil, false
		}
	}
	return list, true
}

func flat(list []any) bool {
	return !slices.ContainsFunc(list, func(item any) bool {
		_, isText := item.(string)
		x, isNumber := item.(float64)
		return !isText && (!isNumber || math.IsNaN(x) || math.IsInf(x, 0))
	})
}

// unescape reads Python's escapes, which are Go's except that \xe9 is a
// character and an unknown escape keeps its backslash.
func unescape(text string, quote byte) string {
	var out strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, quote)
		if err != nil {
			r, rest = rune(text[0]), text[1:]
		}
		out.WriteRune(r)
		text = rest
	}
	return out.String()
}
