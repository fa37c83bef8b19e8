package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/text/encoding/unicode"

	"github.com/throng/throng/internal/lib/table/dataset"
)

func logical(t parquet.Type) format.LogicalTypeValue {
	if l := t.LogicalType(); l != nil {
		return l.Value
	}
	return nil
}

// speller returns a function that writes values of a type as cells.
func speller(t parquet.Type) func(parquet.Value) string {
	switch l := logical(t).(type) {
	case *format.DateType:
		return func(v parquet.Value) string { return dataset.Date(float64(whole(v)) * dataset.Day) }
	case *format.TimestampType:
		perSecond := int64(time.Second / l.Unit.Value.Duration())
		return func(v parquet.Value) string { return dataset.Date(math.Floor(float64(whole(v)) / float64(perSecond))) }
	case *format.TimeType:
		return func(v parquet.Value) string {
			return time.Time{}.Add(time.Duration(whole(v)) * l.Unit.Value.Duration()).Format(time.TimeOnly)
		}
	case *format.DecimalType:
		return func(v parquet.Value) string { return decimal(v, int(l.Scale)) }
	case *format.Float16Type:
		return func(v parquet.Value) string {
			return dataset.Number(half(binary.LittleEndian.Uint16(v.ByteArray())), 32)
		}
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) string { return dataset.Number(float64(v.Uint32()), 64) }
		} else if !l.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		}
	}
	return plain
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// plain spells a value by how it is stored.
func plain(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.FormatBool(v.Boolean())
	case parquet.Int32:
		return dataset.Number(float64(v.Int32()), 64)
	case parquet.Int64:
		return strconv.FormatInt(v.Int64(), 10)
	case parquet.Int96: // Spark's timestamp, of nanoseconds and a Julian day
		const firstDay = 2_440_588
		parts := v.Int96()
		return dataset.Date((float64(parts[2])-firstDay)*dataset.Day + float64((uint64(parts[1])<<32|uint64(parts[0]))/1e9))
	case parquet.Float:
		return dataset.Number(float64(v.Float()), 32)
	case parquet.Double:
		return dataset.Number(v.Double(), 64)
	}
	if v.Kind() == parquet.FixedLenByteArray || !utf8.Valid(v.ByteArray()) {
		return hex.EncodeToString(v.ByteArray())
	}
	return (&dataset.Decoder{Encoding: unicode.UTF8}).Text(v.ByteArray())
}

// decimal spells a whole number of units of 10^-scale, which may be stored as big-endian two's complement.
func decimal(v parquet.Value, scale int) string {
	units := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		units.SetInt64(whole(v))
	} else if stored := v.ByteArray(); units.SetBytes(stored).BitLen() == 8*len(stored) && len(stored) > 0 {
		units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
	}
	if scale == 0 {
		return units.String()
	}
	x, _ := strconv.ParseFloat(units.String()+"e"+strconv.Itoa(-scale), 64) // which is infinite if out of range
	return dataset.Number(x, 64)
}

// half reads a float of 16 bits.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch exponent {
	case 0:
		return sign * math.Ldexp(fraction, -24)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1024+fraction, exponent-25)
}

// asJSON writes a cell as an item of a list.
func asJSON(cell string, t parquet.Type) string {
	_, text := logical(t).(*format.StringType)
	if _, err := strconv.ParseFloat(cell, 64); !text && (err == nil || cell == "") {
		return cell
	}
	quoted, _ := json.Marshal(cell) // texts always encode
	return string(quoted)
}
