package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/throng/throng/internal/engine"
	"github.com/throng/throng/internal/lib/table/dataset/datasettest"
	"github.com/throng/throng/internal/results/analysis"
)

func TestCheckShowsHowAFileWasRead(t *testing.T) {
	u := newUser(t, "gss.csv", "year,id_,age,happy\n2030,1,40,Very\n2030,2,-100,Not\n2030,3,25,Very\n",
		"gss.yaml", "population: {file: gss.csv, persona: 'You are {age}.'}\nprobes: {p: {ask: Tea?, choices: [yes, no]}}")
	u.sees(&u.throng(0, "check", "gss.yaml").out, "gss.csv was read as delimited text from the General Social Survey, with 3 rows and 4 columns.",
		"age     number  1        25 to 40", "agent 0:\n  You are 40.\n", "Note: gss.csv: the General Social Survey's reserve codes")
	var found engine.Preview
	u.check(json.Unmarshal(u.throng(0, "check", "gss.yaml", "--json").out.Bytes(), &found))
	if got := fmt.Sprint(found.Persona, found.Population.Columns, found.Population.Unused); got != "You are 40.[{age  number 1 25 to 40}] [year id_ happy]" {
		t.Error(got)
	}
}

func TestOneSPSSFileGivesAgentsAndPeoplesAnswers(t *testing.T) {
	sample := datasettest.Samples(t, `
import pyreadstat
frame = pandas.DataFrame({"sex": [1, 2, 2, 1, 2, 1], "vote": [1, 1, 1, 2, 8, 99], "secret": ["xyzzy"] * 6})
pyreadstat.write_sav(frame, "p.sav", missing_ranges={"vote": [99]},
    variable_value_labels={"sex": {1: "Male", 2: "Female"}, "vote": {1: "Yes", 2: "No", 8: "Don't know"}})
save("p.sav", frame)`, "pyreadstat")[0]
	u := newUser(t, "p.sav", string(sample.Data), "vote.yaml", `
population: {file: p.sav, persona: "You are {sex}."}
probes: {vote: {ask: Did you vote?, choices: [yes, no]}}
humans: [{probe: vote, file: p.sav, by: [sex]}]`)
	u.throng(0, "run", "vote.yaml")
	u.throng(0, "replay", "vote.throng")
	var results analysis.Results
	u.check(json.Unmarshal(u.throng(0, "report", "vote.throng", "--json").out.Bytes(), &results))
	if h := results.Humans[0]; h.People != 4 || h.Rows[0].Human.Estimate != 0.75 {
		t.Errorf("%+v", h)
	}
	if bytes.Contains(u.read("vote.throng"), []byte("xyzzy")) {
		t.Error("the results hold a column that is not used")
	}
}
