package validate

import (
	_ "embed" // for the figures
	"sync"

	"github.com/goccy/go-yaml"
)

//go:embed people.yaml
var peopleText []byte

// known is what people did. people.yaml explains each part.
type known struct {
	Sources map[string]string // by part
	Groups  map[string]string // the formula for each
	Gaps    []gap
	Items   []struct {
		Name, Title string
		Shares      map[string][]float64 // by group
	}
	Amounts []struct {
		Name, Title, Arm, Action string
		Counts                   []float64
	}
	Means []struct {
		Name, Title, Arm, Action, Of string
		Range, Value                 float64
	}
	Experiments []struct {
		Name, Part, Title string
		Range             float64
		Effects           []struct {
			Label, Level string // an attribute with two levels needs no Level
			Value        float64
		}
	}
}

type gap struct{ Name, Title, From, To string }

const everyone = "everyone"

var people = sync.OnceValue(func() (k known) {
	if err := yaml.UnmarshalWithOptions(peopleText, &k, yaml.Strict()); err != nil {
		panic(err) // it is part of the program
	}
	return k
})
