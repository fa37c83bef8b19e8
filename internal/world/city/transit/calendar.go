package transit

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A calendar says on which dates, in days since 1970, a service's trips run.
type calendar struct {
	first, last int
	weekdays    [7]bool // from Sunday
	exceptions  map[int]bool
	days        []bool // of the schedule, once a trip needs them
}

var weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}

func dateOf(t time.Time) int {
	y, m, d := t.Date()
	return int(time.Date(y, m, d, 0, 0, 0, 0, time.UTC).Unix() / day)
}

func timeOf(date int) time.Time { return time.Unix(int64(date)*day, 0).UTC() }
func spell(date int) string     { return timeOf(date).Format(time.DateOnly) }

func (f *feed) calendars() map[string]*calendar {
	calendars := map[string]*calendar{}
	of := func(r row) *calendar {
		id := r.text("service_id")
		if calendars[id] == nil {
			calendars[id] = &calendar{first: math.MaxInt32, last: math.MinInt32, exceptions: map[int]bool{}}
		}
		return calendars[id]
	}
	for r := range f.rows("calendar.txt", append([]string{"service_id", "start_date", "end_date"}, weekdays...)) {
		c := of(r)
		c.first, c.last = r.date("start_date"), r.date("end_date")
		for i, weekday := range weekdays {
			c.weekdays[i] = r.whole(weekday, 0, 1) == 1
		}
	}
	for r := range f.rows("calendar_dates.txt", []string{"service_id", "date", "exception_type"}) {
		of(r).exceptions[r.date("date")] = r.whole("exception_type", 1, 2) == 1
	}
	return calendars
}

func (c *calendar) runs(date int) bool {
	if runs, ok := c.exceptions[date]; ok {
		return runs
	}
	return c.first <= date && date <= c.last && c.weekdays[timeOf(date).Weekday()]
}

// cover works out the calendars' days for a run, and tells of those on which nothing runs.
func (f *feed) cover(calendars []*calendar, start time.Time, length time.Duration) error {
	first, last := dateOf(start), dateOf(start.Add(max(0, length-1)))
	from, to := math.MaxInt32, math.MinInt32 // of the feed
	for _, c := range calendars {
		// A journey that starts on the last day may end on the next.
		for date := first - longestTripInDays; date <= last+1; date++ {
			c.days = append(c.days, c.runs(date))
		}
		if slices.Contains(c.weekdays[:], true) {
			from, to = min(from, c.first), max(to, c.last)
		}
		for date, runs := range c.exceptions {
			if runs {
				from, to = min(from, date), max(to, date)
			}
		}
	}
	if from > to {
		return fmt.Errorf("%s: its trips in the town run on no date; check calendar.txt and calendar_dates.txt", f.name)
	}
	var idle []int
	for date := first; date <= last; date++ {
		if !slices.ContainsFunc(calendars, func(c *calendar) bool { return c.runs(date) }) {
			idle = append(idle, date)
		}
	}
	switch days := last - first + 1; {
	case len(idle) == days:
		return fmt.Errorf("%s: nothing runs on the study's dates, %s to %s; the feed covers %s to %s, so set `start` to a day among those with service",
			f.name, spell(first), spell(last), spell(from), spell(to))
	case len(idle) > 0:
		f.note("nothing runs on %d of the study's %d days, the first being %s; the feed covers %s to %s", len(idle), days, spell(idle[0]), spell(from), spell(to))
	}
	return nil
}
