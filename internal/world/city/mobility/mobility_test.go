package mobility

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/world/city/town"
	"github.com/throng/throng/sim"
)

type pair struct{ sim.People }

func (pair) Len() int                 { return 2 }
func (pair) Weight(sim.Agent) float64 { return 1 }

// A commute has agent 0 drive 2 km out at 8:00 and walk back at 17:00, each day. Agent 1 stays home.
type commute struct {
	observed string
	diary    *Diary
}

func (c *commute) Start(env *sim.Env) (err error) {
	c.diary, err = Start(env, c.observed)
	return err
}

func (c *commute) Step(s *sim.Step) error {
	now, work := s.Elapsed().Seconds(), town.Point{X: 2000}
	switch s.Now().Hour() {
	case 8:
		c.diary.Add(Trip{From: 7, To: 3, ToAt: work, Depart: now, Arrive: now + 600, Metres: 2500, Mode: 2, Weight: 1})
	case 17:
		c.diary.Add(Trip{From: 3, To: 7, FromAt: work, Depart: now, Arrive: now + 1800, Metres: 2100, Weight: 1})
	}
	c.diary.Step(s, s.Weight)
	return nil
}

// live returns the metrics' last values, and the table's shares as "MEASURE BIN".
func live(t *testing.T, startHour, hours int, observed string) (map[string]float64, error) {
	found, world := map[string]float64{}, &commute{}
	if observed != "" {
		world.observed = "observed.csv"
	}
	run, err := sim.Start(t.Context(), sim.Config{
		Society: sim.Society{People: pair{}, ReadFile: func(string) ([]byte, error) { return []byte(observed), nil }},
		Clock:   sim.Clock{Start: time.Date(2026, 3, 2, startHour, 0, 0, 0, time.UTC), StepLength: time.Hour, Steps: hours},
		Worlds:  []sim.NamedWorld{{Name: "city", World: world}},
		Commit: func(r sim.Record) error {
			for _, rows := range r.Tables {
				for i := range rows.Len {
					if c := rows.Columns; rows.Table == "metrics" {
						found[c[0].Texts[i]] = c[1].Numbers[i]
					} else {
						found[c[0].Texts[i]+" "+c[1].Texts[i]] = c[2].Numbers[i]
					}
				}
			}
			return nil
		},
	})
	for err == nil && run.Done() < hours {
		err = run.Step(t.Context())
	}
	return found, err
}

func expect(t *testing.T, startHour, hours int, observed string, want map[string]float64) {
	t.Helper()
	got, err := live(t, startHour, hours, observed)
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if found, ok := got[name]; !ok || !(math.Abs(found-value) <= 1e-9) {
			t.Errorf("from %d:00 for %d hours, %s is %g (%t), not %g", startHour, hours, name, found, ok, value)
		}
	}
}

func TestPartDaysBiasNothing(t *testing.T) {
	for _, clock := range [][2]int{{0, 24}, {12, 48}, {12, 94}} {
		expect(t, clock[0], clock[1], "", map[string]float64{
			"city.trips_per_day": 1, "city.travel_minutes": 20, "city.places_per_day": 1.5, "city.gyration_km": 0.5, "city.motif_coverage": 1,
			"city.share.car": 0.5, "city.share.bus": 0, "city.trip_km": 2.3,
			"motif A": 0.5, "motif A>B>A": 0.5, "departure_hour 8-9": 0.5, "trips_per_day 0": 0.5, "trip_km 2-3": 1, "travel_minutes 30-45": 0.5,
		})
	}
	got, _ := live(t, 6, 30, "")
	if _, measured := got["city.trips_per_day"]; measured || got["city.share.car"] == 0 {
		t.Errorf("without a whole day: %v", got)
	}
}

// There are 1, 5 and 83 strongly connected digraphs on 2, 3 and 4 nodes (OEIS A035512).
func TestMotifsAreGraphsUpToIsomorphism(t *testing.T) {
	known := motifs{}
	for places, want := range map[int]int{2: 1, 3: 5, 4: 83} {
		names, seen := map[string]bool{}, map[string]bool{}
		var walk func(g graph, at int)
		walk = func(g graph, at int) {
			if state := fmt.Sprint(g, at); !seen[state] {
				if seen[state] = true; at == 0 && g.last == places-1 {
					names[known.name(g)] = true
				}
				for to := range min(g.last+2, places) {
					next := g
					next.link(at, to)
					walk(next, to)
				}
			}
		}
		if walk(graph{}, 0); len(names) != want {
			t.Errorf("%d places give %d motifs, not %d", places, len(names), want)
		}
		for name := range names {
			if known.read(name) != name {
				t.Errorf("%s is read back as %s", name, known.read(name))
			}
		}
	}
	if a, b := known.read("home>work>home>shop>home"), known.read("Home - Work - Lunch - Work - Home"); a != b || a != "A>B>A>C>A" {
		t.Errorf("%s and %s", a, b)
	}
}

func TestCoverageIsOfTheCommonestMotifs(t *testing.T) {
	m := named("motif", append(strings.Fields("a b c d e f g h i j k l m n o p q r s"), tooLarge)...)
	for i := range m.tally {
		m.tally[i] = float64(i + 1)
	}
	if got := coverage(m); got != (210-1-2-20)/210.0 {
		t.Error(got)
	}
}

func TestDivergenceFromWhatWasObserved(t *testing.T) {
	expect(t, 0, 24, "measure,bin,share\nmode,car,50\nmode,Bus,50\ntrip_km,0-2.2,0.5\ntrip_km,2.2+,0.5\ntrips_per_day,0,0\ntrips_per_day,1-2,0\ntrips_per_day,3-4,1\nmotif,home,0.5\nmotif,H-W-H,0.5\n",
		map[string]float64{"city.divergence.mode": 0.5, "city.divergence.trip_km": 0, "city.divergence.trips_per_day": 1, "city.divergence.motif": 0, "trip_km 2.2+": 0.5, "trips_per_day 1-2": 0.5, "trips_per_day 5+": 0})
	expect(t, 0, 24, "measure,value\ndeparture_hour,8.5\ndeparture_hour,17\n", map[string]float64{"city.divergence.departure_hour": 0})
}

func TestABadTableIsExplained(t *testing.T) {
	const header = "measure,bin,share\n"
	for table, want := range map[string]string{
		"measure,bin,percent\nmode,car,1":           ":1: the columns are",
		header + "speed,1,1":                        `:2: there is no measure "speed"`,
		header + "mode,skates,1":                    `no mode "skates"`,
		header + "mode,car,0.6":                     "add up to 0.6",
		header + "mode,car,-1":                      "0 or more",
		header + "mode,car,0":                       "all of mode is 0",
		header + "trip_km,short,1":                  "is not a bin",
		header + "trip_km,0-2,0.5\ntrip_km,1-3,0.5": ":3: the bin 1-3 of trip_km overlaps",
		header + "trip_km,0-2,0.5\ntrip_km,3+,0.5":  "no bin from 2 up to 3",
		header + "trip_km,0-2,0.5\ntrip_km,3,0.5":   "single value",
		header + "departure_hour,25,1":              "up to 24",
		header + "places_per_day,0,1":               "a whole number from 1",
		header + "motif,12,1":                       "not a motif",
	} {
		if _, err := live(t, 0, 24, table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", table, err)
		}
	}
	if _, err := live(t, 6, 30, header+"trips_per_day,2,1"); err == nil || !strings.Contains(err.Error(), "whole days") {
		t.Errorf("a short run gave %v", err)
	}
}
