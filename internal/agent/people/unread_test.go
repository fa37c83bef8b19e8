package people

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/throng/throng/sim"
)

// longSurvey has 3,000 people. Its column late is blank in the first 2,000, and its column faulty has a word on line 2,502.
func longSurvey() files {
	var text strings.Builder
	text.WriteString("age,town,party,late,faulty,w\n")
	for i := range 3000 {
		late, faulty := "", "1"
		if i >= 2000 {
			late = []string{"red", "blue", "NA"}[i%3]
		}
		if i == 2500 {
			faulty = "some"
		}
		fmt.Fprintf(&text, "%d,Town %c,%d,%s,%s,%d\n", 10+i%70, 'A'+i%5, 1+i%4, late, faulty, i%3)
	}
	return files{"p.csv": text.String(), "c.csv": "column,code,label\nparty,1,Left\nparty,2,Right\nparty,3,Green\n"}
}

func TestAColumnIsTheSameWheneverItIsRead(t *testing.T) {
	c := Config{
		File: "p.csv", Codebook: "c.csv", Weight: "w", Persona: "You live in {town}.", Pool: new(500), Size: new(900),
		Add: []map[string]any{{"town": "Ely"}},
	}
	stored := func(filter string) (string, []BalanceRow) {
		c.Filter = filter
		p := load(t, c, longSurvey())
		var group sync.WaitGroup
		for a := range sim.Agent(4) {
			group.Go(func() { p.Value(a, "party") })
		}
		group.Wait()
		if _, err := p.Scope().Compile(`late == "red"`, nil); err != nil { // which its head would make a number
			t.Fatal(err)
		}
		if err := p.Withhold(nil); err != nil {
			t.Fatal(err)
		}
		extract := p.Extract()
		restored, err := Restore(c, extract)
		if err != nil {
			t.Fatal(err)
		}
		for profile := range p.Profiles() {
			equal(t, restored.ProfileJSON(profile), p.ProfileJSON(profile))
		}
		equal(t, restored.Notes(), p.Notes())
		cells, _, _ := strings.Cut(string(extract), `"notes"`)
		if notes := strings.Join(p.Notes(), "\n"); !strings.Contains(notes, "no label for party 4") || !strings.Contains(notes, "read as missing (334)") {
			t.Error(notes)
		}
		return cells, p.Balance()
	}
	late, lateBalance := stored("age >= 18")
	early, earlyBalance := stored(`age >= 18 and (true or party == 1 or late == "red")`)
	if late != early || !strings.Contains(late, `"blue"`) {
		t.Errorf("got  %.400s\nwant %.400s", late, early)
	}
	equal(t, lateBalance, earlyBalance)
}

func TestAFaultFarDownAColumnCountsOnceItIsUsed(t *testing.T) {
	const want = `p.csv:2502: column "faulty" holds "some"`
	c := Config{File: "p.csv", Persona: "You are {age}."}
	if err := load(t, c, longSurvey()).Withhold(nil); err != nil {
		t.Error(err)
	}
	p := load(t, c, longSurvey())
	p.Value(0, "faulty")
	_, byDefault := Load(Config{File: "p.csv"}, longSurvey().read)
	for _, err := range []error{p.Withhold(nil), load(t, c, longSurvey()).Use("faulty"), load(t, c, longSurvey()).UseAll(), byDefault} {
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	high := files{"p.csv": strings.Replace(longSurvey()["p.csv"], ",,1,", ",,few,", 1)}
	if _, err := Load(c, high.read); !strings.HasPrefix(fmt.Sprint(err), `p.csv:2: column "faulty" holds "few"`) {
		t.Errorf("a fault in the head of an unused column gave %v", err)
	}
}

func TestIDsThatAreReadLateKnowWhoWasLeftOut(t *testing.T) {
	var rows strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&rows, "%d,%d\n", 1999-i, 10+i%70)
	}
	c := Config{File: "p.csv", Persona: "You are {age}.", Filter: "age > 10"}
	p := load(t, c, files{"p.csv": "id,age\n" + rows.String()})
	a, err := p.Identify("1997")
	if _, gone := p.Identify("1999"); a != 1 || err != nil || !strings.Contains(fmt.Sprint(gone), "is left out") {
		t.Error(a, err, gone)
	}
	p = load(t, c, files{"p.csv": "case_id,age\n" + rows.String()})
	if _, _, err := p.Locator([]string{"1999", "3"}, false); !strings.Contains(fmt.Sprint(err), "population.id: case_id") {
		t.Error(err)
	}
}
