package probe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// A taskFile is the profiles that the respondents of some study were shown.
type taskFile struct {
	tasks   [][][]profile  // by respondent and task, in the file's order
	numbers map[string]int // of the respondents, by their ids
	most    int            // tasks of one respondent
	idOf    func(sim.Agent) string
}

// of returns an agent's tasks, which are none if it matches no respondent.
func (f *taskFile) of(a sim.Agent) [][]profile {
	if f.idOf == nil {
		return f.tasks[int(a)%len(f.tasks)]
	}
	if n, found := f.numbers[f.idOf(a)]; found {
		return f.tasks[n]
	}
	return nil
}

func (w *World) readTasks(env *sim.Env, p study.Probe) (*taskFile, error) {
	data, err := env.ReadFile(p.From.File)
	if err != nil {
		return nil, err
	}
	t, err := table.Read(p.From.File, data)
	if err != nil {
		return nil, err
	}
	for _, note := range t.Notes {
		env.Note("%s", note)
	}
	f, err := parseTasks(t, p.Vignette)
	if err != nil {
		return nil, err
	}
	var rows, columns []int // the results keep nothing else, such as what people answered
	for row := range t.Rows {
		rows = append(rows, row)
	}
	for _, names := range w.Columns(p.From.File) {
		if column := t.Column(names...); column >= 0 && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	env.Narrow(p.From.File, t.Extract(rows, columns))
	return f, sim.Blame("match", w.match(env, f, p))
}

func (w *World) match(env *sim.Env, f *taskFile, p study.Probe) error {
	if p.From.Match == "" {
		if len(f.tasks) != env.People.Len() {
			env.Note("probe %s gives the tasks of %d respondents in %s to %d agents in turn", p.Name, len(f.tasks), p.From.File, env.People.Len())
		}
		return nil
	}
	id, err := w.Placeholders.Parse("{" + p.From.Match + "}")
	if err != nil || id.Fixed() {
		return fmt.Errorf("the population has no column %q; name the one that holds each agent's id in %s", p.From.Match, p.From.File)
	}
	f.idOf = id.Fill
	unmatched := 0
	for a := range sim.Agent(env.People.Len()) {
		unmatched += sim.Class(f.of(a) == nil)
	}
	if unmatched == env.People.Len() {
		return fmt.Errorf("no agent's %s is that of a respondent in %s; name the column that holds their ids", p.From.Match, p.From.File)
	} else if unmatched > 0 {
		env.Note("probe %s is not asked of the %d agents whose %s is not in %s", p.Name, unmatched, p.From.Match, p.From.File)
	}
	return nil
}

func parseTasks(t *table.Table, v study.Vignette) (*taskFile, error) {
	var at []int
	for _, names := range v.Columns() {
		column, err := t.Require(names...)
		if err != nil {
			return nil, fmt.Errorf("%w, or say which it is by from.respondent, from.task or the attribute's label", err)
		}
		at = append(at, column)
	}
	for i, a := range v.Attributes {
		t.UseLabels(at[2+i], func(cell string) bool { return levelOf(t, cell, a) >= 0 })
	}
	type place struct{ respondent, task, row int }
	var starts []place
	f, places := &taskFile{numbers: map[string]int{}}, map[[2]string]place{}
	for row, cells := range t.Rows {
		key := [2]string{idIn(t, cells[at[0]]), idIn(t, cells[at[1]])}
		if table.Blank(key[0]) || table.Blank(key[1]) {
			return nil, t.Errorf(row, "%s or %s is blank; say on every row whose task it is, and which", t.Header[at[0]], t.Header[at[1]])
		}
		if _, seen := f.numbers[key[0]]; !seen {
			f.numbers[key[0]], f.tasks = len(f.tasks), append(f.tasks, nil)
		}
		if _, seen := places[key]; !seen {
			n := f.numbers[key[0]]
			places[key], f.tasks[n] = place{n, len(f.tasks[n]), row}, append(f.tasks[n], nil)
			starts = append(starts, places[key])
		}
		shown, err := readProfile(t, row, at[2:], v.Attributes)
		if err != nil {
			return nil, err
		}
		task := &f.tasks[places[key].respondent][places[key].task]
		*task = append(*task, shown)
	}
	for _, p := range starts {
		if n := len(f.tasks[p.respondent][p.task]); n != max(v.Profiles, 1) {
			return nil, t.Errorf(p.row, "the rows of this task number %d, and the probe has profiles: %d; give each profile one row", n, max(v.Profiles, 1))
		}
	}
	for n, tasks := range f.tasks {
		if v.Tasks > 0 {
			f.tasks[n] = tasks[:min(len(tasks), v.Tasks)]
		}
		f.most = max(f.most, len(f.tasks[n]))
	}
	if f.most == 0 {
		return nil, t.Errorf(-1, "there are no rows under this header; add one for each profile")
	} else if f.most > mostTasks {
		return nil, t.Errorf(-1, "one respondent has %d tasks, and the limit is %d; check from.respondent, or set tasks", f.most, mostTasks)
	}
	return f, nil
}

const mostTasks = 100

// idIn spells a number as a placeholder does, so that 7.0 is 7. It leaves other text, and ids that are too long for a number.
func idIn(t *table.Table, cell string) string {
	if number, ok := t.Parse(cell); ok && !table.Identifier(cell) {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return cell
}

// levelOf is the position among an attribute's levels of the one that a cell spells, or -1.
func levelOf(t *table.Table, cell string, a study.Attribute) int {
	level := slices.IndexFunc(a.Levels, func(level string) bool { return strings.EqualFold(table.Plain(level), cell) })
	if number, ok := t.Parse(cell); ok && level < 0 {
		return slices.IndexFunc(a.Levels, func(level string) bool { return study.NumberIn(level) == number })
	}
	return level
}

func readProfile(t *table.Table, row int, columns []int, attributes []study.Attribute) (shown profile, _ error) {
	for i, a := range attributes {
		cell := t.Rows[row][columns[i]]
		level := levelOf(t, cell, a)
		if level < 0 {
			return nil, t.Errorf(row, "%.80q is not one of the levels that the study lists for %s; %s", cell, a.Name, suggest.Hint(cell, a.Levels))
		}
		shown = append(shown, level)
	}
	return shown, nil
}
