package city_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng/internal/llm/llmtest"
	"github.com/throng/throng/internal/test/studytest"
)

// twoShores is a study in which homes and jobs are 4 km apart. A bus, a tram, a metro, a train and a ferry, all named 1,
// go between them every half hour. The bus is the quickest.
func twoShores(t *testing.T) string {
	tables := map[string]string{
		"stops.txt":          "stop_id,stop_lat,stop_lon\nw,50,8\ne,50,8.06\n",
		"calendar_dates.txt": "service_id,date,exception_type\ns,20230613,1\n",
		"routes.txt":         "route_id,route_short_name,route_type\n",
		"trips.txt":          "route_id,service_id,trip_id\n",
		"stop_times.txt":     "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n",
		"frequencies.txt":    "trip_id,start_time,end_time,headway_secs\n",
	}
	for i, code := range []int{3, 900, 1, 106, 4} {
		tables["routes.txt"] += fmt.Sprintf("%d,1,%d\n", i, code)
		for _, ends := range []string{"we", "ew"} {
			trip := fmt.Sprint(ends, i)
			tables["trips.txt"] += fmt.Sprintf("%d,s,%s\n", i, trip)
			tables["stop_times.txt"] += fmt.Sprintf("%s,0:00,0:00,%c,1\n%[1]s,0:%[3]d,0:%[3]d,%c,2\n", trip, ends[0], 10+i, ends[1])
			tables["frequencies.txt"] += trip + ",0:00,24:00,1800\n"
		}
	}
	var feed bytes.Buffer
	archive := zip.NewWriter(&feed)
	for name, text := range tables {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(text))
	}
	archive.Close()
	return studytest.Write(t, `
start: 2023-06-13 05:00
steps: 6
step_length: 1h
population: {builtin: us-adults, size: 40}
worlds: {city: {places: places.csv, gtfs: feed.zip, lifts: false, talk: 0, residents: {employed: 1, car: 0, bicycle: 0, savings: 1000}}}`,
		"places.csv", "category,lat,lon\nhome,50,8\nwork,50,8.06\n", "feed.zip", feed.String())
}

var publicWays = map[string]string{"tram": "tram", "metro": "metro", "train": "rail", "ferry": "ferry"} // and their modes

func TestOneWhoIsToldOfATrainCanTakeIt(t *testing.T) {
	for way, mode := range publicWays {
		var prompts sync.Map
		rider := traveller(func(prompt string, ways []listedWay) string {
			prompts.Store(prompt, true)
			return prefer(ways, way)
		})
		server := llmtest.New(t, llmtest.Options{Answer: rider.answer})
		r := studytest.Run(t, twoShores(t), studytest.On(server, travelOnly))
		r.Want("SELECT DISTINCT mode, paid, delay_s FROM trips WHERE metres > 1000", mode+"|2|0")
		r.Want(last("share.bus"), "0")
		within(t, "the share by "+way, r.Number(last("share."+mode)), 0.5, 1)
		within(t, "fares", r.Number(last("revenue.fares")), 1, 4)
		r.Want(last("vehicle_km"), "0")
		r.Want("SELECT count(*) FROM metrics WHERE name = 'city.congestion'", "0")
		for prompt := range prompts.Range {
			if found(`(?m)^- `+way+`: \d+ minutes, fare 2; (line 1), with`, prompt.(string)) == "" || !strings.Contains(prompt.(string), "\n- bus: ") {
				t.Fatalf("the %s or the bus is not in: %s", way, prompt)
			}
		}
	}
}

func TestEachModeHasItsOwnReluctanceAndRoom(t *testing.T) {
	for _, mode := range publicWays {
		keen := ".rules.reluctance." + mode + "=-200"
		const fullest = "SELECT max(n) FROM (SELECT count(*) AS n FROM trips WHERE mode = ? GROUP BY destination, arrive_s)"
		roomy := studytest.Run(t, twoShores(t), studytest.Sets(sets(keen, ".bus_seats=1")...))
		within(t, "riders of the fullest "+mode, roomy.Number(fullest, mode), 3, 40)
		studytest.Run(t, twoShores(t), studytest.Sets(sets(keen, "."+mode+"_seats=2")...)).Want(fullest, "2", mode)
	}
}

func TestALineIsRemovedByItsVehicleAndName(t *testing.T) {
	rider := traveller(func(prompt string, ways []listedWay) string {
		if !strings.Contains(prompt, "Train line 1 is not running.") {
			return "taxi"
		}
		return prefer(ways, "train", "tram")
	})
	server := llmtest.New(t, llmtest.Options{Answer: rider.answer})
	remove := func(line string) string { return timeline("{step: 0, do: remove_line, with: {line: '" + line + "'}}") }
	r := studytest.Run(t, twoShores(t), studytest.On(server, travelOnly, remove("train 1")))
	r.Want("SELECT DISTINCT mode FROM trips WHERE metres > 1000", "tram")
	if _, err := studytest.Try(t, twoShores(t), studytest.Sets(remove("1"))); err == nil || !strings.Contains(err.Error(), "bus 1") {
		t.Errorf("a name that several modes share: %v", err)
	}
}
