package sim

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/iancoleman/strcase"
)

// Level is how much of a run is stored. The hash covers all of it regardless.
type Level uint8

// Each level includes those before it.
const (
	RecordMetrics Level = iota // no per-agent rows
	RecordEvents               // what agents did and answered
	RecordAll                  // also what they saw and remember
)

// A Table is an append-only table of the results file. Each row is stored with
// its run and step.
type Table[R any] struct{ rows *Rows }

// TableInfo describes a declared table.
type TableInfo struct {
	Name, World string
	Level       Level
	Row         reflect.Type `json:"-"`
}

// NewTable declares a table that is stored at the given level and above. Its
// columns are R's fields in snake case: integers, booleans, floats and strings.
// NaN and a zero [Call] are stored as NULL, and so is a negative integer or an
// empty string in a field tagged table:"null". Worlds may share a table.
func NewTable[R any](env *Env, name string, level Level) Table[R] {
	return newTable[R](env, name, level, false)
}

// NewDetail declares a table that the run's hash leaves out, so that its rows
// need not be made unless it is [Table.Stored]. It is for rows too many to make
// in vain. The world must add a digest of them to an ordinary table.
func NewDetail[R any](env *Env, name string, level Level) Table[R] {
	return newTable[R](env, name, level, true)
}

// Stored reports whether the run's record level keeps the table.
func (t Table[R]) Stored() bool { return t.rows.stored }

// beforeDigit finds the underscore that would make Lat1 into lat_1.
var beforeDigit = regexp.MustCompile(`_(\d)`)

func newTable[R any](env *Env, name string, level Level, detail bool) Table[R] {
	r, row := env.run, reflect.TypeFor[R]()
	if check := r.config.CheckTable; check != nil {
		r.fail(check(env.World, name))
	}
	for i, other := range r.tables {
		if !strings.EqualFold(other.Table, name) || r.err != nil {
			continue
		}
		if other.row != row || other.Table != name {
			owner := cmp.Or(r.catalog.Tables[i].World, "the kernel")
			r.fail(fmt.Errorf("%s already has a table named %s, with other columns; rename the one in %s", owner, other.Table, env.World))
		} else if other.detail == detail {
			return Table[R]{other}
		}
	}
	rows := &Rows{Table: name, stored: level <= r.config.Record, detail: detail, row: row}
	for f := range row.Fields() {
		column := columnOf(name, f)
		if column.Name == "run" || column.Name == "step" || slices.ContainsFunc(rows.Columns, func(c Column) bool { return c.Name == column.Name }) {
			r.fail(fmt.Errorf("table %s already has a column %s (every table gets run and step); rename the field %s", name, column.Name, f.Name))
		}
		rows.Columns = append(rows.Columns, column)
	}
	r.tables = append(r.tables, rows)
	r.catalog.Tables = append(r.catalog.Tables, TableInfo{name, env.World, level, row})
	return Table[R]{rows}
}

func columnOf(table string, f reflect.StructField) Column {
	c := Column{Name: beforeDigit.ReplaceAllString(strcase.ToSnake(f.Name), "$1"), kind: f.Type.Kind(), call: f.Type == reflect.TypeFor[Call]()}
	c.Nullable, c.unhashed = c.call || f.Tag.Get("table") == "null", c.call || f.Type == reflect.TypeFor[sequence]()
	switch zero := reflect.Zero(f.Type); {
	case c.kind == reflect.String:
		c.Type = Text
	case zero.CanFloat():
		c.Type = Number
	case zero.CanInt() || zero.CanUint() || c.kind == reflect.Bool:
		c.Type = Integer
	default:
		panic(fmt.Sprintf("sim: table %s cannot hold field %s, a %s", table, f.Name, f.Type))
	}
	return c
}

// Add appends a row in the step that is under way.
func (t Table[R]) Add(_ *Step, row R) {
	if t.rows.discarded {
		return
	}
	value := reflect.ValueOf(&row).Elem()
	for i := range t.rows.Columns {
		t.rows.Columns[i].add(value.Field(i))
	}
	t.rows.Len++
}

// Rows is what one table gained in one step.
type Rows struct {
	Table   string
	Columns []Column
	Len     int

	stored, detail bool
	discarded      bool // nothing reads them
	row            reflect.Type
}

// A Column holds its values in the one slice that its Type names.
type Column struct {
	Name     string
	Type     FieldType // Integer, Number or Text
	Integers []int64
	Numbers  []float64
	Texts    []string
	Nullable bool // a negative integer or an empty text stands for no value

	kind           reflect.Kind
	call, unhashed bool
}

// Null reports whether row i has no value.
func (c *Column) Null(i int) bool {
	switch {
	case c.Type == Number:
		return math.IsNaN(c.Numbers[i])
	case !c.Nullable:
		return false
	case c.Type == Text:
		return c.Texts[i] == ""
	}
	return c.Integers[i] < 0
}

func (c *Column) add(v reflect.Value) {
	switch {
	case c.Type == Text:
		c.Texts = push(c.Texts, v.String())
	case c.Type == Number:
		c.Numbers = push(c.Numbers, v.Float())
	case c.call && v.Int() == 0:
		c.Integers = push(c.Integers, -1)
	case v.CanInt():
		c.Integers = push(c.Integers, v.Int())
	case v.CanUint():
		c.Integers = push(c.Integers, int64(v.Uint()))
	case v.Bool():
		c.Integers = push(c.Integers, 1)
	default:
		c.Integers = push(c.Integers, 0)
	}
}

// push is append that doubles, since append's slower growth copies a long column many times.
func push[T any](values []T, value T) []T {
	if len(values) == cap(values) {
		values = slices.Grow(values, len(values)+1)
	}
	return append(values, value)
}

// take hands over the rows and leaves the table empty.
func (r *Rows) take() Rows {
	taken := *r
	r.Len, r.Columns = 0, slices.Clone(r.Columns)
	for i := range r.Columns {
		c := &r.Columns[i]
		c.Integers, c.Numbers, c.Texts = roomFor(c.Integers), roomFor(c.Numbers), roomFor(c.Texts)
	}
	return taken
}

// roomFor expects the next step to add about as many values as the last.
func roomFor[T any](last []T) []T { return make([]T, 0, min(len(last)+len(last)/8, 1<<17)) }

func (r *Rows) hashInto(h hash.Hash, scratch *[4096]byte) {
	buffer := fmt.Appendf(scratch[:0], "%q%d;", r.Table, r.Len)
	for _, c := range r.Columns {
		for i := 0; i < r.Len && !c.unhashed; i++ {
			switch {
			case c.Type == Text:
				buffer = append(binary.AppendUvarint(buffer, uint64(len(c.Texts[i]))), c.Texts[i]...)
			case c.Type == Integer:
				buffer = binary.AppendVarint(buffer, c.Integers[i])
			case c.Null(i): // NaN has many bit patterns
				buffer = append(buffer, 0)
			default:
				buffer = binary.LittleEndian.AppendUint64(append(buffer, 1), math.Float64bits(c.Numbers[i]))
			}
			if len(buffer) > 3072 {
				h.Write(buffer)
				buffer = buffer[:0]
			}
		}
	}
	h.Write(buffer)
}
