package city

import (
	"cmp"
	"crypto/sha256"
	"sync"

	"github.com/throng/throng/internal/world/city/route"
	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

// A layout is a town with its indexes. It never changes.
type layout struct {
	town    *town.Town
	routers [town.Modes]*route.Router
	// byCategory draws places by size, and jobs draws among all but homes.
	byCategory [town.Categories]placeSampler
	jobs       placeSampler
	named      [town.Categories][]int32 // the places that have names
	gazetteer  func() *town.Gazetteer
	outline    func() string // of the streets, for a map
}

type layoutKey struct {
	streets, places [sha256.Size]byte
	residents       int // of a generated town
}

// latest keeps the last layout that was made, since every run of a study asks again.
var latest struct {
	sync.Mutex
	key layoutKey
	*layout
}

func (w *World) loadLayout(env *sim.Env) (*layout, error) {
	streets, badMap := readInput(env, "map", w.Map)
	places, err := readInput(env, "places", w.Places)
	if err := cmp.Or(badMap, err); err != nil {
		return nil, err
	}
	key := layoutKey{streets: sha256.Sum256(streets), places: sha256.Sum256(places)}
	if w.Map == "" && w.Places == "" {
		key.residents = int(float64(env.People.Len()) * w.Represents)
	}
	latest.Lock()
	defer latest.Unlock()
	if latest.layout == nil || latest.key != key {
		t, err := w.makeTown(env, streets, places, key.residents)
		if err != nil {
			return nil, err
		}
		latest.key, latest.layout = key, index(env.Step, t)
	}
	if len(latest.byCategory[town.Home].places) == 0 {
		return nil, sim.BadSetting("", "the town has no homes; add some in a table under places")
	}
	for _, note := range latest.town.Notes {
		env.Note("%s", note)
	}
	return latest.layout, nil
}

func readInput(env *sim.Env, key, name string) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	content, err := env.ReadFile(name)
	return content, sim.Blame(key, err)
}

func (w *World) makeTown(env *sim.Env, streets, places []byte, residents int) (t *town.Town, err error) {
	if residents > 0 {
		return town.Generate(residents), nil
	}
	if w.Map != "" {
		if t, err = town.Read(env.Context(), w.Map, streets); err != nil {
			return nil, sim.Blame("map", err)
		}
	}
	if w.Places != "" {
		t, err = town.ReadPlaces(w.Places, places, t)
	}
	return t, sim.Blame("places", err)
}

func index(s *sim.Step, t *town.Town) *layout {
	l := &layout{town: t, outline: sync.OnceValue(func() string { return outlineOf(t) })}
	l.gazetteer = sync.OnceValue(func() *town.Gazetteer { return town.NewGazetteer(t) })
	s.Tasks(len(l.routers), func(mode int) { l.routers[mode] = route.New(&t.Streets[mode]) })
	for i, p := range t.Places {
		if l.byCategory[p.Category].add(int32(i), p); p.Category != town.Home {
			l.jobs.add(int32(i), p)
		}
		if p.Name != "" {
			l.named[p.Category] = append(l.named[p.Category], int32(i))
		}
	}
	return l
}
