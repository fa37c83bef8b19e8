package people

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/internal/lib/formula"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// rowIndex matches the names of the row numbers that pandas and R write.
var rowIndex = regexp.MustCompile(`(?i)^(unnamed: \d+(\.\d+)?)?$`)

// commonColumns show where a header is, if the row above it is a title that has none of them.
var commonColumns = strings.Fields("name persona username bio id age gender sex region role occupation")

// A survey is a population file with what is needed to read its cells.
type survey struct {
	*table.Table
	pool       *Pool
	codebook   codebook
	questions  map[int]string // the codebook's wording, by column
	ownLabels  map[int]bool   // the columns whose labels are the file's, and not a codebook's
	separators map[int]string // between the words of ticked boxes, by column
	missing    []missingCode
	// numbers is the column that must hold numbers, or -1.
	numbers int
	// ids is the column of ids, or -1.
	ids int
	// told is how many of the table's notes the pool had before any column was read.
	told int
	// blanked counts the cells of text columns that only look like a value.
	blanked int
	// preset says that the codebook is built in, and skipped which columns it leaves out.
	preset  bool
	skipped func(column int) bool
}

// readSurvey reads the file and its codebook.
func (p *Pool) readSurvey(c Config, read reader) (*survey, error) {
	if c.Codebook == wvs7 {
		return p.readWVS(c, read)
	}
	t, err := p.openTable("file", c.File, read)
	if err != nil {
		return nil, err
	}
	for _, name := range commonColumns {
		if table.Find(t.Head().Rows[0], name) >= 0 && t.Column(commonColumns...) < 0 {
			return nil, t.Errorf(0, "this row seems to name the columns, as it holds %q; delete what is above it", name)
		}
	}
	s := &survey{Table: t, pool: p, questions: map[int]string{}}
	if c.Codebook != "" {
		s.codebook, err = p.readCodebook(c.Codebook, read, t, s.questions)
	}
	return s, err
}

func (p *Pool) loadFile(c Config, files Files) error {
	s, err := p.readSurvey(c, files.Open)
	if err != nil {
		return err
	}
	t := s.Table
	p.format, s.told = t.Format(), len(t.Notes)
	if s.numbers = -1; c.Weight != "" {
		if s.numbers = t.Column(c.Weight); s.numbers < 0 {
			return sim.BadSetting("weight", "%w", noColumn(c.Weight, t.Header))
		}
	}
	if s.ids = -1; c.ID != noID {
		if s.ids = t.Column(cmp.Or(c.ID, "id")); s.ids < 0 && c.ID != "" {
			return sim.BadSetting("id", "%w", noColumn(c.ID, t.Header))
		}
	}
	listed, err := parseMissing(c.Missing, t)
	if err != nil {
		return err
	}
	s.missing = append(s.missing, listed...)
	s.addOwnLabels()
	s.addLabelledMissing()
	if err = s.readColumns(c, files.Study); err == nil && s.preset {
		err = s.alignClass()
	}
	if err == nil {
		err = s.readWeights(c.Weight)
	}
	if err != nil {
		return err
	}
	notNames, err := p.chooseName(c)
	if err != nil {
		return err
	}
	p.beginOrigin(c)
	if p.follows, err = s.follows(c); err != nil {
		return err
	}
	if err := p.keep(c.Filter); err != nil {
		return err
	}
	for _, column := range notNames {
		column.cells = cells{} // as it is still where added and generated names go
	}
	if s.preset {
		s.noteCountries(c)
	}
	return nil
}

// chooseName returns the columns that it passes over, which name a survey or its rounds as the European Social Survey's does.
func (p *Pool) chooseName(c Config) (passed []*column, _ error) {
	if c.Name != "" {
		if p.name = p.find(c.Name); p.name == nil {
			return nil, sim.BadSetting("name", "%w", noColumn(c.Name, p.ColumnNames()))
		}
		return nil, p.name.read()
	}
	for _, name := range nameColumns {
		if column := p.find(name); column != nil && column.private && column != p.id { // which the survey's platform filled in
			passed = append(passed, column)
		} else if column != nil && column.shared() {
			p.note("%s: many rows share one %s, so that column was not read; "+
				"to have it name people all the same, give it as name", c.File, column.Name)
			passed = append(passed, column)
		} else if p.name == nil {
			p.name = column
		}
	}
	return passed, nil
}

// shared reports whether a column has one value on every row, or a few that are each on very many.
func (c *column) shared() bool {
	const few, many = 20, 50
	values, given := map[any]bool{}, 0
	for _, cell := range c.all() {
		if cell != nil {
			values[spell(cell)] = true
			given++
		}
		if len(values) > few {
			return false
		}
	}
	return given > 1 && (len(values) == 1 || given >= many*len(values))
}

// readColumns gives the pool the file's columns. Of a long file, it fetches in one pass those that the study's text mentions.
func (s *survey) readColumns(c Config, study string) error {
	p, head := s.pool, *s
	head.Table, head.pool = s.Head(), new(Pool)
	// Without a template, personas state all that they have room for.
	omitted, leads := s.chooseFacts()
	late := func(i int) bool {
		return (c.Persona != "" || omitted[i]) && !s.preset && head.Len() < s.Len() && !s.isNeeded(i)
	}
	mentions := mentioned(fmt.Sprint(study, " ", c.Persona, " ", c.Filter, " ", c.Name, c.Keep, c.Add))
	var columns, fetched []int
	for i, name := range s.Header {
		if rowIndex.MatchString(name) || s.preset && s.skipped(i) {
			continue
		}
		if columns = append(columns, i); !late(i) || mentions(name) {
			fetched = append(fetched, i)
		}
	}
	if err := s.Load(fetched...); err != nil {
		return err
	}
	backlog := new(backlog)
	for _, i := range columns {
		var next *column
		if late(i) {
			next = backlog.preview(head, i)
		}
		if next != nil {
			p.backlog = backlog
		} else if whole, err := s.read(i); err != nil {
			return err
		} else {
			next = whole
		}
		next.omitted, next.lead, next.private = omitted[i], leads[i], next.private || s.Metadata(i)
		if p.columns = append(p.columns, next); i == s.ids {
			p.id = next
		}
	}
	if p.backlog == nil {
		s.conclude("")
	}
	backlog.survey = *s
	backlog.survey.pool = new(Pool)
	return nil
}

// read reads the whole of one column.
func (s *survey) read(i int) (*column, error) {
	if err := s.Load(i); err != nil {
		return nil, err
	}
	defer s.Unload(i)
	c, err := s.column(i)
	if err == nil {
		c.private = i == s.ids || s.Metadata(i) || !c.hidden() && c.identifies()
	}
	return c, err
}

// conclude notes what shows only once the columns have been read. which says what those were, unless they were all.
func (s *survey) conclude(which string) {
	s.noteReading()
	if s.blanked > 0 {
		s.pool.note("%s: cells of text columns that say NA, nan, null or the like were read as missing (%d); to keep one, list it in a codebook", s.Name, s.blanked)
	}
	for _, m := range s.missing {
		if !m.used {
			s.pool.note("%s: no cell %sholds the missing code %s", s.Name, which, m.written)
		}
	}
}

// readWeights gives a row whose weight is blank the weight 0.
func (s *survey) readWeights(name string) error {
	p := s.pool
	p.rows, p.weights = s.Len(), slices.Repeat([]float64{1}, s.Len())
	if name == "" {
		return nil
	}
	c, left := p.find(name), 0
	if c == nil || c.Type != formula.Number {
		return sim.BadSetting("weight", "column %q does not hold weights; name one that does", name)
	}
	for row, cell := range c.all() {
		p.weights[row], _ = cell.(float64)
		if w := p.weights[row]; w < 0 || w > 1e100 {
			return s.Errorf(row, "%v cannot be a weight; correct it, or list it under missing to leave the row out", w)
		} else if w == 0 {
			left++
		}
	}
	if left == p.rows {
		return sim.BadSetting("weight", "the population is empty, as %s is blank or 0 on every row; name another column", name)
	}
	if left > 0 {
		p.note("%s: rows whose %s is blank or 0 were left out (%d)", s.Name, name, left)
	}
	c.private = true
	return nil
}

// keep drops the rows that have no weight or fail the filter.
func (p *Pool) keep(filter string) error {
	passes := func(int) (bool, error) { return true, nil }
	filtered := strings.TrimSpace(filter) != ""
	if filtered {
		f, err := scopeOver(p.columns, func(i int) int { return i }).Compile(filter, nil)
		if err != nil {
			return sim.BadSetting("filter", "%w", err)
		}
		passes = f.True
	}
	kept := make([]int, 0, p.rows)
	for row, weight := range p.weights {
		ok, err := passes(row)
		if err != nil {
			return sim.BadSetting("filter", "%w", err)
		}
		if ok && filtered {
			p.origin.passed = append(p.origin.passed, row)
		}
		if ok && weight > 0 {
			kept = append(kept, row)
		}
	}
	if len(kept) == 0 {
		return sim.BadSetting("filter", "the population is empty, as none of its %d rows passes; loosen the filter", p.rows)
	}
	p.retain(kept)
	normalise(p.weights)
	return nil
}

// only keeps the items at the given rising positions, in place.
func only[T any](items []T, positions []int) []T {
	for to, from := range positions {
		items[to] = items[from]
	}
	return items[:len(positions)]
}

// normalise scales weights to a mean of 1.
func normalise(weights []float64) {
	total := sum(weights)
	for i := range weights {
		weights[i] *= float64(len(weights)) / total
	}
}

func sum(xs []float64) (total float64) {
	for _, x := range xs {
		total += x
	}
	return total
}
