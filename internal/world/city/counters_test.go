package city_test

import (
	"testing"

	"github.com/throng/throng/internal/test/studytest"
)

func TestACounterCountsTheVehiclesOnItsRoad(t *testing.T) {
	counters := ".counters={town: Town Bridge, north: North Bridge}"
	open := run(t, counters, ".represents=10")
	// The bridge is one stretch, with a row for each direction.
	crossed := open.Number("SELECT sum(trips) FROM street_flows WHERE mode = 'car' AND street = 'Town Bridge'")
	within(t, "crossings", crossed, 20, 2000)
	studytest.Near(t, "the count", open.Number(last("count.town")), 10*crossed, 0.01)

	closed := run(t, counters, ".represents=10", timeline("{step: 0, do: close_road, with: {road: Town Bridge}}"))
	closed.Want(last("count.town"), "0")
	within(t, "traffic on the other bridge", closed.Number(last("count.north"))/open.Number(last("count.north")), 1.1, 50)
}
