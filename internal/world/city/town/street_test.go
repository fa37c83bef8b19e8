package town

import (
	"fmt"
	"strings"
	"testing"
)

func parseTags(text string) tags {
	t := tags{}
	for pair := range strings.SplitSeq(text, ",") {
		key, value, _ := strings.Cut(pair, "=")
		t[key] = value
	}
	return t
}

func TestStreetTags(t *testing.T) {
	// Lanes forward and backward for foot, bicycle and car, and then the car's km/h.
	for text, want := range map[string]string{
		"residential":                               "11 11 11 23",
		"residential,oneway=-1":                     "11 01 01 23",
		"residential,oneway=yes,oneway:bicycle=no":  "11 11 10 23",
		"residential,junction=roundabout":           "11 10 10 23",
		"residential,access=private":                "00 00 00 0",
		"residential,access=no,foot=yes":            "11 00 00 0",
		"residential,vehicle=no,bicycle=designated": "11 11 00 0",
		"residential,motor_vehicle=no":              "11 11 00 0",
		"primary,foot=no,lanes=4,maxspeed=30 mph":   "00 11 22 36",
		"primary,lanes=3,lanes:forward=2":           "11 11 21 45",
		"primary,maxspeed=none,lanes=many":          "11 11 11 45",
		"residential,maxspeed=DE:zone20":            "11 11 11 13",
		"residential,maxspeed=DE:zone:40":           "11 11 11 26",
		"residential,maxspeed=GB:zone20":            "11 11 11 21",
		"primary,maxspeed=walk":                     "11 11 11 5",
		"primary,maxspeed=FR:urban":                 "11 11 11 38",
		"motorway,maxspeed=200":                     "00 00 20 130",
		"footway,access=yes":                        "11 00 00 0",
		"footway,bicycle=yes":                       "11 11 00 0",
		"steps,bicycle=yes":                         "11 00 00 0",
		"proposed":                                  "00 00 00 0",
	} {
		s, _ := newStreet(1, parseTags("highway="+text))
		var got string
		for _, p := range s.passages {
			got += fmt.Sprintf("%d%d ", p.forward, p.backward)
		}
		if got += fmt.Sprintf("%.0f", s.passages[Car].speed*3.6); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestEachDirectionHasItsOwnLimit(t *testing.T) {
	for _, text := range []string{"maxspeed=80,maxspeed:forward=40", "maxspeed=40,maxspeed:backward=80"} {
		var p plan
		s, _ := newStreet(1, parseTags("highway=primary,"+text))
		p.add(s, []int32{p.point(Point{}), p.point(Point{X: 50})})
		if e := p.edges(Car); fmt.Sprintf("%d %.0f %.0f", e[0].From, e[0].Speed*3.6, e[1].Speed*3.6) != "0 30 60" {
			t.Errorf("%s: %+v", text, e)
		}
	}
}

func TestEdgesKeepToTheirStreet(t *testing.T) {
	var p plan
	var path []int32
	for _, at := range []Point{{0, 0}, {50, 2}, {100, 0}, {100, 50}, {100, 100}, {0, 0}} {
		path = append(path, p.point(at))
	}
	path[5] = path[0]
	s, _ := newStreet(1, sideRoad)
	p.add(s, path)
	town := p.town()
	check(t, town)
	if got := fmt.Sprint(town.Streets[Car].Nodes); got != "[{0 0} {100 0} {100 100}]" {
		t.Errorf("a loop with three corners has the nodes %s", got)
	}
}

func TestBuildings(t *testing.T) {
	for _, c := range []struct {
		building, land string
		area           float64
		want           string
	}{
		{"house", "", 300, "home 1;"},
		{"apartments,building:levels=10", "", 300, "home 30;"},
		{"apartments,building:flats=7,shop=bakery", "", 300, "shop 5;home 7;"},
		{"garage", "landuse=residential", 50, ""},
		{"yes", "landuse=residential", 10, ""},
		{"yes", "", 70, "home 1;"},
		{"yes", "", 1200, "work 10;"},
		{"yes", "landuse=industrial", 240, "work 2;"},
		{"yes", "landuse=retail", 240, "shop 6;"},
		{"yes,amenity=parking", "landuse=retail", 2000, ""},
		{"school", "amenity=school", 500, ""},
		{"yes,amenity=community_centre", "", 200, "culture 3;shelter 1;"},
	} {
		ground := feature{tags: parseTags(c.land), outline: [][]Point{{{-9, -9}, {9, -9}, {0, 9}, {-9, -9}}}, low: Point{-9, -9}, high: Point{9, 9}, area: 162}
		var got string
		for _, p := range newSurroundings([]feature{ground}).places(&feature{tags: parseTags("building=" + c.building), area: c.area}) {
			got += fmt.Sprintf("%s %v;", p.Category, p.Size)
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
