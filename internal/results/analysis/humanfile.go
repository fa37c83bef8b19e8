package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/suggest"
	tables "github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/results/store"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A reply is a number, or the index of a choice.
type reply struct {
	value, weight float64 // the weight is that of all who gave it
	count         int     // how many people gave it; 0 for an agent's
	match         string
	row           int   // of the people's file
	groups        []any // an agent's values in the columns of by
}

// CheckHumans reads the files of human answers, so that a bad one is found
// before the study runs.
func CheckHumans(plan Plan, read func(string) ([]byte, error), columns []people.Column) error {
	files := &humanFiles{read: read}
	for i, h := range plan.Humans {
		_, _, err := loadHumans(h, plan, files, func(string, ...any) {})
		if _, ok := matchVariable(scopeOf(columns, &store.Agents{}), h.Match); err == nil && h.Match != "" && !ok {
			err = sim.BadSetting("match", "the profiles have no column %q; name one that identifies a person in both files", h.Match)
		}
		if err == nil && h.By != nil {
			_, err = groupHumans(h, read, scopeOf(columns, &store.Agents{}))
		}
		if err == nil && slices.ContainsFunc(plan.Cells, func(c Cell) bool { return c.Record == "metrics" }) {
			err = sim.BadSetting("", "comparing answers needs per-agent rows; set record to events or all")
		}
		if err != nil {
			return &sim.SettingError{Key: strconv.Itoa(i), Err: err}
		}
	}
	return nil
}

// ReadHumans reads the columns of a file that some comparisons use.
func ReadHumans(name string, data []byte, comparisons ...study.Humans) (*tables.Table, error) {
	return tables.ReadSome(name, data, columnsOf(name, comparisons...)...)
}

// humanFiles parses each stored file once, however many of its columns are compared.
type humanFiles struct {
	read     func(string) ([]byte, error)
	extracts map[string]*tables.Table
}

// table returns the columns that a comparison uses, which the caller may change.
func (f *humanFiles) table(h study.Humans) (*tables.Table, error) {
	whole := f.extracts[h.File]
	if whole == nil {
		data, err := f.read(h.File)
		if err != nil {
			return nil, &sim.SettingError{Key: "file", Err: err}
		}
		if whole, err = ReadHumans(h.File, data, h); err != nil || !tables.IsExtract(data) {
			return whole, err
		}
		if f.extracts == nil {
			f.extracts = map[string]*tables.Table{}
		}
		f.extracts[h.File] = whole // an extract is read with all its columns
	}
	return whole.Copy(columnsOf(h.File, h)...), nil
}

func columnsOf(name string, comparisons ...study.Humans) (columns []string) {
	for _, h := range comparisons {
		if h.File == name {
			columns = append(append(columns, cmp.Or(h.Column, h.Probe), h.Weight, h.Match, h.Count), h.By...)
		}
	}
	return columns
}

// load reads the people's replies. The probe that it returns is the first cell's,
// with the choices that any other cell adds. Guesses about the file go to note.
func loadHumans(h study.Humans, plan Plan, files *humanFiles, note func(string, ...any)) (p Probe, replies []reply, err error) {
	var names []string
	for _, p := range plan.Cells[0].Probes {
		if !p.Multiple && !p.Ranked && (p.Numeric || p.Choices != nil) {
			names = append(names, p.Name)
		}
	}
	if _, err := suggest.Index("probe for one choice or number", h.Probe, names); err != nil {
		return p, nil, &sim.SettingError{Key: "probe", Err: err}
	}
	if h.Arm != "" && !slices.ContainsFunc(plan.Cells, func(c Cell) bool { return c.Arm == h.Arm }) {
		return p, nil, sim.BadSetting("arm", "the study has no arm %q; name one that it has, or remove arm to compare with each", h.Arm)
	}
	if h.Count != "" && h.Match != "" {
		return p, nil, sim.BadSetting("count", "a matched row is one person; remove count or match")
	}
	p, _ = plan.Cells[0].Probe(h.Probe)
	for _, c := range plan.Cells {
		other, _ := c.Probe(h.Probe)
		for _, choice := range other.Choices {
			if p.sameScale(other) && p.choice(choice) < 0 {
				p.Choices = append(slices.Clip(p.Choices), choice)
			}
		}
	}
	t, err := files.table(h)
	if err != nil {
		return p, nil, err
	}
	for _, text := range t.Notes {
		note("%s.", text)
	}
	var at [4]int
	for i, name := range []string{cmp.Or(h.Column, h.Probe), h.Weight, h.Match, h.Count} {
		if at[i] = -1; name != "" {
			if at[i], err = t.Require(name); err != nil {
				return p, nil, err
			}
		}
	}
	if h.Codebook != "" && p.Numeric {
		return p, nil, sim.BadSetting("codebook", "probe %s takes numbers, which need no labels; remove codebook", p.Name)
	} else if h.Codebook != "" {
		if err := decode(t, at[0], h.Codebook, files.read); err != nil {
			return p, nil, &sim.SettingError{Key: "codebook", Err: err}
		}
	}
	t.UseLabels(at[0], func(cell string) bool {
		_, number := t.Parse(cell)
		return p.Numeric && number || !p.Numeric && p.choiceIn(t, cell) >= 0
	})
	seen := map[string]bool{}
	for row, cells := range t.Rows {
		if answer := strings.ToLower(cells[at[0]]); tables.Blank(answer) && p.choice(answer) < 0 {
			continue
		}
		r, err := readReply(t, row, at, p)
		if err != nil {
			return p, nil, err
		}
		if h.Match != "" && (seen[r.match] || r.match == "") {
			return p, nil, t.Errorf(row, "%s %q is blank or was given before; give each person one row", h.Match, r.match)
		}
		if seen[r.match], r.row = true, row; r.weight > 0 {
			replies = append(replies, r)
		}
	}
	if len(replies) == 0 {
		return p, nil, t.Errorf(-1, "column %s holds no answers; name the right one with column", t.Header[at[0]])
	}
	return p, replies, nil
}

// decode replaces the codes in a column by their labels in a codebook.
func decode(t *tables.Table, column int, name string, read func(string) ([]byte, error)) error {
	data, err := read(name)
	if err != nil {
		return err
	}
	book, err := tables.Read(name, data)
	if err != nil {
		return err
	}
	var at [3]int
	for i, names := range [][]string{{"column", "variable"}, {"code", "value"}, {"label", "value_label"}} {
		if at[i], err = book.Require(names...); err != nil {
			return err
		}
	}
	labels := map[string]string{}
	for _, cells := range book.Rows {
		if t.Column(cells[at[0]]) == column {
			labels[canonical(book, cells[at[1]])] = cells[at[2]]
		}
	}
	for _, cells := range t.Rows {
		cells[column] = cmp.Or(labels[canonical(t, cells[column])], cells[column])
	}
	return nil
}

// canonical spells all forms of one number alike. It leaves other text, and ids too long for a number.
func canonical(t *tables.Table, cell string) string {
	if number, ok := t.Parse(cell); ok && math.Abs(number) < 1e15 {
		return fmt.Sprint(number)
	}
	return cell
}

// choiceIn is choice for a cell, which may spell the choice 1 as 1.0.
func (p Probe) choiceIn(t *tables.Table, cell string) int {
	if i := p.choice(cell); i >= 0 {
		return i
	}
	return p.choice(canonical(t, cell))
}

// readReply reads the answer, weight, match and count columns of a row.
func readReply(t *tables.Table, row int, at [4]int, p Probe) (r reply, err error) {
	cell := t.Rows[row][at[0]]
	if r.weight, r.count = 1, 1; p.Numeric {
		if r.value, err = t.Number(row, at[0]); err != nil {
			return r, err
		}
	} else if r.value = float64(p.choiceIn(t, cell)); r.value < 0 {
		return r, t.Errorf(row, "%q is not a choice of probe %s; %s", cell, p.Name, suggest.Hint(cell, p.Choices))
	}
	if span := p.span(); p.Numeric && (r.value < span[0] || r.value > span[1]) {
		return r, t.Errorf(row, "%s is outside the range of probe %s, %g to %g; leave missing answers blank", cell, p.Name, span[0], span[1])
	}
	if at[1] >= 0 {
		if r.weight, err = t.Number(row, at[1]); err == nil && r.weight < 0 {
			err = t.Errorf(row, "the weight is negative; give 0 or more")
		}
	}
	if at[2] >= 0 {
		r.match = canonical(t, t.Rows[row][at[2]])
	}
	if at[3] >= 0 && err == nil {
		var count float64
		if count, err = t.Number(row, at[3]); err == nil && (count < 0 || count > 1e10 || count != math.Trunc(count)) {
			err = t.Errorf(row, "the count is not a number of people; give a whole number, or name the column under weight")
		}
		r.weight, r.count = r.weight*count, int(count)
	}
	return r, err
}
