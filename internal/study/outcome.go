package study

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An Outcome is what arms are compared on: a metric's last value, or its mean
// over a window of steps, perhaps among some agents and by a group.
type Outcome struct {
	Metric string    `study:"shorthand,required"` // the metric's full name
	Name   string    // what results call it; the default describes the other keys
	From   *int      `min:"0"` // the first step to average over; with neither from nor to, the last value counts
	To     *int      `min:"0"` // the last step to average over
	Where  string    // a filter on the agents that count
	By     Variables // up to three things to split it by: profile columns, groups, treatments, answers or agents' measures
	Bands  []float64 // where to cut a numeric By
	Better string    `oneof:"higher lower" json:",omitempty"` // which way is a gain, for the figure of who gains and who loses
	// Reference is a value measured on real people, to show beside the outcome.
	Reference *Reference
}

// Variables are names. One may be written alone.
type Variables []string

func (v Variables) String() string { return strings.Join(v, ", ") }

// Is reports whether there is just that name.
func (v Variables) Is(name string) bool { return len(v) == 1 && v[0] == name }

// UnmarshalJSON also reads the one name, or "", that a results file of the first release has.
func (v *Variables) UnmarshalJSON(data []byte) error {
	var name string
	if json.Unmarshal(data, &name) != nil {
		return json.Unmarshal(data, (*[]string)(v))
	}
	if *v = nil; name != "" {
		*v = Variables{name}
	}
	return nil
}

// Split reports whether the outcome is of some agents, or of groups.
func (o Outcome) Split() bool { return o.Where != "" || len(o.By) > 0 }

// A Reference is a published value and where it is from.
type Reference struct {
	Value  float64 `json:"value" study:"required"`  // on the outcome's scale
	Source string  `json:"source" study:"required"` // where it was published
	// RatioOf is for a value that was published as a ratio, such as 1.25 for 25% more. It names a treatment of posts,
	// whose outcome is then shown beside the value times the control's outcome. It needs by: post_treatment.
	RatioOf string `json:"ratio_of,omitempty"`
}

// Label names the outcome in results, apart from its group.
func (o Outcome) Label() string {
	if o.Name != "" {
		return o.Name
	}
	label := o.Metric
	switch {
	case o.From != nil && o.To != nil:
		label += fmt.Sprintf(", steps %d-%d", *o.From, *o.To)
	case o.From != nil:
		label += fmt.Sprintf(", from step %d", *o.From)
	case o.To != nil:
		label += fmt.Sprintf(", to step %d", *o.To)
	}
	if o.Where != "" {
		label += ", where " + o.Where
	}
	return label
}

// Covers reports whether a step is in the outcome's window.
func (o Outcome) Covers(step int) bool {
	return (o.From == nil || step >= *o.From) && (o.To == nil || step <= *o.To)
}

// Humans is a table of real people's answers to hold a probe against.
type Humans struct {
	Probe    string   `study:"required"` // whose answers are compared
	File     string   `study:"required"` // the table of people's answers
	Column   string   // of answers; the default is the probe's name
	Weight   string   // a column of survey weights
	Count    string   // a column of how many people each row stands for
	Codebook string   // a table of the choices that the column's codes stand for
	Arm      string   `json:",omitempty"` // the one arm that the people stand beside; the default is each
	Match    string   // a column that the profiles have too, which pairs agents with people
	By       []string `json:",omitempty"` // columns that the profiles have too, by whose groups `throng validate` compares gaps
}
