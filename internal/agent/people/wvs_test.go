package people

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/sim"
)

// wvsSample is made up, in the survey's layout.
const wvsSample = `version,B_COUNTRY_ALPHA,A_YEAR,W_WEIGHT,S018,Q1,Q57,Q240,Q260,Q262,Q273,Q275,Q275R,Q279,Q287,Q288,Q288R,Q289,H_URBRURAL
6-0-0,DEU,2018,1.5,0.5,1,1,3,2,52,1,6,3,1,1,9,3,0,1
6-0-0,KEN,2021,0.5,0.75,2,2,-1,1,-2,6,0,1,7,5,1,1,5,2
6-0-0,KEN,2021,1,0.75,-4,-5,-4,1,30,-3,-1,-1,-5,-2,-2,-2,-1,2
`

func TestWVSFilesAreReadByTheirPreset(t *testing.T) {
	semicolons := strings.NewReplacer(",", ";", ".", ",", "\n", ";\r\n").Replace(wvsSample)
	for _, text := range []string{wvsSample, semicolons} {
		p := load(t, Config{File: "w.csv", Codebook: "wvs7", Weight: "W_WEIGHT"}, files{"w.csv": text})
		equal(t, p.Persona(0), "You are female. You are 52 years old. Your country is Germany. The place where you live is urban. You are married. "+
			"Your employment status is full time. Your highest education is a bachelor's degree. You see yourself as upper class. "+
			"Your household's income is 9 on a scale from 1 (lowest in your country) to 10 (highest). Your religion is none. "+
			"Your politics are 3 on a scale from 1 (left) to 10 (right). You think that most people can be trusted.")
		equal(t, p.Persona(2), "You are male. You are 30 years old. Your country is Kenya. The place where you live is rural.")
		equal(t, []any{p.Value(1, "education"), p.Value(1, "social_class"), p.Value(1, "age"), p.Value(1, "Q1"), p.Weight(0)}, []any{"less than primary school", "lower class", nil, nil, 1.5})
		noted(t, p, "W_WEIGHT is valid within one country only, and there are 2")
	}
	p := load(t, Config{File: "w.csv", Codebook: "wvs7", Weight: "W_WEIGHT", Filter: `social_class >= 4 and social_class > "working class" and Q1 == 1`}, files{"w.csv": wvsSample})
	equal(t, []any{p.Len(), p.Value(0, "country"), p.Value(0, "Q1"), len(p.Notes())}, []any{1, "Germany", 1.0, 2})

	p = load(t, Config{File: "w.csv", Codebook: "wvs7"}, files{"w.csv": strings.NewReplacer("Q289", "Q290", "DEU", "XYZ").Replace(wvsSample)})
	noted(t, p, "stand as written: XYZ")
	noted(t, p, "no column Q289 (religion)")
	noted(t, p, "the 2 countries are not weighted")
}

func TestOtherFilesAreNotReadAsWVS(t *testing.T) {
	flipped := "B_COUNTRY_ALPHA,Q260,Q262,Q275,Q287,Q288\n" + strings.Repeat("USA,1,40,3,5,9\nUSA,1,40,3,1,2\n", 20)
	for text, want := range map[string]string{
		strings.Replace(wvsSample, "Q287", "Q287P", 1): "w.csv:1: Q287P in place of Q287 marks an inverted release",
		strings.Replace(wvsSample, "Q57", "Q57P", 1):   "Q57P in place of Q57",
		flipped:                      "one scale is inverted",
		town["p.csv"]:                "no column Q260 (sex), Q262 (age)",
		wvsSample + "6-0-0,KEN,20\n": "w.csv:5: this row has 3 cells but line 1 has 19",
	} {
		if _, err := Load(Config{File: "w.csv", Codebook: "wvs7"}, files{"w.csv": text}.read); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAPoolIsFewRowsThatKeepTheWeightedShares(t *testing.T) {
	var text strings.Builder
	text.WriteString("id,side,w\n0,giant,10000\n")
	for id := 1; id <= 20_000; id++ {
		fmt.Fprintf(&text, "%d,%s\n", id, []string{"light,1", "heavy,3"}[id%2])
	}
	c, f := Config{File: "p.csv", Weight: "w", Size: new(50_000), Pool: new(2000)}, files{"p.csv": text.String()}
	p, ids := load(t, c, f), map[any]bool{}
	for seed := range uint64(2) {
		drawn := p.Draw(seed)
		for a := range sim.Agent(p.Len()) {
			ids[drawn.Value(a, "id")] = true
		}
	}
	equal(t, []int{p.Profiles(), len(ids)}, []int{2000, 2000})
	for i, want := range []float64{0.2, 0.6, 0.2} {
		if b := p.Balance()[i]; !(math.Abs(b.Target-want) <= 1e-9) || !(math.Abs(b.Achieved-want) <= 0.025) {
			t.Errorf("%+v, want %g", b, want)
		}
	}
	c.Pool = new(30_000)
	noted(t, load(t, c, f), "keeps them all")
	c.Size = nil
	if _, err := Load(c, f.read); err == nil || !strings.Contains(err.Error(), "give size") {
		t.Errorf("a pool without size gave %v", err)
	}
}
