package people

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/sim"
)

// noID, as [Config.ID], says that the numbers in other files are agents' numbers.
const noID = "none"

var wholeNumber = regexp.MustCompile(`^0*(\d+?)(\.0+)?$`)

// idOf spells 7, 007, 7.0 and 7e+00 alike.
func idOf(cell any) string { return plainID(spell(cell)) }

func plainID(text string) string {
	if text == "" || text[0] != '0' && !strings.ContainsAny(text, ".+") { // as most are
		return text
	} else if digits := wholeNumber.FindStringSubmatch(text); digits != nil {
		return digits[1]
	} else if x, err := strconv.ParseFloat(text, 64); err == nil && x < 1e15 && strings.Contains(strings.ToLower(text), "e+") {
		return spell(x)
	}
	return text
}

func numberOf(reference string) (int, bool) {
	if reference == "" || reference[0] > '9' { // a name, for which Atoi would make an error
		return 0, false
	}
	number, err := strconv.Atoi(plainID(reference))
	return number, err == nil && number >= 0
}

// naming lists the columns by which a file can name a person.
func (p *Pool) naming() []*column {
	return slices.DeleteFunc(slices.Compact([]*column{p.name, p.find("username")}), func(c *column) bool { return c == nil })
}

func (c *column) nameAt(profile int) string {
	return sim.Line(spell(c.shown(c.at(profile))), nameLength)
}

// A directory lists the profiles that have each id, or each name or username.
type directory map[string][]int

// listIDs is for a pool whose column of ids has been used.
func (p *Pool) listIDs() directory {
	d := directory{}
	for profile, cell := range p.id.all() {
		if cell != nil {
			id := idOf(cell)
			d[id] = append(d[id], profile)
		}
	}
	return d
}

func (p *Pool) listNames() directory {
	d, names := directory{}, p.naming()
	for profile := range p.Profiles() {
		for _, c := range names {
			if name := c.nameAt(profile); name != "" && !slices.Contains(d[name][:min(2, len(d[name]))], profile) {
				d[name] = append(d[name], profile)
			}
		}
	}
	return d
}

// byID finds a profile by its id, or else by its name.
func (p *Pool) byID(reference string) (int, error) {
	if err := p.id.use(); err != nil {
		return 0, err
	}
	id := idOf(reference)
	switch found := p.ids()[id]; {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("%d people have the %s %s; name a column that tells them apart under population.id", len(found), p.id.Name, reference)
	case p.origin.goneIDs[id]:
		return leftOut, nil
	}
	profile, err := p.byName(reference)
	if errors.Is(err, errNobody) {
		return 0, fmt.Errorf("nobody in the population has the %s or name %q; add that person, or if the file holds agents' numbers, set population.id: %s",
			p.id.Name, reference, noID)
	}
	return profile, err
}

// byPosition finds a profile by its position in the file, which added people follow, or else by its name.
func (p *Pool) byPosition(reference string) (int, error) {
	position, numbered := numberOf(reference)
	switch past := position - p.origin.Rows; {
	case !numbered:
		return p.byName(reference)
	case past >= p.added:
		return 0, fmt.Errorf("there is no row %s, as the population's run from 0 to %d; count from 0, or give its file a column named id",
			reference, p.origin.Rows+p.added-1)
	case past >= 0:
		return p.rows + past, nil
	}
	if row, found := slices.BinarySearch(p.origin.Positions, position); found {
		return row, nil
	}
	return leftOut, nil
}

var errNobody = errors.New("no agent is named")

// byName finds the one profile that has a name or username.
func (p *Pool) byName(name string) (int, error) {
	switch found := p.names()[sim.Line(name, nameLength)]; {
	case len(found) > 1 || len(found) == 1 && found[0] < p.rows && p.origin.goneNames[name]:
		return 0, fmt.Errorf("two people are named %q; use ids instead", name)
	case len(found) == 1:
		if username := p.find("username"); username != nil && username.nameAt(found[0]) == name {
			return found[0], username.use()
		}
		return found[0], nil
	case p.origin.goneNames[name]:
		return leftOut, nil
	}
	if a, ok := p.unnamed(name); ok && !p.Drawn() {
		return a, nil
	}
	return 0, fmt.Errorf("%w %q; use a name from the population, or name its column of ids under population.id", errNobody, name)
}

// unnamed reads a reference such as user7, which stands for an agent whose row gives no name.
func (p *Pool) unnamed(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, "user")
	a, numbered := numberOf(digits)
	return a, ok && numbered && a < p.Len() && (p.name == nil || p.Drawn() || p.name.at(a) == nil)
}

// byNumber finds an agent by its number, or else by a name that is the same agent's for every seed.
func (p *Pool) byNumber(reference string) (int, error) {
	if a, numbered := numberOf(reference); numbered && a < p.Len() {
		return a, nil
	} else if numbered {
		return 0, fmt.Errorf("there is no agent %s, as the population's run from 0 to %d; count from 0, or enlarge the population", reference, p.Len()-1)
	}
	if a, ok := p.unnamed(reference); ok && p.names()[reference] == nil {
		return a, nil
	}
	profile, err := p.byName(reference)
	if err != nil {
		return 0, err
	}
	return p.agentOf(profile, reference)
}

func (p *Pool) agentOf(profile int, reference string) (int, error) {
	if profile != leftOut && profile < p.rows && p.Drawn() {
		return 0, fmt.Errorf("%s names a row, from which population.size draws any number of agents; "+
			"remove size, or give agents' numbers and set population.id: %s",
			reference, noID)
	} else if profile >= p.rows {
		return profile - p.rows + p.sample, nil
	}
	return profile, nil
}

// Locator finds the people whom a network file names, and implements network.Directory.
func (p *Pool) Locator(nodes []string, unlabelled bool) (locate func(node string) (int, error), ofRows bool, err error) {
	numbered, span := 0, 0
	for _, node := range nodes {
		if number, ok := numberOf(node); ok {
			numbered, span = numbered+1, max(span, number+1)
		}
	}
	rows := p.origin.Rows
	switch {
	case p.id != nil && !unlabelled:
		return p.byID, true, nil
	case (rows == 0 || p.numbered) && numbered == len(nodes) && span <= p.Len():
		return p.byNumber, false, nil
	case rows == 0 || p.numbered:
		return p.numbering(nodes, span), false, nil
	case numbered == 0:
		return p.byName, true, nil
	case unlabelled && (span == rows || span == rows+p.added):
		return p.byPosition, true, nil
	case unlabelled && !p.Drawn():
		return nil, false, fmt.Errorf("the matrix is of %d people, and the population's file of %d; "+
			"give a row for each, or label them with ids", span, rows)
	}
	numbers := slices.DeleteFunc(slices.Clone(nodes), func(node string) bool { _, ok := numberOf(node); return !ok })
	if err := p.origin.checkPositions(numbers); err != nil {
		return nil, false, err
	}
	switch {
	case !p.Drawn():
		return p.byPosition, true, nil
	case span > rows+p.added || p.sample != rows && (span == p.sample || span == p.Len()): // so they are not the file's rows
		return p.numbering(nodes, span), false, nil
	}
	return nil, false, fmt.Errorf("these numbers could be the population's rows, or the agents that size draws from them; "+
		"for rows, give its file a column named id; for agents, set population.id: %s", noID)
}

// numbering is for a network that gives only a structure. If its nodes are not agents' numbers, but
// are as many as the agents before the added ones, they stand for those agents in rising order.
func (p *Pool) numbering(nodes []string, span int) func(string) (int, error) {
	own, strange := make([]string, 0, len(nodes)), span > p.Len()
	for _, node := range nodes {
		if _, numbered := numberOf(node); numbered {
			own = append(own, plainID(node))
		} else if _, err := p.byNumber(node); errors.Is(err, errNobody) {
			own, strange = append(own, plainID(node)), true
		}
	}
	if !strange {
		return p.byNumber
	}
	rising := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	slices.SortFunc(own, rising)
	own = slices.Compact(own)
	next := 0 // nodes mostly come in that order, which saves the search
	return func(node string) (int, error) {
		rank, found := next, next < len(own) && own[next] == node
		if !found {
			rank, found = slices.BinarySearchFunc(own, plainID(node), rising)
		}
		if found && len(own) == p.sample {
			next = rank + 1
			return rank, nil
		}
		a, err := p.byNumber(node)
		if err != nil && p.Drawn() {
			err = fmt.Errorf("%w; or for one agent at each of this file's nodes, set population.size: %d", err, len(own))
		}
		return a, err
	}
}

// Identify implements [sim.Society.Identify].
func (p *Pool) Identify(reference string) (sim.Agent, error) {
	find := p.byNumber
	if p.id != nil {
		find = p.byID
	} else if p.origin.Rows > 0 && !p.numbered && !p.Drawn() {
		find = p.byPosition
	}
	a, err := find(reference)
	if err == nil && p.id != nil {
		a, err = p.agentOf(a, reference)
	}
	if err == nil && a == leftOut {
		err = fmt.Errorf("%s is left out of the population by its filter, weight or pool; remove what names that person", reference)
	}
	return sim.Agent(a), err
}

// CheckNumber refuses an agent's number that is also someone else's id, if the study joins its files by ids.
func (p *Pool) CheckNumber(reference string) error {
	a, numbered := numberOf(reference)
	if !numbered || a >= p.Len() || p.id == nil || !p.id.used.Load() || p.Drawn() {
		return nil
	}
	if found := p.ids()[idOf(reference)]; !slices.Contains(found, a) && (found != nil || p.origin.goneIDs[idOf(reference)]) {
		return fmt.Errorf("%d is one agent's number and another person's %s; "+
			"say which with `agents: agent == %[1]d` or `agents: %[2]s == %[1]d`", a, p.id.Name)
	}
	return nil
}
