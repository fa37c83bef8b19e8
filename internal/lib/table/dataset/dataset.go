// Package dataset is what the readers of binary tables share: the shape that they
// return, and one spelling for their numbers, dates and texts.
package dataset

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A File has had its columns described. No cell is decoded until Scan.
type File struct {
	Columns []Column
	// Rows is how many the file declares, or -1.
	Rows int
	// Scan visits each row's cells in some columns, which are distinct. A missing value is "".
	// The slice is reused, and the first error of visit is returned as it is.
	Scan func(columns []int, visit func(cells []string) error) error
	// Notes returns what a user should be told of all that has been decoded so far.
	Notes func() []string
}

// A Column is one variable.
type Column struct {
	Name string
	// Label is the variable label, which says what the column holds.
	Label string
	// Values has the value labels by cell, without those of missing values. Columns may share one.
	Values map[string]string
}

// smallNumbers spares most of a survey's cells an allocation.
var smallNumbers = func() (texts [1000]string) {
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	return texts
}()

// Number writes the shortest decimal that gives x back at its precision of 32 or 64 bits, or "" if x is not finite.
func Number(x float64, bits int) string {
	switch size := math.Abs(x); {
	case x >= 0 && x < float64(len(smallNumbers)) && x == math.Trunc(x):
		return smallNumbers[int(x)]
	case math.IsNaN(x) || math.IsInf(x, 0):
		return ""
	case size < 1e-9 || size > 1e21:
		return strconv.FormatFloat(x, 'e', -1, bits)
	case x == math.Trunc(x): // every digit of an id counts
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, bits)
}

// Day is the length of one in seconds.
const Day = 24 * 60 * 60

// Date writes a moment, in seconds from the start of 1970, year first and to the second. Midnight is left out.
// It is "" for a number that can be no date.
func Date(seconds float64) string {
	const longest = 10_000 * 366 * Day
	if !(math.Abs(seconds) < longest) {
		return ""
	}
	return strings.TrimSuffix(time.Unix(int64(math.Floor(seconds)), 0).UTC().Format(time.DateTime), " 00:00:00")
}

// maxRatio is how many times its size a compressed file may unpack to, beyond a first 16 MB.
const maxRatio = 200

// MostUnpacked is how many bytes a compressed file of some size may unpack to.
func MostUnpacked(size int) int { return 16<<20 + maxRatio*size }

// ErrUnpacked refuses a file that is past [MostUnpacked].
var ErrUnpacked = fmt.Errorf("it unpacks to over %d times its size", maxRatio)
