package town

import (
	"strings"
	"testing"
)

func TestPlacesAlone(t *testing.T) {
	for _, positions := range [][3]string{
		{"Latitude,Longitude", "51.5,-3", "51.509,-3"},
		{"x,y", "0,0", "0,1000"},
		{"x,y", "500000,5700000", "500000,5701000"},
	} {
		text := "name,category,size,hours,owner," + positions[0] + "\nFlats,home,12,,," + positions[1] + "\nInn,Food,,Sa 20:00-01:00,Ann," + positions[2]
		town, err := ReadPlaces("places.csv", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		check(t, town)
		flats, inn := town.Places[0], town.Places[1]
		if apart := flats.At.To(inn.At); apart < 995 || apart > 1005 || flats.Size != 12 || inn.Category != Food || !inn.Open.Has(0, 30) || inn.Open.Has(0, 600) {
			t.Errorf("%s: got %+v", positions[0], town.Places)
		}
		if town.gap(inn.At) > 75 || !strings.Contains(strings.Join(town.Notes, ""), `"owner" is not used`) {
			t.Errorf("%s: the inn is %v m from a street, with the notes %q", positions[0], town.gap(inn.At), town.Notes)
		}
	}
}

func TestPlacesJoinACopyOfATown(t *testing.T) {
	village := read(t, "testdata/village.osm")
	with, err := ReadPlaces("places.csv", []byte("name,category,lat,lon\nClinic,health,50.001,1.009"), village)
	if err != nil {
		t.Fatal(err)
	}
	check(t, with)
	if at, _ := with.Locate("clinic", nil); len(at) != 1 || at[0] != village.Point(50.001, 1.009) || len(with.Places) != len(village.Places)+1 {
		t.Errorf("the clinic is at %v, among %d places", at, len(with.Places))
	}
	_, err = ReadPlaces("places.csv", []byte("name,category,lat,lon\nClinic,health,1.009,50.001"), village)
	wantError(t, err, "places.csv:2: the place is over 1000 m")
}

func TestBadPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"name,category\na,home":                           "no position",
		"name,x,y\na,0,0":                                 "category",
		"category,x,y\nhome,0,0\nshops,9,9":               `:3: no category is named "shops"; did you mean "shop"`,
		"category,x,y\nshop,0,0":                          "no place is a home",
		"category,x,y\nhome,0,0\nhome,9,":                 ":3:",
		"category,x,y\nhome,-3.01,51.5\nshop,-3,51.52":    "if they are degrees",
		"category,lat,lon\nhome,500,0":                    "not a latitude",
		"category,lat,lon\nhome,5,5\nhome,5,5\nshop,0,0":  ":4: the place is 785 km from the others",
		"category,x,y,size\nhome,0,0,0":                   "above 0",
		"category,x,y,hours\nhome,0,0,\nshop,9,9,daytime": `"daytime" cannot be read`,
		"category,x,y,hours\nhome,0,0,Mo 09:00-10:00":     "always open",
	} {
		_, err := ReadPlaces("places.csv", []byte(text), nil)
		wantError(t, err, want)
	}
}
