package town

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/test/shareddata"
)

const (
	newport = "maps/newport/newport-2023-06-13.osm.pbf"
	monaco  = "maps/monaco/monaco-2023.osm.pbf"
)

func load(tb testing.TB, path string) []byte {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func read(tb testing.TB, path string) *Town {
	tb.Helper()
	town, err := Read(tb.Context(), path, load(tb, path))
	if err != nil {
		tb.Fatal(err)
	}
	return town
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestAPackedMapIsTheSameTown(t *testing.T) {
	plain := read(t, "testdata/village.osm")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(append([]byte("\ufeff"), load(t, "testdata/village.osm")...))
	w.Close()
	for _, content := range [][]byte{load(t, "testdata/village.osm.bz2"), zipped.Bytes()} {
		if town, err := Read(t.Context(), "village", content); err != nil || !reflect.DeepEqual(town, plain) {
			t.Errorf("the town differs: %v", err)
		}
		_, err := Read(t.Context(), "village", content[:len(content)-5])
		wantError(t, err, "truncated")
	}
}

func TestVillage(t *testing.T) {
	town := read(t, "testdata/village.osm")
	check(t, town)
	var driven []int64
	for _, e := range town.Streets[Car].Edges {
		driven = append(driven, town.Ways[e.Way].ID)
	}
	if slices.Sort(driven); !slices.Equal(slices.Compact(driven), []int64{1, 2, 3, 4}) {
		t.Error("cars should use neither the one-way dead end nor the island")
	}
	if got, want := sizes(town), ([Categories]float64{Home: 24 + 60, Food: 8, Shop: 5, Shelter: 1}); got != want {
		t.Errorf("sizes are %v, want %v", got, want)
	}
	cafe := town.Places[slices.IndexFunc(town.Places, func(p Place) bool { return p.Name == "Café Zoë" })]
	if !cafe.Open.Has(6, 90) || cafe.Open.Has(6, 12*60) {
		t.Error("the café should be open into Saturday morning only")
	}
	var lines []string
	for _, l := range town.Lines {
		lines = append(lines, fmt.Sprint(l.Name, " ", l.Stops[0].Name, " ", l.Stops[1].Name))
	}
	if want := []string{"7 Pond Cross", "7 Cross Pond", "8 Cross Pond", "8 Pond Cross"}; !slices.Equal(lines, want) {
		t.Errorf("lines are %q, want %q", lines, want)
	}
	for _, want := range []string{"no buildings: 60", "connected streets: 1", "could not be read: 1"} {
		if !strings.Contains(strings.Join(town.Notes, "\n"), want) {
			t.Errorf("no %q in %q", want, town.Notes)
		}
	}
	cars := &town.Streets[Car]
	if at := cars.Nodes[cars.Nearest(town.Point(50.0024, 1))]; at != town.Point(50, 1) {
		t.Errorf("a trip starts at %v, on the motorway", at)
	}
}

func TestLocate(t *testing.T) {
	town := read(t, "testdata/village.osm")
	for at, want := range map[string]int{"50.001, 1.002": 1, " café ZOË": 1, "pond": 1, "main street": 4} {
		if points, err := town.Locate(at, nil); len(points) != want {
			t.Errorf("%q: got %v, %v", at, points, err)
		}
	}
	for at, want := range map[string]string{"1.002, 50.001": "latitude and then a longitude", "Bakry": `did you mean "Bakery"`, "Tower": "The Towers", "": "no place"} {
		_, err := town.Locate(at, nil)
		wantError(t, err, want)
	}
	for _, road := range []string{"MAIN street", "b2", "1", "way/1"} {
		if ways, err := town.FindWays(road); len(ways) != 1 || town.Ways[ways[0]].ID != 1 {
			t.Errorf("%q: got %v, %v", road, ways, err)
		}
	}
	_, err := town.FindWays("Back Lame")
	wantError(t, err, `did you mean "Back Lane"`)
	_, err = town.FindWays("Island") // closing it would do nothing
	wantError(t, err, "no road")
}

func TestRealMaps(t *testing.T) {
	for _, c := range []struct {
		file, road       string
		nodes, ways      int // as osmium counts them
		fewest, most     float64
		lines, junctions int
	}{
		{newport, "George Street", 256_508, 51_231, 30_000, 60_000, 10, 5000},
		{monaco, "Boulevard Albert 1er", 30_626, 4846, 15_000, 35_000, 20, 500},
	} {
		x, err := decode(t.Context(), load(t, shareddata.Path(t, c.file)))
		if err != nil || len(x.nodes) != c.nodes || len(x.ways) != c.ways {
			t.Fatalf("%s was misread: %v", c.file, err)
		}
		town, err := newSurvey(x).town()
		if err != nil {
			t.Fatal(err)
		}
		check(t, town)
		total := sizes(town)
		if total[Home] < c.fewest || total[Home] > c.most || slices.Contains(total[:], 0) || len(town.Lines) < c.lines || len(town.Streets[Car].Nodes) < c.junctions {
			t.Errorf("%s: sizes %v, %d lines, %d junctions", c.file, total, len(town.Lines), len(town.Streets[Car].Nodes))
		}
		if _, err := town.FindWays(c.road); err != nil {
			t.Error(err)
		}
	}
	if path := shareddata.Path(t, monaco); !reflect.DeepEqual(read(t, path), read(t, path)) {
		t.Error("two readings of one map differ")
	}
}

func TestBadMaps(t *testing.T) {
	village := string(load(t, "testdata/village.osm"))
	const nodes = `<node id="1" lat="1" lon="1"/><node id="2" lat="1.001" lon="1"/>`
	road := func(class string) string {
		return `<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="` + class + `"/></way>`
	}
	for _, c := range [][2]string{
		{" \n", "empty"},
		{"BZh91AY", "truncated"},
		{"PK\x03\x04", "unpack"},
		{"\x1f\x8b\x08", "truncated"},
		{"name,lat,lon", "not an OpenStreetMap file"},
		{"<!DOCTYPE html><html>", "not an OpenStreetMap file"},
		{village[:len(village)/2], "truncated"},
		{strings.TrimSuffix(village, "</osm>\n"), "truncated"},
		{strings.Replace(village, "50.005", "north", 1), "line 5"},
		{"<osm>" + nodes + "<remark>timed out</remark></osm>", "smaller area"},
		{"<osm/>", "no roads"},
		{"<osm>" + nodes + "</osm>", "no roads"},
		{"<osm>" + road("residential") + "</osm>", "lack their nodes"},
		{"<osm>" + nodes + road("path") + "</osm>", "join up for cars"},
		{"<osm>" + nodes + road("primary") + "</osm>", "no homes"},
	} {
		_, err := Read(t.Context(), "town.osm", []byte(c[0]))
		wantError(t, err, c[1])
	}
	huge := extract{nodes: make([]node, mostElements+1)} // never touched, so never resident
	wantError(t, huge.room(t.Context()), "over 8 million")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, "town.osm", []byte(village)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v when cancelled", err)
	}
}

func TestDamagedPBF(t *testing.T) {
	whole := load(t, shareddata.Path(t, monaco))
	for _, at := range []int{3, 10, 60, 5000, len(whole) / 2, len(whole) - 1} {
		_, err := Read(t.Context(), "town.pbf", whole[:at])
		wantError(t, err, "town.pbf: the map is truncated or corrupt")
		spoilt := slices.Clone(whole)
		spoilt[at] ^= 0x55
		_, err = Read(t.Context(), "town.pbf", spoilt)
		wantError(t, err, "corrupt")
	}
}

func BenchmarkReadNewport(b *testing.B) {
	path := shareddata.Path(b, newport)
	for b.Loop() {
		read(b, path)
	}
}
