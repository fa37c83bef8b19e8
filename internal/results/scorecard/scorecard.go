// Package scorecard is the record of how near a model's answers came to people's, and where that is kept.
package scorecard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// Folder is where scorecards go by default. A report looks for it beside its results file.
const Folder = "scorecards"

// A Card is one model's results. Distances and effects are shares of a question's range, so they run from 0 to 1.
type Card struct {
	Model string `json:"model"`
	// Survey names the user's study that was the test. It is empty for the built-in tests.
	Survey      string   `json:"survey,omitempty"`
	Agents      int      `json:"agents"`
	Temperature *float64 `json:"temperature"` // nil if the server chose it
	// Score is the mean of the parts that have one.
	Score       *float64 `json:"score"`
	Parts       []Part   `json:"parts"`
	Tests       []Test   `json:"tests,omitempty"`
	Sensitivity []Shift  `json:"sensitivity"`
	Decisions   int      `json:"decisions"`
	Missing     int      `json:"missing"` // decisions that got no answer, which no figure counts
	File        string   `json:"file"`    // the results file, beside the card
}

// A Part is some tests of one kind.
type Part struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Source string `json:"source"` // of the figures on people
	// Score is 0 for answers no nearer to people's than random ones, and 100 for answers as near as chance allows.
	// It is nil if there were too few to tell those apart.
	Score *float64 `json:"score"`
}

// A Test holds agents' answers against people's.
type Test struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	Part  string `json:"part"`
	Title string `json:"title"`
	// Distance is nil if nothing could be measured.
	Distance *float64 `json:"distance"`
	// Baseline is the distance of random answers.
	Baseline float64 `json:"baseline"`
	// Constant is the distance if everyone gave the one answer that is nearest to people's.
	Constant float64 `json:"constant"`
	// Chance is the distance that sampling alone would leave, with this many agents.
	Chance float64 `json:"chance"`
	// Spread is the agents' over the people's, for a distribution.
	Spread *float64 `json:"spread_ratio,omitempty"`
	// Signs counts the gaps or effects that go people's way, and Size is the slope of agents' on people's.
	Signs   *int     `json:"signs,omitempty"`
	Size    *float64 `json:"size_ratio,omitempty"`
	Figures []Figure `json:"figures"`
}

// A Figure is one share, mean, gap or effect. Error is the standard error of the agents'.
type Figure struct {
	Label  string  `json:"label"`
	People float64 `json:"people"`
	Agents float64 `json:"agents"`
	Error  float64 `json:"se"`
}

// A Shift is how far the same agents' answers moved when questions were put another way: the mean total variation over those.
type Shift struct {
	Name     string  `json:"name"`
	Title    string  `json:"title"`
	Distance float64 `json:"distance"`
	// Baseline is the distance expected if that made no difference, given how many agents changed their answers.
	Baseline float64 `json:"baseline"`
}

// Verdict is the score in words.
func (c Card) Verdict() string {
	scored := 0
	for _, p := range c.Parts {
		if p.Score != nil {
			scored++
		}
	}
	switch {
	case c.Score == nil:
		return "gave too few answers for a score"
	case scored < len(c.Parts):
		return fmt.Sprintf("scored %.0f of 100, on the %d of %d parts that had enough answers", *c.Score, scored, len(c.Parts))
	}
	return fmt.Sprintf("scored %.0f of 100", *c.Score)
}

var notInName = regexp.MustCompile(`[^\pL\pN._]+`)

// Path is where a model's file of some extension goes in a folder of scorecards.
func Path(folder, model, extension string) string {
	return filepath.Join(folder, notInName.ReplaceAllString(model, "-")+extension)
}

// Beside returns the cards of the built-in tests that some models have in the [Folder] beside a results file.
// A card that cannot be read is passed over, since a report does not depend on it.
func Beside(results string, models []string) (cards []Card) {
	for _, model := range models {
		var card Card
		content, err := os.ReadFile(Path(filepath.Join(filepath.Dir(results), Folder), model, ".json"))
		if err == nil && json.Unmarshal(content, &card) == nil && card.Model == model && card.Survey == "" {
			cards = append(cards, card)
		}
	}
	return cards
}
