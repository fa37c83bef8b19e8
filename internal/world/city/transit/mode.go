package transit

// A Mode is a kind of public transport. A journey on several counts as the latest in this order.
type Mode uint8

// The modes, and their number.
const (
	Bus Mode = iota
	Tram
	Metro
	Rail
	Ferry
	Modes
)

// Vehicle is the everyday word for what a mode's riders take.
func (m Mode) Vehicle() string { return [Modes]string{"bus", "tram", "metro", "train", "ferry"}[m] }

// A Line is a route's name within its mode.
type Line struct {
	Mode Mode
	Name string
}

// A modeSet has a bit for each mode.
type modeSet uint8

func only(m Mode) modeSet         { return 1 << m }
func upTo(m Mode) modeSet         { return only(m+1) - 1 }
func (s modeSet) has(m Mode) bool { return s&only(m) != 0 }

// The basic route types of GTFS, and the extended ones by their hundreds. Cable cars and funiculars count
// as trams, monorails as metros, and coaches as buses. Flights, taxis and hired vehicles have no mode.
var (
	basicTypes    = map[int]Mode{0: Tram, 1: Metro, 2: Rail, 3: Bus, 4: Ferry, 5: Tram, 6: Tram, 7: Tram, 11: Bus, 12: Metro}
	extendedTypes = map[int]Mode{1: Rail, 2: Bus, 3: Rail, 4: Metro, 5: Metro, 6: Metro, 7: Bus, 8: Bus, 9: Tram, 10: Ferry, 12: Ferry, 13: Tram, 14: Tram}
)

// mode reads a route's type. One that has none is a bus.
func (r row) mode() (m Mode, known bool) {
	if r.text("route_type") == "" {
		return Bus, true
	}
	code := r.whole("route_type", 0, 9999)
	if m, known = basicTypes[code]; !known {
		m, known = extendedTypes[code/100]
	}
	return m, known
}
