package transit

import (
	"strings"
	"testing"
	"time"
)

// FuzzGTFS replaces one table of a sound feed.
func FuzzGTFS(f *testing.F) {
	feed := sample.with("frequencies.txt", "", "trip_id,start_time,end_time,headway_secs\nday,08:00,09:00,600\n")
	names := strings.Fields("stops.txt routes.txt trips.txt calendar.txt calendar_dates.txt stop_times.txt frequencies.txt")
	for i, name := range names {
		f.Add(uint8(i), feed[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		s, _, err := ReadGTFS("feed.zip", feed.with(names[int(which)%len(names)], "", text).zip(""), village, monday, 48*time.Hour)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "feed.zip") {
				t.Fatalf("this does not name the file: %v", err)
			}
			return
		}
		for _, p := range s.patterns {
			for _, trip := range p.trips {
				for i := int32(1); i < int32(len(p.calls)); i++ {
					if trip.arrives(i) < trip.departs(i-1) {
						t.Fatalf("a bus goes back in time: %v", trip.times)
					}
				}
			}
		}
	})
}
