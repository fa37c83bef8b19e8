package graph

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/table"
	"github.com/throng/throng/sim"
)

// endNames are the headers that say which end of a tie a column is.
var endNames = [2][]string{
	strings.Fields("follower follower_id source source_id src from from_id from_node_id ego node_1 id_1"),
	strings.Fields("followee followee_id followed following follows target target_id dst to to_id to_node_id alter node_2 id_2"),
}

// An edgeList is a file of ties between ids or names.
type edgeList struct {
	*table.Table
	ends [2]int // the columns of the follower and the followee
}

func loadEdges(c Config, read func(string) ([]byte, error)) (generator, []string, error) {
	data, err := read(c.File)
	if err != nil {
		return nil, nil, sim.BadSetting("file", "%w", err)
	}
	t, err := table.ReadList(c.File, data, isHeader)
	if err != nil {
		return nil, nil, err
	}
	e := &edgeList{Table: t}
	if err := e.findEnds(); err != nil {
		return nil, nil, err
	}
	if len(e.Rows) == 0 {
		return nil, nil, e.Errorf(-1, "there are no ties below the header; add some, or remove the network")
	}
	loops := 0
	for _, row := range e.Rows {
		if row[e.ends[0]] == row[e.ends[1]] {
			loops++
		}
	}
	if loops > 0 {
		e.note("ties from an agent to itself were left out (%d)", loops)
	}
	if c.Mutual == nil {
		e.note("each tie is one-way: column %q follows column %q; set mutual: true if ties hold both ways", e.Header[e.ends[0]], e.Header[e.ends[1]])
	}
	return e.resolve, e.Notes, nil
}

func (e *edgeList) note(format string, args ...any) {
	e.Notes = append(e.Notes, e.Name+": "+fmt.Sprintf(format, args...))
}

// isHeader recognises known names, or any words above ids.
func isHeader(first, last []string) bool {
	isID := func(cell string) bool { _, err := strconv.ParseFloat(cell, 64); return err == nil }
	if table.Find(first, endNames[0]...) >= 0 || table.Find(first, endNames[1]...) >= 0 {
		return true
	}
	return !slices.ContainsFunc(first, isID) && len(last) > 1 && isID(last[0]) && isID(last[1])
}

// findEnds goes by the header, and otherwise takes the first columns left.
func (e *edgeList) findEnds() error {
	e.ends = [2]int{e.Column(endNames[0]...), e.Column(endNames[1]...)}
	var others []string
	for column, name := range e.Header {
		if name == "" || slices.Contains(e.ends[:], column) {
			continue
		}
		if open := slices.Index(e.ends[:], -1); open >= 0 {
			e.ends[open] = column
		} else {
			others = append(others, strconv.Quote(name))
		}
	}
	if slices.Contains(e.ends[:], -1) {
		return e.Errorf(-1, "a tie needs two columns; write the follower and the followee on each line, as in 0,1")
	}
	if len(others) > 0 {
		e.note("ties were read from columns %q and %q, and not from %s", e.Header[e.ends[0]], e.Header[e.ends[1]], strings.Join(others, ", "))
	}
	return nil
}

// resolve turns the file's ids and names into a population's agents.
func (e *edgeList) resolve(_ sim.Draws, people sim.People) (source, error) {
	named := e.lookUpNames(people)
	ties := make([][2]sim.Agent, 0, len(e.Rows))
	for row, cells := range e.Rows {
		var tie [2]sim.Agent
		for end, column := range e.ends {
			cell := cells[column]
			id, isID := e.Parse(cell)
			switch agents := named[cell]; {
			case cell == "":
				return source{}, e.Errorf(row, "column %q is blank; give both ends of the tie, or delete the row", e.Header[column])
			case isID && (id < 0 || id != math.Trunc(id)):
				return source{}, e.Errorf(row, "%s is not an agent's id; use whole numbers that count from 0", cell)
			case isID && id >= float64(people.Len()):
				return source{}, e.Errorf(row, "there is no agent %s, as the population's ids run from 0 to %d; number the ids from 0, or enlarge the population", cell, people.Len()-1)
			case isID:
				tie[end] = sim.Agent(id)
			case len(agents) == 0:
				return source{}, e.Errorf(row, "no agent is named %q; use a name from the population or an id from 0, and head the columns follower and followee", cell)
			case len(agents) > 1:
				return source{}, e.Errorf(row, "agents %d and %d are both named %q; use ids instead", agents[0], agents[1], cell)
			default:
				tie[end] = agents[0]
			}
		}
		if tie[0] != tie[1] {
			ties = append(ties, tie)
		}
	}
	return listed(ties), nil
}

// lookUpNames finds up to two agents for each name or username in the file.
func (e *edgeList) lookUpNames(people sim.People) map[string][]sim.Agent {
	named := map[string][]sim.Agent{}
	for _, cells := range e.Rows {
		for _, column := range e.ends {
			if _, isID := e.Parse(cells[column]); !isID && cells[column] != "" {
				named[cells[column]] = nil
			}
		}
	}
	for i := 0; len(named) > 0 && i < people.Len(); i++ {
		a := sim.Agent(i)
		username, _ := people.Value(a, "username").(string)
		for _, name := range []string{people.Name(a), username} {
			if agents, wanted := named[name]; wanted && len(agents) < 2 && !slices.Contains(agents, a) {
				named[name] = append(agents, a)
			}
		}
	}
	return named
}
