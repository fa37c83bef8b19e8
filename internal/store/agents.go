package store

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/throng/throng/sim"
)

// Population is a run's agents, as the agents table needs them.
type Population struct {
	Key     string // equal for runs that have the same people and network
	People  sim.People
	Profile func(profile int) string // as JSON
	Columns any                      // stored as JSON
	// Degrees is nil to store every profile and no agent.
	Degrees func() []uint32
}

// Populate queues a run's agents, and returns a function that waits for them.
func (f *File) Populate(run int64, p Population) (wait func() error) {
	return f.write(func(w *writer) {
		var id int64
		find := func() { w.scan(func() {}, "SELECT population FROM _populations WHERE key = ?", []any{p.Key}, &id) }
		if find(); id == 0 {
			columns, err := json.Marshal(p.Columns)
			w.fail(err)
			size, add := p.People.Len(), w.addAgents
			if p.Degrees == nil {
				size, add = 0, w.addProfiles
			}
			w.exec("INSERT INTO _populations (key, columns, after, size) SELECT ?, ?, coalesce(max(rowid), 0), ? FROM _agents", p.Key, string(columns), size)
			find()
			add(id, p)
		}
		w.exec("UPDATE runs SET population = ? WHERE run = ?", id, run)
	})
}

// addAgents writes an agent as its profile's id and its degree, and gives each
// profile one row, since a large population repeats a few profiles many times.
func (w *writer) addAgents(population int64, p Population) {
	degrees, ids := p.Degrees(), make([]any, p.People.Profiles())
	var firsts []sim.Agent // of each profile in use
	w.insert("_agents", []string{"population", "agent", "profile", "degree"}, []any{population}, p.People.Len(), func(i int, values []any) []any {
		profile := p.People.Profile(sim.Agent(i))
		if ids[profile] == nil {
			ids[profile], firsts = int64(profile), append(firsts, sim.Agent(i))
		}
		return append(values, int64(i), ids[profile], int64(degrees[i]))
	})
	w.insert("_profiles", []string{"population", "profile", "name", "profile_id", "persona_id", "weight"}, []any{population}, len(firsts), func(i int, values []any) []any {
		a := firsts[i]
		var name any
		if given := p.People.Name(a); given != "user"+strconv.Itoa(int(a)) {
			name = given
		}
		profile := p.People.Profile(a)
		return append(values, int64(profile), name, w.intern(p.Profile(profile)), w.intern(p.People.Persona(a)), p.People.Weight(a))
	})
}

func (w *writer) addProfiles(population int64, p Population) {
	w.insert("_profiles", []string{"population", "profile", "profile_id"}, []any{population}, p.People.Profiles(), func(i int, values []any) []any {
		return append(values, int64(i), w.intern(p.Profile(i)))
	})
}

// Profiles reads a population's columns, and its profiles by number, all as JSON.
func (f *File) Profiles(population int64) (columns []byte, profiles map[int]string, err error) {
	var profile int
	var text string
	profiles = map[int]string{}
	err = errors.Join(
		f.Each([]any{&columns}, func() {}, "SELECT columns FROM _populations WHERE population = ?", population),
		f.Each([]any{&profile, &text}, func() { profiles[profile] = text }, "SELECT profile, text FROM _profiles JOIN _texts ON id = profile_id WHERE population = ?", population),
	)
	return columns, profiles, err
}

// Agents is a stored population, by agent id.
type Agents struct {
	Columns                   []byte // as JSON
	Names, Profiles, Personas []string
	Weights, Degrees          []float64
}

// Agents reads a population. Repeated text is read, and held, once.
func (f *File) Agents(population int64) (*Agents, error) {
	all, texts := &Agents{}, map[int64]string{}
	var id, profile, persona int64
	var text string
	var weight, degree float64
	err := errors.Join(
		f.Each([]any{&all.Columns}, func() {}, "SELECT columns FROM _populations WHERE population = ?", population),
		f.Each([]any{&id, &text}, func() { texts[id] = text }, `SELECT id, text FROM _texts WHERE id IN
			(SELECT profile_id FROM _profiles WHERE population = ?1 UNION SELECT persona_id FROM _profiles WHERE population = ?1)`, population),
		f.Each([]any{&text, &profile, &persona, &weight, &degree}, func() {
			all.Names, all.Profiles, all.Personas = append(all.Names, text), append(all.Profiles, texts[profile]), append(all.Personas, texts[persona])
			all.Weights, all.Degrees = append(all.Weights, weight), append(all.Degrees, degree)
		}, `SELECT coalesce(name, 'user' || agent), profile_id, persona_id, weight, degree
			FROM _populations o CROSS JOIN _agents a ON a.rowid BETWEEN after + 1 AND after + size
			CROSS JOIN _profiles p ON p.population = o.population AND p.profile = a.profile WHERE o.population = ? ORDER BY a.rowid`, population),
	)
	return all, err
}
