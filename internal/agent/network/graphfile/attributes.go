package graphfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/table"
)

// maxAttributes is the most attributes that a file's nodes can have between them.
const maxAttributes = 2000

// attributes are what a file says of its nodes.
type attributes struct {
	names   []string // "" for one that has been dropped
	byName  map[string]int
	values  [][]value // by node; it may stop short
	several []string  // the names of those that some node has more than once
}

type value struct {
	attribute int
	text      string
}

// set gives a node a value, unless it is blank or the node has one of that name.
func (a *attributes) set(node int, name, text string) error {
	if name, text = strings.TrimSpace(name), strings.TrimSpace(text); name == "" || text == "" {
		return nil
	}
	attribute, known := a.byName[name]
	if !known {
		if attribute = len(a.names); attribute == maxAttributes {
			return fmt.Errorf("the nodes have over %d attributes; keep only those that the study needs", maxAttributes)
		} else if a.byName == nil {
			a.byName = map[string]int{}
		}
		a.byName[name], a.names = attribute, append(a.names, name)
	}
	a.values = append(a.values, make([][]value, max(0, node+1-len(a.values)))...)
	if a.get(node, attribute) == "" {
		a.values[node] = append(a.values[node], value{attribute, text})
	} else if !slices.Contains(a.several, name) {
		a.several = append(a.several, name)
	}
	return nil
}

func (a *attributes) get(node, attribute int) string {
	if node < len(a.values) {
		for _, v := range a.values[node] {
			if v.attribute == attribute {
				return v.text
			}
		}
	}
	return ""
}

// distinct returns each node's value of an attribute, if all have one and no two are the same. Otherwise it returns nil.
func (g *Graph) distinct(name string) []string {
	attribute, known := g.byName[name]
	if !known {
		return nil
	}
	texts, seen := make([]string, len(g.Nodes)), map[string]bool{"": true}
	for node := range texts {
		if texts[node] = table.Plain(g.get(node, attribute)); seen[texts[node]] {
			return nil
		}
		seen[texts[node]] = true
	}
	return texts
}

func (a *attributes) drop(names ...string) {
	for _, name := range names {
		if attribute, known := a.byName[name]; known {
			a.names[attribute] = ""
			delete(a.byName, name)
		}
	}
}

// identifyBy is for a file whose ids only count its nodes. It takes their ids from the first attribute that tells them apart, if any does.
func (g *Graph) identifyBy(names ...string) bool {
	for _, name := range names {
		if ids := g.distinct(name); ids != nil {
			g.Nodes, g.Numbered = ids, true
			if g.Note("each node's id is its %s", name); name != "name" || allNumbers(ids) {
				g.drop(name)
			}
			return true
		}
	}
	return false
}

func allNumbers(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { _, err := strconv.ParseFloat(text, 64); return err != nil })
}

// People returns a table of JSON Lines with a row for each node: its id, and then its attributes.
// Labels that tell the nodes apart are their names. It refuses a table that people could not be made from in the memory that is left.
func (g *Graph) People() ([]byte, error) {
	const bytesPerPerson, bytesPerCell = 400, 120
	if err := g.reserve(len(g.Nodes), bytesPerPerson+bytesPerCell*int64(len(g.names))); err != nil {
		return nil, err
	}
	columns := slices.Clone(g.names)
	if labels := g.distinct("label"); labels != nil && slices.Equal(labels, g.Nodes) {
		columns[g.byName["label"]] = ""
	} else if labels != nil && !allNumbers(labels) && table.Find(columns, "name") < 0 {
		columns[g.byName["label"]] = "name"
	}
	quote := func(text string) []byte {
		quoted, _ := json.Marshal(text) // a text always encodes
		return quoted
	}
	keys := make([][]byte, len(columns))
	for i, name := range columns {
		if name == "id" {
			name = "id_attribute"
		}
		if name != "" {
			keys[i] = fmt.Appendf(nil, ",%s:", quote(name))
		}
	}
	var lines []byte
	for node, id := range g.Nodes {
		if lines = append(append(lines, `{"id":`...), quote(id)...); node < len(g.values) {
			for _, v := range g.values[node] {
				if key := keys[v.attribute]; key != nil {
					lines = append(append(lines, key...), quote(v.text)...)
				}
			}
		}
		lines = append(lines, "}\n"...)
	}
	return lines, nil
}
