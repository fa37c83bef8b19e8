package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/throng/throng/internal/lib/input"
)

func TestSecondHeaders(t *testing.T) {
	const qualtrics = "StartDate,Progress,Q4,Q9\nStart Date,Progress,Do you rent? - Selected Choice,Town\n"
	for text, want := range map[string]string{
		qualtrics + "2027-01-02,100,Yes,Ely\n":                                                        `["StartDate" "Progress" "Q4" "Q9"] "Do you rent?" 1 3`,
		qualtrics + `"{""ImportId"":""startDate""}",a,b,c` + "\n2027-01-02,100,Yes,Ely\n":             `["StartDate" "Progress" "Q4" "Q9"] "Do you rent?" 1 4`,
		"Q1,Q2,Q3\nHow old are you?,Town,Do you rent?\n30,Ely,Yes\n41,Rye,No\n":                       `["Q1" "Q2" "Q3"] "Do you rent?" 2 3`,
		"Respondent ID,Do you rent?,Pets,,\n,Response,Cat,Dog,Other\n71,Yes,Cat,,\n72,No,,Dog,Newt\n": `["Respondent ID" "Do you rent?" "Pets - Cat" "Pets - Dog" "Pets - Other"] "" 2 3`,
		"Respondent ID,Rate us,\n,Speed,Price\n71,Good,Poor\n":                                        `["Respondent ID" "Rate us - Speed" "Rate us - Price"] "" 1 3`,
		// These have one header.
		"ResponseId,Q1,Q2\nR_a,Why not?,Yes\nR_b,Fine,No\n": `["ResponseId" "Q1" "Q2"] "" 2 2`,
		"post,kind,town\nWhy?,Response,Ely\nSo.,Post,Rye\n": `["post" "kind" "town"] "" 2 2`,
		"place,2019,2020\nEly,2100,2015\n":                  `["place" "2019" "2020"] "" 1 2`,
		"Bus,Car,2020\nBus,,1\n,Car,2\n":                    `["Bus" "Car" "2020"] "" 2 2`,
	} {
		table, err := Read("f", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprintf("%q %q %d %d", table.Header, table.Question(2), len(table.Rows), table.Line(0)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestATableWithNoHeaderIsRefused(t *testing.T) {
	for _, text := range []string{"Ana,30,Ely\nBo,41,Rye\n", "Ana,woman,Ely\nBo,man,Rye\nCy,woman,Deal\n", "Ana;1,5\nBo;2,5\n", "Ana,1984\nBo,1990\n"} {
		if _, err := Read("f", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), "f:1: this row holds values") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnExtractKeepsTheDecimalMark(t *testing.T) {
	whole, err := Read("f", []byte("phone;pay;share\n5550101;1.250;0,5\n5550102;2.500;0,25\n"))
	if err != nil {
		t.Fatal(err)
	}
	data := whole.Extract([]int{1}, []int{1})
	part, err := Read("f.xlsx", data)
	if err != nil {
		t.Fatal(err)
	}
	if pay, err := part.Number(0, 0); pay != 2500 || err != nil || len(part.Rows) != 1 || strings.Contains(string(data), "555") {
		t.Errorf("read %v, %v from %s", pay, err, data)
	}
}

func TestExportsAreKnownByTheirColumns(t *testing.T) {
	for text, want := range map[string]string{
		"Timestamp,Username,Town\n2027/01/02 3:04:05 PM GMT+1,a@example.org,Ely\n":      `Google Forms ["Town"]`,
		"Marca temporal,¿Edad?,Why?,Why?\n2/1/2027 15:04:05,30,So,Yes\n":                `Google Forms ["¿Edad?" "Why?" "Why? (2)"]`,
		"StartDate,Q1,Q1,Q2_DO\nStart Date,Age,Town,Order\n2027-01-02,30,Ely,1|2\n":     `Qualtrics ["Q1" "Q1 (2)"]`,
		"id,StartDate,Status\n1,2020-01-02,single\n":                                    `delimited text ["id" "StartDate" "Status"]`,
		"Respondent ID,Town\n,Response\n71,Ely\n":                                       `SurveyMonkey ["Town"]`,
		"year,id_,ballot,age\n2030,1,a,40\n":                                            `the General Social Survey ["year" "age"]`,
		"name,essround,idno,cntry,pspwght\nESS9,9,3,XX,1.5\n":                           `the European Social Survey ["cntry"]`,
		"A_WAVE,B_COUNTRY_ALPHA,Q1\n7,KEN,1\n":                                          `the World Values Survey ["B_COUNTRY_ALPHA" "Q1"]`,
		"Timestamp,Username,Text\n2027-01-02 15:04:05,ada,Why?\n2027-01-03 9:00:00,b,c": `delimited text ["Timestamp" "Username" "Text"]`,
	} {
		table, err := Read("f", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		var answers []string
		for i, name := range table.Header {
			if !table.Metadata(i) {
				answers = append(answers, name)
			}
		}
		if got := fmt.Sprintf("%s %q", strings.TrimPrefix(table.Format(), "delimited text from "), answers); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// lastColumn writes a table whose rows start alike and end in each of some cells in turn, which | divides.
func lastColumn(header, start, cells string, times int) []byte {
	return []byte(header + strings.Repeat("\n"+start+`"`+strings.ReplaceAll(cells, "|", "\"\n"+start+`"`)+`"`, times))
}

func TestReserveCodes(t *testing.T) {
	const ess, gss, wvs = "essround,idno,", "year,id_,", "A_WAVE,S007,"
	for _, test := range []struct {
		header, cells, want string
		times               int
	}{
		{ess + "ppltrst", "0|7|8|9|10|77|88|99", "0|7|8|9|10|", 1},
		{ess + "vote", "1|2|3|7|8|9", "1|2|3|", 20},
		{ess + "vote", "1|2|3|7|8|9", "1|2|3|7|8|9 doubted", 1},
		{ess + "health", "1|5|6|7", "1|5|6|7 doubted", 30},
		{ess + "imprich", "1|5|6|7|9", "1|5|6|", 1},
		{ess + "hhmmb", "1|2|7", "1|2|7", 40},
		{ess + "agea", "25|66|77|88", "25|66|77|88", 1},
		{ess + "agea", "25|77|999", "25|77|", 1},
		{ess + "other", "25|66|71|88", "25|66|71|88", 1},
		{ess + "yrbrn", "1977|7777|8888.0", "1977|", 1},
		{ess + "eduyrs", "12|12.5|77|88", "12|12.5|", 1},
		{ess + "stflife", "0|5|7|8|9", "0|5|7|8|9", 40},
		{ess + "rlgatnd", "1|5|7", "1|5|7", 40},
		{gss + "age", "40|98|99", "40|", 1},
		{gss + "hrs1", "40|89+ hrs|-1", "40|89|", 1},
		{wvs + "polity", "-7|-2|9|-9999", "-7|-2|9|", 1},
		{"ResponseId,id,Q1", "30|-99", "30|", 1},
		{"ResponseId,id,Q1", "30|-99|-4", "30|-99|-4", 1},
		{gss + "age", "40|89 or older|.n:  No answer|-100", "40|89|", 1},
		{gss + "educ", "12|No formal schooling", "12|0", 1},
		{gss + "size", "3 or more|Small", "3 or more|Small", 1},
		{wvs + "Q1", "1|-1|-2|-4|-5", "1|", 1},
		{wvs + "Y003", "2|-2|-5", "2|-2|", 1},
		{wvs + "O1_LONGITUDE", "-3.25|-1", "-3.25|-1", 1},
		{"wave,id,Q1", "1|-1|77|-100", "1|-1|77|-100", 1},
	} {
		data := lastColumn(test.header, "9,1,", test.cells, test.times)
		whole, err := Read("f", data)
		lazy, lazyErr := Open("f", input.Of(data))
		if err != nil || lazyErr != nil || lazy.Load(0, 2) != nil {
			t.Fatal(test, err)
		}
		for _, table := range []*Table{whole, lazy} {
			got := strings.Join(table.Cells(2).Texts, "|")
			if table.Doubted(2) {
				got += " doubted"
			}
			if got != test.want || table.Cell(0, 0) != "9" {
				t.Errorf("%s %s: got %s", test.header, test.cells, got)
			}
		}
	}
}

func TestLabelsThatSayThereIsNoAnswer(t *testing.T) {
	for pair, want := range map[string]bool{
		"99 NA": true, "9 DK NA": true, "8 (VOL) Don't know": true, "0 IAP": true, "-1 No response": true, "98 Don't know or not sure": true,
		"-9 Decline to answer": true, "0 None": false, "3 NA": false, "9 Native": false, "8 Volunteer": false, "7 Not sure": false,
	} {
		if code, label, _ := strings.Cut(pair, " "); NoAnswer(code, label) != want {
			t.Errorf("%s: want %t", pair, want)
		}
	}
}

func TestTickedBoxes(t *testing.T) {
	const form, qualtrics = "Timestamp,Which?", "ResponseId,Q1"
	for _, test := range []struct{ header, cells, want string }{
		{form, "Cat;Dog|Fish", `["Cat" "Dog"]`},
		{form, "Radio, Apps (maps, games)|Radio|Apps (maps, games), Post", `["Radio" "Apps (maps, games)"]`},
		{qualtrics, "Yes, at home,At work|At work", `["Yes, at home" "At work"]`},
		{form, "Yes, often|Yes, rarely|No", ""},
		{form, "Slow; and dear|Fine", ""},
		{qualtrics, "$25,000 to $49,999|More", ""},
		{qualtrics, "well,maybe|a|b|c|d|e|f", ""},
		{"when,pets", "Cat;Dog|Fish", ""},
	} {
		table, err := Read("f", lastColumn(test.header, "1/2/2027 9:00:00,", test.cells, 1))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if separator := table.BoxSeparator(1); separator != "" {
			got = fmt.Sprintf("%q", Boxes(table.Rows[0][1], separator))
		}
		if got != test.want {
			t.Errorf("%s: got %s", test.cells, got)
		}
	}
}
