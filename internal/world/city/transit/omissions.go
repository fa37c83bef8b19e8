package transit

// An omission is why a trip does not run as the feed lists it.
type omission uint8

const (
	whole     omission = iota
	onDemand           // some of its calls are, and the others are kept
	otherType          // its route has no mode
	faulty
)

// omit leaves a trip out because of a cell.
func (r row) omit(l *listing, column, wanted string) {
	if l.omitted = faulty; r.feed.firstFault == nil {
		r.feed.firstFault = r.fault(column, wanted)
	}
}

// lookUp finds what a trip's cell refers to in another table, or else leaves the trip out.
func lookUp[T any](r row, l *listing, known map[string]T, column, other string) T {
	value, ok := known[r.text(column)]
	if !ok {
		r.omit(l, column, "one that is in "+other)
	}
	return value
}

// flexColumns are those of stop_times.txt that make a call one on demand, in GTFS-Flex and its draft.
var flexColumns = []string{"location_id", "location_group_id", "start_pickup_drop_off_window", "start_pickup_dropoff_window"}

func (r row) onDemand() bool {
	for _, column := range flexColumns {
		if r.text(column) != "" {
			return true
		}
	}
	return false
}

func (f *feed) noteOmissions(all []*listing) {
	var counts [faulty + 1]int
	for _, l := range all {
		counts[l.omitted]++
	}
	if n := counts[onDemand]; n > 0 {
		f.note("on-demand service is left out, and only fixed calls run; trips that have some: %d of %d", n, len(all))
	}
	if n := counts[otherType]; n > 0 {
		f.note("trips left out for a route_type that is no bus, tram, metro, train or ferry: %d of %d", n, len(all))
	}
	if n := counts[faulty]; n > 0 {
		f.note("trips left out for a fault: %d of %d; the first is %v", n, len(all), f.firstFault)
	}
}
