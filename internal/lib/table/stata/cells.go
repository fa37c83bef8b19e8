package stata

import (
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/internal/lib/table/dataset"
)

// The types of release 117 and later. A lower number is a text of that many bytes.
const (
	longestText = 2045
	typeStrL    = 32768
	typeDouble  = 65526
	typeFloat   = 65527
	typeLong    = 65528
	typeInt     = 65529
	typeByte    = 65530
)

var (
	sizes      = map[int]int{typeStrL: 8, typeDouble: 8, typeFloat: 4, typeLong: 4, typeInt: 2, typeByte: 1}
	olderTypes = map[int]int{251: typeByte, 252: typeInt, 253: typeLong, 254: typeFloat, 255: typeDouble}
)

// Above these come the missing values: first . and then .a to .z.
const (
	largestByte = 100
	largestInt  = 32_740
	largestLong = 2_147_483_620
)

// epoch is the start of 1960, in seconds from that of 1970.
const epoch = -3653 * dataset.Day

type variable struct {
	kind, offset, size int
	secondsPerUnit     float64 // 0 unless it holds dates
}

func (v variable) isNumber() bool { return v.kind >= typeDouble }

// variable describes the next column of a row.
func (r *reader) variable(kind int, format string) variable {
	if newer, ok := olderTypes[kind]; ok && !r.tagged {
		kind = newer
	}
	v := variable{kind: kind, offset: r.rowSize, size: sizes[kind]}
	if kind <= longestText {
		v.size = kind
	}
	if v.size == 0 {
		r.Fail("a variable has the unknown type %d", kind)
	}
	switch format = strings.TrimLeft(format, "%-"); {
	case strings.HasPrefix(format, "td"), strings.HasPrefix(format, "d"):
		v.secondsPerUnit = dataset.Day
	case strings.HasPrefix(format, "tc"):
		v.secondsPerUnit = 0.001
	}
	return v
}

func (r *reader) scan(columns []int, visit func(cells []string) error) error {
	cells := make([]string, len(columns))
	for row := range r.rowCount {
		for i, column := range columns {
			v := r.variables[column]
			switch field := r.cells[row*r.rowSize+v.offset:][:v.size]; {
			case v.isNumber():
				cells[i] = v.number(dataset.Uint(field, r.Order))
			case v.kind == typeStrL:
				at := reference{int(dataset.Uint(field[:r.referenceColumn], r.Order)), int(dataset.Uint(field[r.referenceColumn:], r.Order))}
				text, ok := r.longTexts[at]
				if !ok {
					return fmt.Errorf("row %d points to a long text that is absent", row+1)
				}
				cells[i] = text
			default:
				cells[i] = r.Text(field)
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	return nil
}

// number spells the value that some bits stand for.
func (v variable) number(bits uint64) string {
	var x, largest float64
	precision := 64
	switch v.kind {
	case typeByte:
		x, largest = float64(int8(bits)), largestByte
	case typeInt:
		x, largest = float64(int16(bits)), largestInt
	case typeLong:
		x, largest = float64(int32(bits)), largestLong
	case typeFloat:
		x, largest, precision = float64(math.Float32frombits(uint32(bits))), math.MaxFloat32/2, 32
	default:
		x, largest = math.Float64frombits(bits), math.MaxFloat64/2
	}
	switch {
	case x > largest:
		return ""
	case v.secondsPerUnit > 0:
		return dataset.Date(epoch + x*v.secondsPerUnit)
	}
	return dataset.Number(x, precision)
}
