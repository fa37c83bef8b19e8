package city

import (
	"strings"
	"testing"

	"github.com/throng/throng/internal/world/city/transit"
)

func TestALifeRecountsEachTripByItsVehicle(t *testing.T) {
	for m := range transit.Modes {
		trip := tripRow{Mode: modeNames[modeOf[transitWay(m)]], Purpose: "home", SharedWith: -1}
		if got := new(townHistory).tripWords(trip); !strings.HasPrefix(got, "You took the "+m.Vehicle()+" home") {
			t.Errorf("a trip by %s is told as %q", trip.Mode, got)
		}
	}
}

func TestAChangeOfVehicleIsNamed(t *testing.T) {
	terms := transitTerms{Lines: [transit.MaxLegs]transit.Line{{Mode: transit.Bus, Name: "7"}, {Mode: transit.Rail, Name: "S1"}}, Legs: 2}
	if got := terms.words(); !strings.HasPrefix(got, "bus line 7, changing to train line S1, with") {
		t.Error(got)
	}
}
