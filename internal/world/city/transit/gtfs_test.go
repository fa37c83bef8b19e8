package transit

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/internal/world/city/town"
)

// On the equator, stops a to d are in the village and far is not.
var (
	village = &town.Town{Places: []town.Place{{At: km(0)}, {At: km(12)}}}
	stopA   = village.Point(0, 0)
	stopB   = village.Point(0, 0.02)
	stopC   = village.Point(0, 0.08)
	stopD   = village.Point(0, 0.1)
)

type tables map[string]string

var sample = tables{
	"stops.txt":          "stop_id,stop_lat,stop_lon\na,0,0\nb,0,0.02\nc,0,0.08\nd,0,0.1\nstairs,,\nfar,0,1\n",
	"routes.txt":         "route_id,route_short_name,route_long_name\n1,X1,\n2,,Night bus\n3,Coach,\n",
	"trips.txt":          "route_id,service_id,trip_id\n1,week,day\n2,week,night\n3,week,coach\n",
	"calendar.txt":       "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\nweek,1,1,1,1,1,0,0,20260101,20260331\n",
	"calendar_dates.txt": "service_id,date,exception_type\nweek,20260304,2\nweek,20260307,1\n",
	"stop_times.txt": `trip_id,arrival_time,departure_time,stop_id,stop_sequence,pickup_type,drop_off_type
day,8:00:00,8:00:00,a,1,,
day,08:20:00,08:25:00,c,10,1,
day,,,b,2.0,,
day,08:30:00,08:30:00,d,11,,
day,10:00:00,10:00:00,far,12,,
night,24:30:00,24:30:00,d,1,,
night,24:40:00,24:40:00,c,2,,1
night,25:00:00,25:00:00,a,3,,
coach,09:00:00,09:00:00,far,1,,
coach,10:00:00,10:00:00,a,2,,
`,
}

// with replaces some text in a table, or all of it if old is empty. An empty table is left out.
func (ts tables) with(name, old, text string) tables {
	ts = maps.Clone(ts)
	if old != "" {
		text = strings.Replace(ts[name], old, text, 1)
	}
	if ts[name] = text; text == "" {
		delete(ts, name)
	}
	return ts
}

func (ts tables) zip(folders ...string) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, folder := range folders {
		for name, text := range ts {
			file, _ := archive.Create(folder + name)
			_, _ = file.Write([]byte(text))
		}
	}
	archive.Close()
	return content.Bytes()
}

func read(t *testing.T, content []byte, start time.Time, days time.Duration) (*Fleet, []string) {
	t.Helper()
	s, notes, err := ReadGTFS("feed.zip", content, village, start, days*24*time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	return s.Run(Seats{Bus: 50}), notes
}

func TestAFeedIsKeptTo(t *testing.T) {
	windows := tables{}
	for name, text := range sample {
		windows[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	for _, content := range [][]byte{sample.zip(""), windows.zip("gtfs/")} {
		b, notes := read(t, content, monday, 7)
		if !slices.Equal(b.Lines(), []Line{{Bus, "Night bus"}, {Bus, "X1"}}) || len(b.schedule.stops) != 4 {
			t.Errorf("there are %d stops, and the lines %v", len(b.schedule.stops), b.Lines())
		}
		if len(notes) != 1 || !strings.Contains(notes[0], "2 of the study's 7 days, the first being 2026-03-04") {
			t.Errorf("the notes are %q", notes)
		}
		arrives(t, b, stopA, stopB, 7*hour, 8*hour+300) // a quarter of the way
		arrives(t, b, stopA, stopC, 7*hour, 8*hour+1200)
		arrives(t, b, stopC, stopD, 7*hour, none)  // no pick-up
		arrives(t, b, stopD, stopC, day, none)     // no drop-off
		arrives(t, b, stopD, stopA, 0, none)       // Sunday has no night bus
		arrives(t, b, stopD, stopA, day, day+hour) // but Monday has
		for d, runs := range []bool{true, true, false, true, true, true, false} {
			if _, ok := b.Plan(Bus, stopA, stopD, float64(d*day+7*hour)); ok != runs {
				t.Errorf("on day %d a bus runs: %v", d, ok)
			}
		}
	}
}

func TestTheDayBeforeTheStartMayStillBeUnderWay(t *testing.T) {
	b, notes := read(t, sample.zip(""), monday.Add(24*time.Hour+15*time.Minute), 0)
	if arrives(t, b, stopD, stopA, 0, 45*60); len(notes) > 0 {
		t.Errorf("the notes are %q", notes)
	}
}

func TestEitherCalendarWillDo(t *testing.T) {
	const wednesday, saturday = 2*day + 8*hour, 5*day + 8*hour
	for _, exceptions := range []string{"", "\n", "service_id,date,exception_type\n"} {
		b, _ := read(t, sample.with("calendar_dates.txt", "", exceptions).zip(""), monday, 7)
		arrives(t, b, stopA, stopD, wednesday, wednesday+1800)
		arrives(t, b, stopA, stopD, saturday, none)
	}
	b, _ := read(t, sample.with("calendar.txt", "", "").zip(""), monday, 7)
	arrives(t, b, stopA, stopD, 8*hour, none)
	arrives(t, b, stopA, stopD, saturday, saturday+1800)
}

func TestFrequenciesReplaceATripsOwnTimes(t *testing.T) {
	b, _ := read(t, sample.with("frequencies.txt", "", "trip_id,start_time,end_time,headway_secs\nday,12:00:00,13:00:00,1200\nday,20:00:00,21:00:00,3600\n").zip(""), monday, 1)
	arrives(t, b, stopA, stopD, 8*hour, none)
	arrives(t, b, stopA, stopD, 12*hour+1, 12*hour+1200+1800)
	arrives(t, b, stopA, stopD, 12*hour+2401, none)
	arrives(t, b, stopB, stopD, 19*hour, 20*hour+1800)
}

func TestBadFeedsAreRefused(t *testing.T) {
	edit := func(name, old, text string) []byte { return sample.with(name, old, text).zip("") }
	for want, content := range map[string][]byte{
		"not a whole zip file":                                sample.zip("")[:300],
		"more than one feed":                                  sample.zip("old/", "new/"),
		"trips.txt is missing":                                edit("trips.txt", "", ""),
		"neither calendar.txt":                                sample.with("calendar.txt", "", "").with("calendar_dates.txt", "", "").zip(""),
		"no trip calls at two":                                edit("stops.txt", "", "stop_id,stop_lat,stop_lon\na,9,0\nb,9,0\nc,9,0\nd,9,0\nfar,9,0\n"),
		"run on no date":                                      sample.with("calendar_dates.txt", "", "").with("calendar.txt", "1,1,1,1,1", "0,0,0,0,0").zip(""),
		`named "stop_lat"`:                                    edit("stops.txt", "stop_lat", "y"),
		`stops.txt:3: column "stop_lon" holds "200"`:          edit("stops.txt", "0.02", "200"),
		`stops.txt:3: column "stop_id" holds "a"`:             edit("stops.txt", "\nb,", "\na,"),
		`calendar.txt:2: column "start_date"`:                 edit("calendar.txt", "20260101", "1/1/2026"),
		`calendar_dates.txt:2: column "exception_type"`:       edit("calendar_dates.txt", "4,2", "4,"),
		`stop_times.txt:2: column "arrival_time" holds "8am"`: edit("stop_times.txt", "8:00:00", "8am"),
		`frequencies.txt:2: column "headway_secs"`:            edit("frequencies.txt", "", "trip_id,start_time,end_time,headway_secs\nday,12:00:00,13:00:00,0\n"),
		`frequencies.txt:2: column "end_time"`:                edit("frequencies.txt", "", "trip_id,start_time,end_time,headway_secs\nday,23:00:00,01:00:00,60\n"),
		"2026-03-02 to 2026-03-02; the feed covers 2026-03-05 to 2026-03-31, so set `start`": edit("calendar.txt", "20260101", "20260305"),
	} {
		if _, _, err := ReadGTFS("feed.zip", content, village, monday, 24*time.Hour); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFaultyTripIsLeftOutWithANote(t *testing.T) {
	edit := func(name, old, text string) []byte { return sample.with(name, old, text).zip("") }
	for want, content := range map[string][]byte{
		`trips.txt:2: column "service_id" holds "wek"`:             edit("trips.txt", "week", "wek"),
		`stop_times.txt:2: column "arrival_time" holds ""`:         edit("stop_times.txt", "8:00:00,8:00:00", ","),
		`stop_times.txt:3: column "departure_time"`:                edit("stop_times.txt", "08:25:00", "08:15:00"),
		`stop_times.txt:4: column "stop_id" holds "z"`:             edit("stop_times.txt", ",b,", ",z,"),
		`stop_times.txt:4: column "trip_id" holds "dya"`:           edit("stop_times.txt", "day,,", "dya,,"),
		`stop_times.txt:4: column "stop_sequence"`:                 edit("stop_times.txt", ",b,2.0", ",b,1"),
		`stop_times.txt:9: column "arrival_time" holds "01:00:00"`: edit("stop_times.txt", "25:00:00,25:00:00", "01:00:00,01:00:00"),
		`trips.txt:2: column "route_id" holds "9"`:                 edit("trips.txt", "1,week", "9,week"),
	} {
		b, notes := read(t, content, monday, 1)
		if len(notes) != 1 || !strings.Contains(notes[0], "for a fault: 1 of") || !strings.Contains(notes[0], want) {
			t.Errorf("the notes are %q, want %s", notes, want)
		}
		if lines := b.Lines(); len(lines) != 1 && !strings.Contains(want, "dya") {
			t.Errorf("%s: the lines are %v", want, lines)
		}
	}
	_, _, err := ReadGTFS("feed.zip", edit("trips.txt", "", "route_id,service_id,trip_id\n1,wek,day\n"), village, monday, time.Hour)
	if err == nil || !strings.Contains(err.Error(), `holds "wek"`) {
		t.Errorf("with no trip left: %v", err)
	}
}

func TestOnlyFixedCallsRun(t *testing.T) {
	b, notes := read(t, sample.with("stop_times.txt", "", `trip_id,arrival_time,departure_time,stop_id,location_id,stop_sequence,start_pickup_drop_off_window
day,8:00:00,8:00:00,a,,1,
day,,,,zone,2,8:00:00
day,8:30:00,8:30:00,d,,3,
night,,,d,,1,8:00:00
night,,,,zone,2,8:00:00
`).zip(""), monday, 1)
	arrives(t, b, stopA, stopD, 7*hour, 8*hour+1800)
	if len(b.Lines()) != 1 || len(notes) != 1 || !strings.Contains(notes[0], "on-demand") || !strings.Contains(notes[0], "2 of 3") {
		t.Error(b.Lines(), notes)
	}
}

func TestRouteTypesGiveModes(t *testing.T) {
	for want, codes := range map[Mode]string{Bus: "3 11 200 700 715 800", Tram: "0 5 900", Metro: "1 12 401", Rail: "2 100 109", Ferry: "4 1000 1200", Modes: "1100 1501"} {
		for code := range strings.FieldsSeq(codes) {
			b, notes := read(t, sample.with("routes.txt", "", "route_id,route_type\n1,"+code+"\n2,3\n3,3\n").zip(""), monday, 1)
			if got := b.Lines()[0]; want < Modes && got != (Line{want, "1"}) || want == Modes && (got.Name != "2" || len(notes) != 1) {
				t.Errorf("%s gives %v, with the notes %q", code, got, notes)
			}
		}
	}
}

func TestEachModeHasItsOwnJourneyAndSeats(t *testing.T) {
	s, _, err := ReadGTFS("feed.zip", sample.with("routes.txt", "", "route_id,route_type\n1,3\n2,2\n3,0\n").
		with("stop_times.txt", "", `trip_id,arrival_time,departure_time,stop_id,stop_sequence
day,8:00,8:00,a,1
day,8:05,8:05,b,2
day,8:20,8:20,d,3
night,8:06,8:06,b,1
night,8:10,8:10,d,2
coach,8:00,8:00,a,1
coach,8:40,8:40,d,2
`).zip(""), village, monday, 24*time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	// The train is reached by bus, and the tram is offered although the bus is quicker.
	for m, want := range map[Mode]struct{ minutes, legs, riders int }{Bus: {20, 1, 5}, Tram: {40, 1, 3}, Rail: {10, 2, 2}} {
		fleet, riders := s.Run(Seats{Bus: 5, Tram: 3, Rail: 2}), 0
		j, _ := fleet.Plan(m, stopA, stopD, 8*hour)
		for riders < 9 && fleet.Take(j) {
			riders++
		}
		if _, again := fleet.Plan(m, stopA, stopD, 8*hour); again || j.Mode != m || j.Arrive != float64(8*hour+60*want.minutes) || j.Legs != want.legs || riders != want.riders {
			t.Errorf("by %s: %+v takes %d riders, and is offered when full: %t", m.Vehicle(), j, riders, again)
		}
	}
}

func newport(tb testing.TB) (*town.Town, *Schedule) {
	file := func(name string) []byte {
		content, err := os.ReadFile(shareddata.Path(tb, "maps/newport/"+name))
		if err != nil {
			tb.Fatal(err)
		}
		return content
	}
	t, err := town.Read(tb.Context(), "newport.osm.pbf", file("newport-2023-06-13.osm.pbf"))
	if err != nil {
		tb.Fatal(err)
	}
	s, notes, err := ReadGTFS("gtfs.zip", file("newport-20230613_gtfs.zip"), t, time.Date(2023, 6, 13, 0, 0, 0, 0, time.UTC), 24*time.Hour)
	if err != nil || len(notes) > 0 {
		tb.Fatal(err, notes)
	}
	return t, s
}

func TestNewportAgreesWithANaiveSearch(t *testing.T) {
	place, s := newport(t)
	n := naive{seats: 1, closed: func(town.Point) bool { return false }}
	for _, st := range s.stops {
		n.stops = append(n.stops, st.at)
	}
	b, found := s.Run(Seats{Bus: 1}), 0
	for i := range 50 {
		from, to, at := place.Places[i*7919%len(place.Places)].At, place.Places[i*104729%len(place.Places)].At, float64(6*hour+i*1000)
		found += min(1, arrives(t, b, from, to, at, n.earliest(s, from, to, at)).Legs)
	}
	if found < 5 || len(s.stops) < 150 || len(s.stops) > 400 || !slices.Contains(s.Lines(), Line{Bus, "2A"}) {
		t.Errorf("%d journeys were found among %d stops, on the lines %v", found, len(s.stops), s.Lines())
	}
}
