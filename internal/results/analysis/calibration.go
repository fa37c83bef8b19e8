package analysis

// A Calibration says which of a study's keys were fitted, to what, and how well.
type Calibration struct {
	Parameters []FitEstimate `json:"parameters"`
	Targets    []FitScore    `json:"targets"`
	Trials     int           `json:"trials"`
	// Settled says that the last round found few closer trials, so that more would narrow the ranges little.
	Settled  bool     `json:"settled"`
	Warnings []string `json:"warnings"`
}

// A FitEstimate is the median of a parameter's values that fit, and the range that holds 90% of them.
type FitEstimate struct {
	Key      string  `json:"key"`
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Unit     string  `json:"unit,omitempty"` // "seconds", for a length of time
	// Identified says that the range is much narrower than the one that the study gave.
	Identified bool `json:"identified"`
	// TradesWith lists the parameters that can make up for it.
	TradesWith []string `json:"trades_with,omitempty"`
	AtEdge     bool     `json:"at_edge"` // the values that fit crowd at an end of the study's range
}

// A FitScore holds fresh runs with fitted values against a target. Errors are root mean squares, of the runs' median.
type FitScore struct {
	Name    string     `json:"name"`
	Fitted  *FitErrors `json:"fitted"`   // nil if all is held out
	HeldOut *FitErrors `json:"held_out"` // nil if nothing is
	Points  []FitPoint `json:"points"`
}

// FitErrors are the errors on some observations.
type FitErrors struct {
	Observations int     `json:"observations"`
	Error        float64 `json:"error"`
	Before       float64 `json:"before"` // with values from all over the ranges
	Inside       int     `json:"inside"` // how many lie within their point's limits
}

// A FitPoint is an observation, with the median of the runs that have a value for it, and the limits of 90% of them.
type FitPoint struct {
	Metric   string  `json:"metric"`
	Step     int     `json:"step"`
	Observed float64 `json:"observed"`
	HeldOut  bool    `json:"held_out"`
	Median   float64 `json:"median"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Spell words one of the parameter's values, and a length of time as a study would.
func (e FitEstimate) Spell(value float64) string {
	const minute, hour, day = 60, 3600, 24 * 3600
	switch {
	case e.Unit == "":
		return Figure(value)
	case value >= day:
		return Figure(value/day) + "d"
	case value >= hour:
		return Figure(value/hour) + "h"
	}
	return Figure(value/minute) + "m"
}
