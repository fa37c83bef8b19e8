package table

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/table/dataset"
)

// A record is one row of a file before its header is known.
type record struct {
	line  int
	cells []string
}

// Read parses a table whose first row, after any title, names its columns.
// The name appears in messages. If columns are named, the others may be left
// out, which saves the memory of a wide file.
func Read(name string, data []byte, columns ...string) (*Table, error) {
	return withRows(Open(name, input.Of(data), columns...))
}

// Open is [Read] for a file that may be large. It checks all of a delimited file, but leaves the cells
// there until [Table.Load] asks for their columns.
func Open(name string, file *input.File, columns ...string) (*Table, error) {
	return open(name, file, nil, columns)
}

// ReadSome is [Read] for a caller that needs few columns of what may be a wide survey. Unlike Read, it
// understands the file from all of its columns. If one of those that are named is absent, it keeps them all.
func ReadSome(name string, data []byte, columns ...string) (*Table, error) {
	t, err := Open(name, input.Of(data))
	if err != nil || !t.inFile() || slices.ContainsFunc(columns, func(name string) bool { return name != "" && t.Column(name) < 0 }) {
		return withRows(t, err)
	}
	var header []string
	var source []int
	for i, name := range t.Header {
		if name != "" && Find(columns, name) >= 0 {
			header, source = append(header, name), append(source, t.source[i])
		}
	}
	t.Header, t.source = header, source
	return withRows(t, nil)
}

func withRows(t *Table, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	return t, t.LoadRows()
}

// ReadList is [Read] for lists that programs write, such as edge lists. Cells
// may also be separated by spaces, lines that start "# " or "% " are comments,
// and isHeader decides whether the first row is a header, given also the last.
// Without one, the columns are named "1", "2" and so on.
func ReadList(name string, data []byte, isHeader func(first, last []string) bool) (*Table, error) {
	return withRows(open(name, input.Of(data), isHeader, nil))
}

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*[{\]]|\{\s*")`)
	comment   = regexp.MustCompile(`(?m)^[#%]+([ \t].*)?$`) // but not #REF! or #name
)

func open(name string, file *input.File, isHeader func(first, last []string) bool, columns []string) (*Table, error) {
	t := &Table{Name: name, format: "delimited text", questions: map[string]string{}, doubted: map[int]bool{}}
	return t.open(file, extensionOf(name), isHeader, columns)
}

func (t *Table) open(file *input.File, extension string, isHeader func(first, last []string) bool, columns []string) (*Table, error) {
	start, err := file.Start(sampledBytes)
	if err != nil {
		return nil, t.blame(err)
	}
	whole := func(read func(data []byte) (*Table, error)) (*Table, error) {
		data, err := file.Bytes()
		if err != nil {
			return nil, t.blame(err)
		}
		return read(data)
	}
	if IsExtract(start) {
		return whole(t.readExtract)
	}
	if err := cmp.Or(refuseUnsupported(t.Name, extension, start), t.check(1, size{bytes: int(file.Size())}, maxCells)); err != nil {
		return nil, err
	}
	if format := binaryFormatOf(extension, start); format != nil {
		return whole(func(data []byte) (*Table, error) { return t.readBinary(format, data, columns) })
	}
	if extension == ".xlsx" || extension == ".zip" || bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return whole(func(data []byte) (*Table, error) {
			if t.packed == "" && isArchive(extension, data) {
				if file, t.packed, err = t.unpack(data); err != nil {
					return nil, err
				}
				return t.open(file, extensionOf(t.packed), isHeader, columns)
			}
			t.format = "Excel"
			records, err := t.workbook(data)
			if err != nil {
				return nil, err
			}
			return t.fill(records, 0, isHeader)
		})
	}
	text, isJSON := bytes.TrimPrefix(start, []byte("\ufeff")), strings.HasPrefix(extension, ".json")
	utf16 := bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
	if !isJSON && !jsonStart.Match(text) && !utf16 && isHeader == nil {
		return t.readDelimited(file, int64(len(start)-len(text)), separatorOf(endLines(text), false), nil, columns)
	}
	return whole(func(data []byte) (*Table, error) {
		text, err := t.decode(data)
		if err != nil {
			return nil, err
		} else if isJSON || jsonStart.MatchString(text) {
			t.format = "JSON"
			return t.objects(text)
		}
		if data = []byte(text); isHeader != nil {
			data = comment.ReplaceAll(data, nil)
		}
		return t.readDelimited(input.Of(data), 0, separatorOf(data[:min(len(data), sampledBytes)], isHeader != nil), isHeader, columns)
	})
}

// Plain spells alike what looks alike: it composes accents, and makes a no-break space a space.
func Plain(text string) string {
	return dataset.Plain(text)
}

// decode returns [Plain] UTF-8 with \n for line ends.
func (t *Table) decode(data []byte) (string, error) {
	if err := t.need(3 * len(data)); err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return "", t.errorAt(1, "%w; save the file as UTF-8", err)
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if utf8.ValidString(text) && !strings.ContainsRune(text, 0) {
		return Plain(text), nil
	}
	return "", t.blameEncoding(text, 1)
}

// blameEncoding finds the fault in a text that starts on some line.
func (t *Table) blameEncoding(text string, number int) error {
	for line := range strings.Lines(text) {
		if !utf8.ValidString(line) {
			break
		} else if strings.ContainsRune(line, 0) {
			return t.errorAt(number, "this line holds a NUL character; remove it, or save the file as UTF-8")
		}
		number++
	}
	return t.errorAt(number, `this is not UTF-8 text; save the file as UTF-8 (in Excel, "CSV UTF-8")`)
}
