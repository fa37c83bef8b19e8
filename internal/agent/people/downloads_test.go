package people

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
)

func TestExportsGiveReadablePersonas(t *testing.T) {
	for name, test := range map[string]struct{ file, want string }{
		"Google Forms": {
			"Timestamp,Username,Which do you use?,How often? [Bus],How often? [Car]\n2027/01/02 3:04:05 PM GMT+1,a@example.org,Bus;Train,Daily,Never\n",
			`Asked "Which do you use?", you answered "Bus and Train". Asked "How often?", you answered "Daily" for "Bus" and "Never" for "Car".`,
		},
		"SurveyMonkey": {
			"Respondent ID,Which pets?,,\n,Cat,Dog,Other\n71,Cat,,Newt\n72,,Dog,\n", `Asked "Which pets?", you answered "Cat" and "Newt" for "Other".`,
		},
		"a scale with worded ends": {"ResponseId,Rate us?\nR_a,5 - Great\nR_b,2\nR_c,3\nR_d,4\n", `Asked "Rate us?", you answered "5 - Great".`},
		"ESS": {
			"name,essround,idno,agea,gndr,mnactic,lrscale,pspwght\nESS99e01,99,3,25,2,6,88,1.5\n",
			"You are 25 years old. Your gender is female. Your main activity is retirement.",
		},
		"GSS": {"year,id_,age,educ\n2030,1,89 or older,No formal schooling\n2030,2,30,12\n", "Your year is 2030. You are 89 years old. Your number of school years is 0."},
	} {
		p := load(t, Config{File: "p.csv"}, files{"p.csv": test.file})
		if got := p.Persona(0); got != test.want || p.Name(0) != p.DefaultName(0) {
			t.Errorf("%s: %s is told: %s", name, p.Name(0), got)
		}
	}
	p := load(t, Config{File: "p.csv", Filter: `"Cat" in Q1`}, files{"p.csv": "ResponseId,Q1\nR_a,\"Cat,Dog\"\nR_b,Catfish\nR_c,Cat\n"})
	equal(t, p.Len(), 2)
	noted(t, load(t, Config{File: "p.csv"}, files{"p.csv": "essround,idno,health\n9,1,5\n9,2,7\n"}), "in health, the numbers 6 to 9 could be answers")
}

const labelledFiles = `
import pyreadstat
frame = pandas.DataFrame({"age": [89, 30, -9], "sex": [2, 1, 1], "lr": [3, 0, 10], "vote": [1, -9, 2], "cntry": ["IE", "AT", "IE"]})
options = {"column_labels": ["Age of respondent", "Respondent's sex", "Placement on left right scale", "Voted last election", "Country"],
    "variable_value_labels": {"age": {89: "89 or older", -9: "Refused"}, "sex": {1: "1. Male", 2: "2. Female"}, "lr": {0: "Left", 10: "Right"},
                              "vote": {1: "Yes", 2: "No", -9: "Refused"}, "cntry": {"IE": "Ireland", "AT": "Austria"}}}
pyreadstat.write_sav(frame, "p.sav", **options)
del options["variable_value_labels"]["cntry"]
pyreadstat.write_dta(frame.assign(cntry=["Ireland", "Austria", "Ireland"]), "p.dta", **options)
for name in "p.sav", "p.dta": save(name, frame)
`

func TestAFilesOwnLabelsAreItsCodebook(t *testing.T) {
	for _, s := range datasettest.Samples(t, labelledFiles, "pyreadstat") {
		given := files{s.Name: string(s.Data), "c.csv": "column,code,label\nsex,1,a man\nsex,2,a woman\n"}
		p := load(t, Config{File: s.Name}, given)
		equal(t, personas(p)[:2], []string{
			`You are 89 years old. Your sex is Female. Asked "Placement on left right scale", you answered "3" on a scale from 0 (Left) to 10 (Right). ` +
				`Asked "Voted last election", you answered "Yes". Your country is Ireland.`,
			`You are 30 years old. Your sex is Male. Asked "Placement on left right scale", you answered "Left". Your country is Austria.`,
		})
		equal(t, []any{p.Value(2, "age"), len(p.Notes())}, []any{nil, 1})
		p = load(t, Config{File: s.Name, Codebook: "c.csv", Filter: `lr > 5 and vote == "No" and vote == 2`, Persona: "You are {sex}."}, given)
		equal(t, personas(p), []string{"You are a man."})
	}
}

func TestAWideSurveyLeadsWithBackground(t *testing.T) {
	var names, questions []string
	for i := range 300 {
		names, questions = append(names, fmt.Sprint("Q", i)), append(questions, fmt.Sprintf("Do you like thing %d?", i))
	}
	given := files{"p.csv": "ResponseId," + strings.Join(names, ",") + ",D1,D2,D3\nResponse ID," + strings.Join(questions, ",") +
		",Your father's age,What is your gender?,What is your age today?\nR_a," + strings.Repeat("Yes,", 300) + "70,Woman,41\n"}
	c := Config{File: "p.csv"}
	p := load(t, c, given)
	persona := p.Persona(0)
	const start = `Asked "What is your age today?", you answered "41". Asked "What is your gender?", you answered "Woman". Asked "Do you like thing 0?"`
	if !strings.HasPrefix(persona, start) || !strings.HasSuffix(persona, `"Yes".`) || len(persona) > factsLimit || len(persona) < factsLimit/2 {
		t.Error(persona)
	}
	noted(t, p, "too many columns for a persona")

	if err := p.Withhold(nil); err != nil {
		t.Fatal(err)
	}
	reading := p.Reading(c)
	equal(t, []any{reading.Format, len(reading.Columns), slices.Contains(reading.Unused, "D1")},
		[]any{"delimited text from Qualtrics", strings.Count(persona, "Asked"), true})
	restored, err := Restore(c, p.Extract())
	if err != nil {
		t.Fatal(err)
	}
	equal(t, restored.Draw(1).Persona(0), persona)
}
