package studytest

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/llm/llmtest"
)

// RaterSD is the spread of a [Rater]'s answers to one wording.
const RaterSD = 10

// Wordings is a survey whose arms each offer a sum to rate. The first is the baseline, and arm i is named wI.
func Wordings(agents int, offers ...float64) string {
	var study strings.Builder
	fmt.Fprintf(&study, "population: {builtin: us-adults, size: %d}\nprobes: {appeal: {ask: Rate it., number: [0, 100]}}\n", agents)
	study.WriteString("outcomes: [{metric: appeal.mean, better: higher}]\narms:\n")
	for i, offer := range offers {
		fmt.Fprintf(&study, "  w%d: {probes.appeal.ask: \"Leaflet %d offers a voucher of $%.2f. How appealing is that?\"}\n", i, i, offer)
	}
	return study.String()
}

var voucher = regexp.MustCompile(`voucher of \$(\d+\.\d+)`)

// Rater is a scripted reader of [Wordings]. It answers with the sum that it reads, plus normal noise that the request's words decide.
func Rater(r llmtest.Request) string {
	read := voucher.FindStringSubmatch(r.User)
	if read == nil {
		return llmtest.Valid(r)
	}
	offer, _ := strconv.ParseFloat(read[1], 64) // the pattern is a number's
	noise := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(r.System + r.User)))).NormFloat64()
	return fmt.Sprintf(`{"answer": %.2f}`, math.Min(math.Max(offer+RaterSD*noise, 0), 100))
}
