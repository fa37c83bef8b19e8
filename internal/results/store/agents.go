package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
)

// A Census is a run's people, as the agents table needs them.
type Census struct {
	Columns  []byte // as JSON
	Profiles []Profile
	// Agents holds each agent's profile. It is empty if only profiles are stored.
	Agents, Degrees []uint32
	// Names is by agent too. It is "" for one whose profile has a name.
	Names []string
}

// A Profile is what some agents have in common.
type Profile struct {
	Number        int
	Name          string // empty if each has its own
	JSON, Persona string
	Weight        float64
}

// Populate queues a run's agents, and returns a function that waits for them.
// Runs with one key share them, so only the first takes a census.
func (f *File) Populate(run int64, key string, census func() Census) (wait func() error) {
	return f.write(func(w *writer) {
		var id int64
		find := func() {
			scan(w, func(found *int64) { id = *found }, "SELECT population FROM _populations WHERE key = ?", key)
		}
		if find(); id == 0 {
			c := census()
			w.upgrade()
			w.exec("INSERT INTO _populations (key, columns, after, size) SELECT ?, ?, coalesce(max(rowid), 0), ? FROM _agents",
				key, w.intern(string(c.Columns)), len(c.Agents))
			find()
			w.addPeople(id, c)
		}
		w.exec("UPDATE runs SET population = ? WHERE run = ?", id, run)
	})
}

// upgrade takes a file of format 1 to this one. That waits until people are written, since the build that made the file can resume it until then.
func (w *writer) upgrade() {
	if w.upgraded {
		return
	}
	w.exec(fmt.Sprint("PRAGMA user_version = ", Format))
	named := false
	if scan(w, func(has *bool) { named = *has }, hasAgentNames); !named {
		w.exec("ALTER TABLE _agents ADD COLUMN name TEXT")
		w.exec("DROP VIEW agents")
		w.exec(agentsView.FindString(schema))
	}
	w.upgraded = true
}

// hasAgentNames is false of a file from a build that called agents user0, user1 and so on.
const hasAgentNames = "SELECT count(*) > 0 FROM pragma_table_info('_agents') WHERE name = 'name'"

var agentsView = regexp.MustCompile(`(?s)CREATE VIEW agents .*?;`)

// AgentName is an SQL expression for an agent's name, in a query that joins _agents as a and _profiles as p.
func (f *File) AgentName() string {
	if named, _ := One[bool](f, hasAgentNames); named { // a fault shows in the query itself
		return "coalesce(p.name, a.name, 'user' || a.agent)"
	}
	return "coalesce(p.name, 'user' || a.agent)"
}

func (w *writer) addPeople(population int64, c Census) {
	w.insert("_agents", []string{"population", "agent", "profile", "degree", "name"}, []any{population}, len(c.Agents), func(i int, values []any) []any {
		return append(values, int64(i), int64(c.Agents[i]), int64(c.Degrees[i]), textOrNull(c.Names[i]))
	})
	columns := []string{"population", "profile", "profile_id", "name", "persona_id", "weight"}
	w.insert("_profiles", columns, []any{population}, len(c.Profiles), func(i int, values []any) []any {
		p := c.Profiles[i]
		if values = append(values, int64(p.Number), w.intern(p.JSON)); len(c.Agents) == 0 {
			return append(values, nil, nil, nil)
		}
		return append(values, textOrNull(p.Name), w.intern(p.Persona), p.Weight)
	})
}

// Profiles reads a population's columns, and its profiles by number, all as JSON.
func (f *File) Profiles(population int64) (columns []byte, profiles map[int]string, err error) {
	if columns, err = f.profileColumns(population); err != nil {
		return nil, nil, err
	}
	profiles, err = Map[int, string](f, "SELECT profile, text FROM _profiles JOIN _texts ON id = profile_id WHERE population = ?", population)
	return columns, profiles, err
}

func (f *File) profileColumns(population int64) ([]byte, error) {
	return One[[]byte](f, "SELECT coalesce(text, columns) FROM _populations LEFT JOIN _texts ON id = columns WHERE population = ?", population)
}

// ReplaceProfiles gives a stored population other columns, as JSON, and its profiles their values in those.
func (f *File) ReplaceProfiles(population int64, columns []byte, profiles []Profile) error {
	return f.write(func(w *writer) {
		w.upgrade()
		w.exec("UPDATE _populations SET columns = ? WHERE population = ?", w.intern(string(columns)), population)
		for _, p := range profiles {
			w.exec("UPDATE _profiles SET profile_id = ? WHERE population = ? AND profile = ?", w.intern(p.JSON), population, p.Number)
		}
	})()
}

// Agents is a stored population, by agent id.
type Agents struct {
	Columns                   []byte // as JSON
	Names, Profiles, Personas []string
	Weights, Degrees          []float64
	ProfileNumbers            []int64
}

// Agents reads a population. texts holds personas and profiles by id: those that it has are not read again, and it gains the rest.
func (f *File) Agents(population int64, texts map[int64]string) (*Agents, error) {
	columns, columnsErr := f.profileColumns(population)
	type profile struct {
		Number, ProfileID, PersonaID int64
		Name                         string
		Weight                       float64
	}
	profiles := map[int64]*profile{}
	profilesErr := Each(f, func(p *profile) { profiles[p.Number] = new(*p) },
		"SELECT profile AS number, profile_id, persona_id, coalesce(name, '') AS name, weight FROM _profiles WHERE population = ? AND weight NOT NULL", population)
	unread := []int64{}
	for _, p := range profiles {
		for _, id := range []int64{p.ProfileID, p.PersonaID} {
			if _, known := texts[id]; !known {
				unread = append(unread, id)
			}
		}
	}
	ids, _ := json.Marshal(unread) // numbers
	read, textsErr := Map[int64, string](f, "SELECT id, text FROM _texts WHERE id IN (SELECT value FROM json_each(?))", string(ids))
	maps.Copy(texts, read)
	span, spanErr := One[Span](f, "SELECT after + 1 AS first, after + size AS last FROM _populations WHERE population = ?", population)
	named, namedErr := One[bool](f, hasAgentNames)
	name := "'user' || agent"
	if named {
		name = "coalesce(name, " + name + ")"
	}
	n := max(span.Last-span.First+1, 0)
	all := &Agents{columns, make([]string, 0, n), make([]string, 0, n), make([]string, 0, n), make([]float64, 0, n), make([]float64, 0, n), make([]int64, 0, n)}
	err := f.EachRow(Selection{Table: "_agents", Span: span, Columns: []string{"profile", "degree", name}}, func(row []Cell) {
		if p := profiles[int64(row[0].Int())]; p != nil {
			all.Names, all.ProfileNumbers = append(all.Names, cmp.Or(p.Name, string(row[2]))), append(all.ProfileNumbers, p.Number)
			all.Profiles, all.Personas = append(all.Profiles, texts[p.ProfileID]), append(all.Personas, texts[p.PersonaID])
			all.Weights, all.Degrees = append(all.Weights, p.Weight), append(all.Degrees, float64(row[1].Int()))
		}
	})
	return all, errors.Join(columnsErr, textsErr, profilesErr, spanErr, namedErr, err)
}
