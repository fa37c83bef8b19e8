package town

import (
	"regexp"
	"strconv"
	"strings"
)

// zoneLimit matches a country's zone with its limit, as in DE:zone20 or DE:zone:30.
var zoneLimit = regexp.MustCompile(`^([A-Z]{2})[A-Z-]*:(?:zone:?)?([1-9]\d*)$`)

// namedLimits are in km/h, by the word that follows any country. Most countries' towns have 50.
var namedLimits = map[string]float64{"walk": 7, "living_street": 7, "bicycle_road": 30, "urban": 50}

// speedLimit reads a tag such as maxspeed, in km/h.
func (t tags) speedLimit(key string) (float64, bool) {
	const mile = 1.609344
	text := t[key]
	limit, ok := t.number(key)
	inMiles := strings.Contains(text, "mph")
	if zone := zoneLimit.FindStringSubmatch(text); zone != nil {
		limit, _ = strconv.ParseFloat(zone[2], 64) // which is digits
		ok, inMiles = true, zone[1] == "GB" || zone[1] == "UK" || zone[1] == "US"
	} else if !ok {
		limit, ok = namedLimits[text[strings.LastIndex(text, ":")+1:]]
	}
	if inMiles {
		limit *= mile
	}
	return limit, ok
}
