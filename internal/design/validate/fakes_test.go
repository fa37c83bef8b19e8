package validate

import (
	"encoding/json"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/internal/llm/llmtest"
)

// A fake answers one field, given only the request and draws that are keyed by it.
type fake func(r llmtest.Request, field string, schema gjson.Result, draws *rand.Rand) any

func (f fake) answer(r llmtest.Request) string {
	if r.IsProbe() {
		return llmtest.Valid(r)
	}
	draws := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(r.System))), uint64(crc32.ChecksumIEEE([]byte(r.User)))))
	reply := map[string]any{}
	for name, schema := range gjson.GetBytes(r.Schema, "properties").ForEach {
		if reply[name.Str] = "It seems right."; name.Str != "reason" {
			reply[name.Str] = f(r, name.Str, schema, draws)
		}
	}
	encoded, _ := json.Marshal(reply) // plain data
	return string(encoded)
}

// constant takes the first choice that its schema lists, and the middle of any range.
func constant(_ llmtest.Request, _ string, schema gjson.Result, _ *rand.Rand) any {
	if first := schema.Get("enum.0"); first.Exists() {
		return first.Str
	}
	return schema.Get("maximum").Int() / 2
}

func random(_ llmtest.Request, _ string, schema gjson.Result, draws *rand.Rand) any {
	if choices := schema.Get("enum").Array(); len(choices) > 0 {
		return choices[draws.IntN(len(choices))].Str
	}
	return draws.Int64N(schema.Get("maximum").Int() + 1)
}

// humanlike answers from the figures on people.
func humanlike(r llmtest.Request, field string, schema gjson.Result, draws *rand.Rand) any {
	says := func(words string) bool { return strings.Contains(r.User, words) }
	pick := func(weights []float64) int { return int(distuv.NewCategorical(weights, draws).Rand()) }
	either := func(version string, with, without float64) string {
		if !says(version) {
			with = without
		}
		return schema.Get("enum").Array()[pick([]float64{with, 1 - with})].Str
	}
	switch {
	case strings.HasPrefix(field, "question_"):
		item := int(field[len(field)-1] - '1')
		var choices []string
		for _, choice := range schema.Get("enum").Array() {
			choices = append(choices, choice.Str)
		}
		if says("- oppose\n- neither") {
			slices.Reverse(choices)
		}
		return choices[pick(opinionOf(r.User, people().Items[item].Shares))]
	case says("do you give"):
		return pick(people().Amounts[0].Counts)
	case says("do you offer"):
		return pick(people().Amounts[1].Counts)
	case says("that you accept"):
		return pick(people().Amounts[2].Counts)
	case says("send back"):
		return math.Floor(0.372*schema.Get("maximum").Float() + draws.Float64())
	case says("do you send"):
		return draws.IntN(11)
	case says("Option B"):
		a, b, _ := strings.Cut(r.User, "Option B")
		chance := min(max(0.5+appeal(a)-appeal(b), 0), 1)
		return either("", chance, chance)
	case says("dam is about"):
		return either("will be rescued", 0.72, 0.22)
	case says("laundromat"):
		return either("Three in four", 0.44, 0.35)
	case says("farm equipment"):
		return either("$1.8 million", 0.85, 0.17)
	case says("number 65"):
		return 25 + draws.IntN(41)
	}
	return 5 + draws.IntN(41)
}

var ageIn = regexp.MustCompile(`You are (\d+) years old`)

// opinionOf tilts everyone's shares by each group that a persona is in.
func opinionOf(persona string, shares map[string][]float64) []float64 {
	age, _ := strconv.Atoi(ageIn.FindStringSubmatch(persona)[1]) // digits
	graduate := strings.Contains(persona, "bachelor's degree.") || strings.Contains(persona, "graduate degree")
	weights := slices.Clone(shares[everyone])
	for group, in := range map[string]bool{
		"Democrats": strings.Contains(persona, "Democrat"), "Republicans": strings.Contains(persona, "Republican"),
		"under 40": age < 40, "60 or over": age >= 60, "a degree": graduate, "no degree": !graduate,
	} {
		for i := 0; in && i < len(weights); i++ {
			weights[i] *= shares[group][i] / shares[everyone][i]
		}
	}
	return weights
}

func appeal(profile string) (sum float64) {
	for _, effect := range people().Experiments[0].Effects {
		if strings.Contains(profile, ": "+effect.Level+"\n") {
			sum += effect.Value
		}
	}
	return sum
}
