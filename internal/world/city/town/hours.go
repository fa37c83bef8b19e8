package town

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// usualHours are for places that state none.
var usualHours = [Categories]Hours{
	Home:    hours("24/7"),
	Work:    hours("Mo-Sa 06:00-20:00"),
	School:  hours("Mo-Fr 07:30-17:00"),
	Shop:    hours("Mo-Sa 08:00-20:00; Su 10:00-16:00"),
	Food:    hours("08:00-23:00"),
	Leisure: hours("07:00-22:00"),
	Culture: hours("09:00-21:00"),
	Health:  hours("Mo-Sa 08:00-18:30"),
	Service: hours("Mo-Fr 09:00-17:30; Sa 09:00-13:00"),
	Shelter: hours("24/7"),
}

// hours is parseHours for a text that is known to be good.
func hours(text string) Hours {
	h, ok := parseHours(text)
	if !ok {
		panic("bad hours: " + text)
	}
	return h
}

const (
	dayPattern  = `(?:su|mo|tu|we|th|fr|sa|ph|sh)[a-z]*`
	spanPattern = `(\d\d?)[:.](\d\d)(?::00)?(?: ?- ?(\d\d?)[:.](\d\d)(?::00)?\+?|\+)`
)

var (
	// A clause is some days, some times, or both, and what divides it from the next.
	clause = regexp.MustCompile(`^(?P<days>` + dayPattern + `(?: ?[-,] ?` + dayPattern + `)*)?:? ?` +
		`(?P<times>off|closed|` + spanPattern + `(?: ?, ?` + spanPattern + `)*)? ?(?P<end>[;,]?) ?`)
	span     = regexp.MustCompile(spanPattern)
	synonyms = strings.NewReplacer("24/7", "00:00-24:00", "–", "-", "sunrise", "06:00", "dawn", "06:00", "sunset", "19:00", "dusk", "19:00")
	dayNames = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
)

// parseHours reads the common forms of OpenStreetMap's opening_hours, to the nearest
// half hour. It passes over holidays, and fails on seasons and dates.
func parseHours(text string) (Hours, bool) {
	text = synonyms.Replace(strings.Join(strings.Fields(strings.ToLower(text)), " "))
	var open, overnight Hours // overnight is what a day adds to the next
	for adding := false; text != ""; {
		m := clause.FindStringSubmatch(text)
		times := m[clause.SubexpIndex("times")]
		days, ok := parseDays(m[clause.SubexpIndex("days")])
		today, tomorrow, valid := parseTimes(times)
		if !ok || !valid || strings.Trim(m[0], ";,: ") == "" {
			return Hours{}, false
		}
		for _, day := range days {
			if !adding || today|tomorrow == 0 {
				open[day], overnight[day] = 0, 0
			}
			open[day] |= today
			overnight[day] |= tomorrow
		}
		text, adding = text[len(m[0]):], m[clause.SubexpIndex("end")] == ","
	}
	for day, late := range overnight {
		open[(day+1)%7] |= late
	}
	return open, true
}

// parseDays reads a list such as "mo-we,fr". An empty one is the whole week.
func parseDays(text string) (days []int, ok bool) {
	if text == "" {
		return []int{0, 1, 2, 3, 4, 5, 6}, true
	}
	index := func(name string) int {
		return slices.IndexFunc(dayNames, func(day string) bool { return strings.HasPrefix(day, name) })
	}
	for item := range strings.SplitSeq(strings.ReplaceAll(text, " ", ""), ",") {
		if item == "ph" || item == "sh" {
			continue
		}
		day, last := index(strings.Split(item, "-")[0]), index(item[strings.Index(item, "-")+1:])
		if day < 0 || last < 0 {
			return nil, false
		}
		for ; day != last; day = (day + 1) % 7 {
			days = append(days, day)
		}
		days = append(days, last)
	}
	return days, true
}

// parseTimes reads spans as the half hours of a day and of the next. No text is the whole day.
func parseTimes(text string) (today, tomorrow uint64, ok bool) {
	const day, openEnded = 48, 8 // half hours
	if text == "" {
		return 1<<day - 1, 0, true
	}
	ok = true
	minutes := func(hour, minute string) int {
		h, _ := strconv.Atoi(hour)
		m, _ := strconv.Atoi(minute)
		ok = ok && h < 48 && m < 60
		return h*60 + m
	}
	for _, m := range span.FindAllStringSubmatch(text, -1) {
		from, to := minutes(m[1], m[2]), minutes(m[3], m[4])
		if m[3] == "" {
			to = from + openEnded*30
		} else if to <= from {
			to += day * 30
		}
		first := (from + 15) / 30
		for half := first; half < max((to+15)/30, first+1); half++ {
			if half < day {
				today |= 1 << half
			} else if half < 2*day {
				tomorrow |= 1 << (half - day)
			}
		}
	}
	return today, tomorrow, ok
}
