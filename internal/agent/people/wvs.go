package people

import (
	_ "embed"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/sim"
)

// wvs7 is the codebook that stands for the codings of the World Values Survey's wave 7.
const wvs7 = "wvs7"

// wvsLabels is a codebook for the columns of wvsColumns, in the file's own codes.
//
//go:embed wvs7.csv
var wvsLabels []byte

// A wvsColumn is a column as the file and as a study name it, and what a persona says of it.
type wvsColumn struct {
	source, name string
	required     bool
	sentence     string
}

var wvsColumns = []wvsColumn{
	{"Q260", "sex", true, "You are {sex}."},
	{"Q262", "age", true, "You are {age} years old."},
	{"B_COUNTRY_ALPHA", "country", true, "Your country is {country}."},
	{"H_URBRURAL", "settlement", false, "The place where you live is {settlement}."},
	{"Q273", "marital", false, "You are {marital}."},
	{"Q279", "employment", false, "Your employment status is {employment}."},
	{"Q275", "education", true, "Your highest education is {education}."},
	{"Q287", "social_class", true, "You see yourself as {social_class}."},
	{"Q288", "income", true, "Your household's income is {income} on a scale from 1 (lowest in your country) to 10 (highest)."},
	{"Q289", "religion", false, "Your religion is {religion}."},
	{"Q240", "left_right", false, "Your politics are {left_right} on a scale from 1 (left) to 10 (right)."},
	{"Q57", "trust", false, "You think that {trust}."},
	{source: "Q275R", name: "education_group"},
	{source: "Q288R", name: "income_group"},
	{source: "A_YEAR", name: "year"},
}

var (
	wvsMissing = []float64{-1, -2, -3, -4, -5}
	identifier = regexp.MustCompile(`\w+`)
)

// readWVS reads the columns of wvsColumns under their new names, and any others
// that the population's settings mention. The whole file has some 600.
func (p *Pool) readWVS(c Config, read reader) (*survey, error) {
	wanted := identifier.FindAllString(strings.Join(slices.Concat([]string{c.Weight, c.Name, c.ID, c.Filter, c.Persona}, c.Missing, c.Keep), " "), -1)
	var inverted []string
	for _, w := range wvsColumns {
		wanted, inverted = append(wanted, w.source), append(inverted, w.source+"P")
	}
	t, err := p.openTable("file", c.File, read, slices.Concat(wanted, inverted)...)
	if err != nil {
		return nil, err
	}
	s := &survey{Table: t, pool: p, preset: true}
	s.skipped = func(i int) bool { return !isOneOf(t.Header[i], wanted...) }
	var lacking, absent []string
	for _, w := range wvsColumns {
		switch i := t.Column(w.source); {
		case i >= 0 && t.Column(w.name) >= 0:
			return nil, t.Errorf(-1, "codebook %s names column %s %q, and the file has a column of that name too; rename or delete that one", wvs7, w.source, w.name)
		case i >= 0:
			t.Header[i], wanted = w.name, append(wanted, w.name)
		case t.Column(w.source+"P") >= 0:
			return nil, t.Errorf(-1, "%sP in place of %[1]s marks an inverted release, whose scales run the other way; "+
				"use the standard release, or a codebook file of your own", w.source)
		case w.required:
			lacking = append(lacking, w.source+" ("+w.name+")")
		case w.sentence != "":
			absent = append(absent, w.source+" ("+w.name+")")
		}
	}
	if len(lacking) > 0 {
		return nil, t.Errorf(-1, "codebook %s is for World Values Survey wave 7 files, and this has no column %s; "+
			"use the survey's CSV with its own header, or a codebook file", wvs7, strings.Join(lacking, ", "))
	}
	if len(absent) > 0 {
		p.note("%s: there is no column %s, so profiles go without", t.Name, strings.Join(absent, ", "))
	}
	for _, code := range wvsMissing {
		s.missing = append(s.missing, missingCode{column: -1, code: code, used: true})
	}
	// A pool of its own takes the notes, which would be about labels that the user never gave.
	s.codebook, err = new(Pool).readCodebook(wvs7, func(string) (*input.File, error) { return input.Of(wvsLabels), nil }, t, nil)
	return s, err
}

// alignClass turns social_class to rise as income and education do. If it then
// falls with income, the file was inverted under the standard names.
func (s *survey) alignClass() error {
	class, income := s.pool.find("social_class"), s.pool.find("income")
	const classes = 5
	turned := func(code float64) float64 {
		if code < 1 || code > classes {
			return code
		}
		return classes + 1 - code
	}
	for i, l := range class.Labels {
		class.Labels[i] = formula.Label{Code: turned(l.Code), Text: l.Text}
	}
	slices.Reverse(class.Labels)
	for i, value := range class.values {
		if code, ok := value.(float64); ok {
			class.values[i] = turned(code)
		}
	}
	var xs, ys []float64
	for row, cell := range class.all() {
		code, classed := cell.(float64)
		if step, ok := income.at(row).(float64); ok && classed {
			xs, ys = append(xs, code), append(ys, step)
		}
	}
	const beyondChance = 4 // standard errors
	if r := stat.Correlation(xs, ys, nil); r*math.Sqrt(float64(len(xs))) < -beyondChance {
		return sim.BadSetting("codebook", "in %s, higher classes (Q287) have lower incomes (Q288), with a correlation of %.2f, so one scale is inverted; "+
			"use the standard release, or a codebook file of your own", s.Name, r)
	}
	return nil
}

// noteCountries says which of the countries that passed the filter have no name, and how they are weighted.
func (s *survey) noteCountries(c Config) {
	p, countries := s.pool, map[string]bool{}
	for _, cell := range p.find("country").values {
		countries[spell(cell)] = true
	}
	delete(countries, "")
	names := slices.Collect(maps.Values(s.codebook[s.Column("country")]))
	if unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(countries)), func(name string) bool { return slices.Contains(names, name) }); len(unknown) > 0 {
		p.note("%s: these are not among the survey's country codes, and stand as written: %s", c.File, sim.Line(strings.Join(unknown, ", "), 80))
	}
	const remedy = "so each counts by the size of its sample; filter to one country, or weight by S018 (countries alike) or PWGHT (by population)"
	switch {
	case len(countries) < 2 || c.Margins != "" && c.Weight == "":
	case isOneOf(c.Weight, "W_WEIGHT"):
		p.note("%s: W_WEIGHT is valid within one country only, and there are %d, %s", c.File, len(countries), remedy)
	case c.Weight == "":
		p.note("%s: the %d countries are not weighted, %s", c.File, len(countries), remedy)
	}
}

// wvsPersona is a template of the columns that the file has.
func (p *Pool) wvsPersona() string {
	var lines []string
	for _, w := range wvsColumns {
		if w.sentence != "" && p.find(w.name) != nil {
			lines = append(lines, w.sentence)
		}
	}
	return strings.Join(lines, "\n")
}
