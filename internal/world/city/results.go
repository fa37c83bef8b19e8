package city

import (
	"fmt"
	"slices"

	"github.com/throng/throng/sim"
)

// Results declares the map, the figures of travel, and what a resident's page shows.
func (w *World) Results(string) sim.Results {
	const ofDays = "Shares of residents’ whole days, with those spent at home."
	var divergences []string
	for _, measure := range []string{"mode", "departure_hour", "trips_per_day", "travel_minutes", "places_per_day", "trip_km", "gyration_km", "motif"} {
		divergences = append(divergences, "city.divergence."+measure)
	}
	return sim.Results{
		Title:      "Travel",
		Measures:   sim.Measures{Table: "residents", Columns: []string{"income", "savings", "car", "bicycle", "student"}},
		Conditions: w.conditions(),
		About:      "Daily measures are means for a resident. They need a whole day, from midnight to midnight, and count those who stay home.",
		ByRule:     append(w.daysByRule(), w.travelByRule()...),
		Views:      []sim.View{sim.MapView, sim.NetworkView},
		Headlines: []string{
			"city.trips_per_day", "city.travel_minutes", "city.places_per_day", "city.trip_km", "city.gyration_km", "city.motif_coverage",
		},
		Figures: []sim.Figure{
			{Chart: sim.Lines, Metrics: []string{"city.travelling", "city.congestion", "city.at_home", "city.vehicle_km"}},
			{Chart: sim.Shares, Title: "Modes", Caption: "Shares of all trips.", Query: modesQuery},
			{
				Chart: sim.Curves, Title: "Departures by hour", Caption: "Shares of the trips in whole days.",
				XLabel: "hour of the day", Range: sim.Between(0, 1), Query: hoursQuery,
			},
			{Chart: sim.Distribution, Title: "Trips a day", Caption: ofDays, Query: sharesQuery("trips_per_day")},
			{Chart: sim.Distribution, Title: "Minutes of travel a day", Caption: ofDays, Query: sharesQuery("travel_minutes")},
			{Chart: sim.Distribution, Title: "Places a day", Caption: ofDays + " Home is a place.", Query: placesQuery},
			{Chart: sim.Distribution, Title: "Trip length, km", Caption: "Shares of all trips.", Query: sharesQuery("trip_km")},
			{
				Chart: sim.Distribution, Title: "Radius of gyration, km", Query: sharesQuery("gyration_km"),
				Caption: ofDays + " It is of the day’s different places.",
			},
			{
				Chart: sim.Distribution, Title: "Daily motifs", Query: sharesQuery("motif"), Most: 9,
				Caption: ofDays + " Letters are places, and > is a trip. Days with the same graph are one motif, wherever home is in it.",
			},
			{
				Chart: sim.Estimates, Title: "Against what was observed", Metrics: divergences,
				Caption: "The Jensen-Shannon divergence is 0 if the shares are the same, and 1 if they have no bin in common.",
			},
			{
				Chart: sim.Listing, Title: "Published values", Rows: publishedValues,
				Caption: "These are from other places and by other methods. Agreement with them does not show that this town is right.",
			},
		},
		Panels: []sim.Panel{
			{Title: "Plans", Table: "events", Query: `SELECT step, action, data, reason, call FROM events
				WHERE action IN ('plan', 'replan') ORDER BY rowid DESC`},
			{Title: "Ties", Table: "ties", Query: "SELECT other, kind, relation FROM ties"},
			{Title: "Gatherings proposed", Table: "gatherings", Query: "SELECT name, said, heard, came, error FROM gatherings"},
			{Title: "Trips", Table: "trips", Query: `SELECT step, purpose, mode, round(metres / 1000, 1) AS km,
				round((arrive_s - depart_s) / 60) AS minutes, paid, reason, call FROM trips ORDER BY rowid DESC`},
		},
		Warnings: []sim.Warning{{
			Query: `SELECT run, '', sum(count) FROM activity
				WHERE action = 'go' AND error = 'every way there is closed' AND source = 'agent' GROUP BY run`,
			Text: "{count} trips{in} could not be made, because every way was closed, even on foot. " +
				"To leave a closed road open to walkers, give cars_only.",
		}},
	}
}

func (w *World) travelByRule() []string {
	return slices.DeleteFunc([]string{
		"which routes and lines of public transport residents can choose among",
		"that a trip of under 250 m is walked",
		"that a car or bicycle stays with its owner until it is home, on any outings that are added meanwhile too",
		either(w.Lifts, "who could give whom a lift, with one passenger to a car", ""),
		either(w.RideSharing, "who shares a ride with whom", ""),
	}, func(phrase string) bool { return phrase == "" })
}

func sharesQuery(measure string) string {
	return fmt.Sprintf("SELECT run, bin, share, observed FROM mobility WHERE measure = '%s' ORDER BY rowid", measure)
}

// modesQuery leaves out the kinds of public transport that a town may lack, unless they were taken or observed.
const modesQuery = `SELECT run, bin, share, observed FROM mobility WHERE measure = 'mode' AND (bin NOT IN ('tram', 'metro', 'rail', 'ferry')
	OR bin IN (SELECT bin FROM mobility WHERE measure = 'mode' AND (share > 0 OR observed > 0))) ORDER BY rowid`

// hoursQuery puts each bin, such as 7-9, at its middle, as the share in one of its hours.
const hoursQuery = `SELECT run, (low + high) / 2, share / (high - low), observed / (high - low) AS observed FROM (
	SELECT *, CAST(bin AS REAL) AS low, CAST(substr(bin, instr(bin, '-') + 1) AS REAL) AS high FROM mobility WHERE measure = 'departure_hour')`

// placesQuery adds the published log-normal. Its list holds that distribution's share of days with at least 0, 1, 2... places.
const placesQuery = `SELECT run, bin, share, observed, tail - lead(tail, 1, 0) OVER (PARTITION BY run ORDER BY place) AS reference FROM (
	SELECT *, rowid AS place, '[1, 1, 0.8831, 0.5667, 0.3067, 0.1567, 0.0794, 0.0406, 0.0212, 0.0113,
		0.0062, 0.0034, 0.002, 0.0011, 0.0007, 0.0004, 0.0002, 0.0002]' ->> min(CAST(bin AS INTEGER), 17) AS tail
	FROM mobility WHERE measure = 'places_per_day')`

var publishedValues = [][]string{
	{"Measure", "Reference", "Source and caveat"},
	{"Minutes of travel a day", "about 66; 74 in the US",
		"Marchetti’s constant, and the American Time Use Survey of 2003-08, both second-hand. That it is constant is disputed."},
	{"Places a day", "about 3; log-normal with μ = 1 and σ = 0.5", "Schneider and others 2013, for Paris and Chicago. Not checked against the paper."},
	{"Trip length, km", "a truncated power law with exponent 1.75",
		"González and others 2008, second-hand. It is from phone records across a country, and will not hold within a town. " +
			"Fine GPS traces fit a log-normal better (arXiv 1609.05514)."},
	{"Radius of gyration, km", "a truncated power law with exponent 1.65, from 5.8 km",
		"González and others 2008, not checked against the paper. It is over months and across a country, so one day in a town gives far less."},
	{"Days in the 17 commonest motifs", "up to 0.9", "Schneider and others 2013. The 17 here are the run’s own, so less varied days score higher."},
}
