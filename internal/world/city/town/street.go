package town

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Speeds, in metres a second.
const (
	walking = 1.35
	cycling = 4.4
	fastest = 36
)

// tags describe something on a map, in OpenStreetMap's terms.
type tags map[string]string

func (t tags) is(key string, values ...string) bool { return slices.Contains(values, t[key]) }

// has reports whether a tag is there and does not say no.
func (t tags) has(key string) bool { return !t.is(key, "", "no") }

// number reads the number with which a tag starts, if it is above 0.
func (t tags) number(key string) (float64, bool) {
	text := t[key]
	rest := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	return n, err == nil && n > 0
}

// A class is what holds for a kind of highway unless its tags say otherwise.
type class struct {
	open [Modes]bool
	// limit is in km/h. Traffic runs at a share of it, for junctions, lights and parked cars.
	limit, share float64
}

var (
	everyone = [Modes]bool{Foot: true, Bicycle: true, Car: true}
	carless  = [Modes]bool{Foot: true, Bicycle: true}

	classes = map[string]class{
		"motorway":      {[Modes]bool{Car: true}, 110, 0.9},
		"trunk":         {everyone, 80, 0.8},
		"primary":       {everyone, 60, 0.75},
		"secondary":     {everyone, 50, 0.75},
		"tertiary":      {everyone, 50, 0.7},
		"unclassified":  {everyone, 40, 0.65},
		"road":          {everyone, 40, 0.65},
		"residential":   {everyone, 35, 0.65},
		"service":       {everyone, 20, 0.65},
		"living_street": {everyone, 15, 0.65},
		"track":         {carless, 20, 0.65},
		"cycleway":      {carless, 15, 0.65},
		"bridleway":     {carless, 15, 0.65},
		"path":          {carless, 15, 0.65},
		"pedestrian":    {[Modes]bool{Foot: true}, 15, 0.65},
		"footway":       {[Modes]bool{Foot: true}, 15, 0.65},
		"steps":         {open: [Modes]bool{Foot: true}},
		"elevator":      {open: [Modes]bool{Foot: true}},
	}

	// accessKeys are the tags that admit or bar each mode, the most specific first.
	accessKeys = [Modes][]string{
		Foot:    {"foot", "access"},
		Bicycle: {"bicycle", "vehicle", "access"},
		Car:     {"motorcar", "motor_vehicle", "vehicle", "access"},
	}
)

// newStreet reads a way's tags, and reports whether anyone may use it.
func newStreet(id int64, t tags) (street, bool) {
	kind, link := strings.CutSuffix(t["highway"], "_link")
	c, known := classes[kind]
	if !known || t.is("area", "yes") && c.open[Car] {
		return street{}, false
	}
	s := street{Way: Way{ID: id, Name: cmp.Or(t["name"], t["bridge:name"]), Ref: t["ref"], Class: t["highway"], Bridge: t.has("bridge")}}
	s.doorless = kind == "motorway" || kind == "trunk" && link || t.has("motorroad") || s.Bridge || t.is("tunnel", "yes")
	if t.has("motorroad") {
		c.open = classes["motorway"].open
	}
	if link {
		c.limit, c.share = min(c.limit, 60), min(c.share, 0.75)
	}
	oneway := t["oneway"]
	if oneway == "" && (kind == "motorway" || t.is("junction", "roundabout", "circular")) {
		oneway = "yes"
	}
	stairs := c.limit == 0
	if t.admits(Foot, c) {
		s.passages[Foot] = passage{walking, walking, 1, 1}
		if stairs {
			s.passages[Foot] = passage{walking / 2, walking / 2, 1, 1}
		}
	}
	if !stairs && t.admits(Bicycle, c) {
		s.passages[Bicycle] = passage{cycling, cycling, 1, 1}.only(cmp.Or(t.contraflow(), oneway))
	} else if !stairs && s.passages[Foot].open() && t.is("bicycle", "dismount") {
		s.passages[Bicycle] = s.passages[Foot]
	}
	if !stairs && t.admits(Car, c) && !t.is("service", "parking_aisle", "driveway", "drive-through", "emergency_access") {
		s.passages[Car] = t.carriageway(c, oneway)
	}
	return s, slices.ContainsFunc(s.passages[:], passage.open)
}

// admits reports whether the public may use a way. A general "yes" opens it to no
// more modes than its class has.
func (t tags) admits(mode Mode, c class) bool {
	for _, key := range accessKeys[mode] {
		switch t[key] {
		case "yes", "designated", "permissive", "destination", "customers":
			return c.open[mode] || key != "access" && key != "vehicle"
		case "no", "private", "permit", "dismount", "agricultural", "forestry", "delivery", "emergency", "military", "bus", "psv":
			return false
		}
	}
	return c.open[mode]
}

// contraflow is the oneway tag as it holds for bicycles, or "" if it is no different.
func (t tags) contraflow() string {
	if strings.HasPrefix(t["cycleway"], "opposite") {
		return "no"
	}
	return t["oneway:bicycle"]
}

// only closes the direction that a oneway tag forbids.
func (p passage) only(oneway string) passage {
	switch oneway {
	case "yes", "true", "1":
		p.backward = 0
	case "-1", "reverse":
		p.forward = 0
	}
	return p
}

// carriageway is how cars use a way.
func (t tags) carriageway(c class, oneway string) passage {
	speed := func(key string) float32 {
		limit := c.limit
		if signed, ok := t.speedLimit(key); ok {
			limit = signed
		} else if signed, ok := t.speedLimit("maxspeed"); ok {
			limit = signed
		}
		limit = min(limit, 2*c.limit) // a country lane is slow whatever its sign allows
		return float32(min(max(limit*c.share/3.6, walking), fastest))
	}
	p := passage{speed("maxspeed:forward"), speed("maxspeed:backward"), 1, 1}.only(oneway)
	total, ok := t.number("lanes")
	if !ok && t.is("highway", "motorway") {
		total = 2
	}
	each := total / float64(p.forward+p.backward)
	lanes := func(key string) uint8 {
		n, _ := t.number(key)
		return uint8(min(max(cmp.Or(n, each), 1), 8))
	}
	p.forward *= lanes("lanes:forward")
	p.backward *= lanes("lanes:backward")
	return p
}
