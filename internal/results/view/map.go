package view

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/throng/throng/internal/results/store"
)

// A Town is a city's streets, in metres east and north.
type Town struct {
	Streets [][]int `json:"streets" doc:"Each is x1, y1, x2, y2, and 0 for a path, 1 for a street or 2 for a main road."`
	Credit  string  `json:"credit"`
}

// A Frame is a city at the end of a step. A resident's needs are hunger, energy, safety, social, esteem and growth. Its state
// counts through walk, bike, car, bus, taxi, shared, asleep, home, work or school, out, shelter, gathering, tram, metro, rail and ferry.
// A lift is a car.
type Frame struct {
	Residents  [][]int  `json:"residents" doc:"The first 1,000, each as x, y, state, and its six needs in hundredths."`
	Jams       [][]int  `json:"jams" doc:"Each is x1, y1, x2, y2, and the time that it takes in hundredths of the usual; 0 if it is closed."`
	Infected   [][]int  `json:"infected" doc:"Each is one of those residents, and the whole days since it was infected."`
	Gatherings []string `json:"gatherings" doc:"The places of those that are under way. One is listed only once the run has seen it end."`
}

// Town reads the run's streets. There are none below record: all.
func (m *Moment) Town() (t Town, err error) {
	streets, err := store.One[string](m.file, "SELECT text FROM _towns JOIN _texts ON id = streets_id WHERE run = ?", m.run.ID)
	if err != nil {
		return t, err
	}
	if m.cell.MapFile() != "" {
		t.Credit = "Map data © OpenStreetMap contributors, ODbL"
	}
	return t, json.Unmarshal([]byte(cmp.Or(streets, "[]")), &t.Streets)
}

// Frame reads where residents are.
func (m *Moment) Frame() (f Frame, err error) {
	rows, err := m.within("_frames", m.step)
	if err != nil {
		return f, err
	}
	stored, err := store.One[struct{ Residents, Jams string }](m.file, "SELECT residents, jams FROM _frames WHERE "+rows)
	if err != nil || stored.Residents == "" {
		return f, err
	}
	err = errors.Join(json.Unmarshal([]byte(stored.Residents), &f.Residents), json.Unmarshal([]byte(stored.Jams), &f.Jams))
	if err == nil && m.has("gatherings") {
		f.Gatherings, err = store.All[string](m.file, "SELECT name FROM gatherings WHERE run = ? AND error IS NULL AND start_s < ?2 AND end_s >= ?2 LIMIT 5",
			m.run.ID, float64(m.step+1)*m.cell.StepLength.Seconds())
	}
	if _, infects := m.cell.World("epidemic"); err != nil || !infects || !m.has("infections") {
		return f, err
	}
	return f, store.Each(m.file, func(i *struct{ Agent, Days int }) { f.Infected = append(f.Infected, []int{i.Agent, i.Days}) },
		"SELECT agent, CAST(? - day AS INTEGER) AS days FROM infections WHERE run = ? AND step <= ? AND agent < ?",
		float64(m.step+1)*m.cell.StepLength.Hours()/24, m.run.ID, m.step, len(f.Residents))
}
