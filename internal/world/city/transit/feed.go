package transit

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/internal/world/city/town"
)

// maxTableBytes keeps a zip file from unpacking into more than memory holds.
const maxTableBytes = 512 << 20

// maxRepeats bounds the departures of frequencies.txt, where one row can stand for a day of seconds.
const maxRepeats = 2_000_000

// A feed is a GTFS zip file that is being read. It keeps the first error, after which
// its tables are empty and their cells are zero.
type feed struct {
	name  string
	files map[string]*zip.File // by their names within the folder that holds the tables
	notes []string
	err   error
	named []town.Stop

	firstFault error // for which a trip was left out
}

func openFeed(name string, content []byte) (*feed, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("%s: this is not a whole zip file; download the GTFS feed again, or zip its tables", name)
	}
	f := &feed{name: name, files: map[string]*zip.File{}}
	folder := ""
	for _, file := range archive.File {
		if strings.EqualFold(path.Base(file.Name), "stop_times.txt") {
			if folder != "" {
				return nil, fmt.Errorf("%s: this holds more than one feed, in %q and %q; zip the tables of one", name, folder, path.Dir(file.Name))
			}
			folder = path.Dir(file.Name)
		}
	}
	for _, file := range archive.File {
		if folder == "" || path.Dir(file.Name) == folder {
			f.files[strings.ToLower(path.Base(file.Name))] = file
		}
	}
	return f, nil
}

func (f *feed) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *feed) note(format string, args ...any) {
	f.notes = append(f.notes, f.name+": "+fmt.Sprintf(format, args...))
}

// A row is one of a feed's table.
type row struct {
	feed    *feed
	table   *table.Table
	columns map[string]int
	index   int
}

// rows reads a table that must have some columns, and may have others. A table that is
// absent or empty has no rows.
func (f *feed) rows(name string, required []string, optional ...string) iter.Seq[row] {
	return func(yield func(row) bool) {
		content := f.unpack(name)
		if len(bytes.TrimSpace(content)) == 0 {
			return
		}
		wanted := slices.Concat(required, optional)
		t, err := table.Read(f.name+"/"+name, content, wanted...)
		if err != nil {
			f.fail(err)
			return
		}
		f.notes = append(f.notes, t.Notes...)
		r := row{feed: f, table: t, columns: map[string]int{}}
		for _, column := range required {
			_, err := t.Require(column)
			f.fail(err)
		}
		for _, column := range wanted {
			r.columns[column] = t.Column(column)
		}
		for r.index < len(t.Rows) && f.err == nil && yield(r) {
			r.index++
		}
	}
}

func (f *feed) unpack(name string) []byte {
	file := f.files[name]
	if file == nil || f.err != nil {
		return nil
	}
	if file.UncompressedSize64 > maxTableBytes {
		f.fail(fmt.Errorf("%s: %s unpacks to more than %d MiB; cut the feed down to the town's area", f.name, name, maxTableBytes>>20))
		return nil
	}
	var content []byte
	reader, err := file.Open()
	if err == nil {
		content, err = io.ReadAll(reader)
		reader.Close()
	}
	if err != nil {
		f.fail(fmt.Errorf("%s: %s cannot be unpacked (%w); download the feed again", f.name, name, err))
		return nil
	}
	return content
}

func (r row) text(column string) string {
	if i := r.columns[column]; i >= 0 {
		return r.table.Rows[r.index][i]
	}
	return ""
}

// fault blames a cell for not being what is wanted.
func (r row) fault(column, wanted string) error {
	return r.table.Errorf(r.index, "column %q holds %.60q; write %s", column, r.text(column), wanted)
}

// refuse fails the whole feed for a cell.
func (r row) refuse(column, wanted string) { r.feed.fail(r.fault(column, wanted)) }

// whole reads a number from low to high.
func (r row) whole(column string, low, high int) int {
	x, ok := r.table.Parse(r.text(column))
	if !ok || x != math.Floor(x) || x < float64(low) || x > float64(high) {
		r.refuse(column, fmt.Sprintf("a whole number from %d to %d", low, high))
		return low
	}
	return int(x)
}

// allows reads a type of pick-up or drop-off. One that must be asked for counts.
func (r row) allows(column string) bool { return r.text(column) == "" || r.whole(column, 0, 3) != 1 }

func (r row) degrees(column string, limit float64) float64 {
	x, ok := r.table.Parse(r.text(column))
	if !ok || x < -limit || x > limit {
		r.refuse(column, fmt.Sprintf("degrees from %v to %v", -limit, limit))
	}
	return x
}

// date reads days since 1970.
func (r row) date(column string) int {
	date, err := time.Parse("20060102", r.text(column))
	if err != nil {
		r.refuse(column, "a date like 20260302")
	}
	return int(date.Unix() / day)
}

// clock reads seconds since midnight. A blank is none.
func (r row) clock(column string) int32 {
	text := r.text(column)
	if text == "" {
		return none
	}
	hours, rest, _ := strings.Cut(text, ":")
	minutes, seconds, hasSeconds := strings.Cut(rest, ":")
	if !hasSeconds {
		seconds = "0"
	}
	var total int32
	for i, part := range [...]string{hours, minutes, seconds} {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil || n >= [...]uint64{24 * longestTripInDays, 60, 60}[i] {
			r.refuse(column, "a time like 08:05:00, or 25:10:00 for after midnight")
			return 0
		}
		total = total*60 + int32(n)
	}
	return total
}
