package ground

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/throng/throng/internal/lib/memory"
	"github.com/throng/throng/internal/lib/table"
)

var (
	jsonStart   = regexp.MustCompile(`^\s*(\[\s*[{\]]|\{)`)
	markupStart = regexp.MustCompile(`(?i)^\s*<(\?xml|rss|feed|!doctype|html)`)
	// archiveStart matches what comes before the JSON in each file of Twitter's archive.
	archiveStart = regexp.MustCompile(`^\s*window\.YTD\.(\w+)\.part\d+\s*=`)
	packedEnd    = regexp.MustCompile(`\.(gz|bz2|zst)$`)
)

// mostTable is the most bytes of a table, which unlike JSON is read whole.
const mostTable = 900 << 20

// mostRecord is the most bytes of one JSON value, which may be a thread or a page of posts.
const mostRecord = 100 << 20

// eachPost visits a file's posts in order, and returns notes on how it was read.
func eachPost(ctx context.Context, path string, visit func(post)) (notes []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("there is no file %s; a pipe will not do, because posts are read twice", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for _, p := range partsOf(path, file, info) {
		more, err := p.each(ctx, visit)
		if err != nil {
			return nil, err
		}
		notes = append(notes, more...)
	}
	return notes, nil
}

func (p part) each(ctx context.Context, visit func(post)) (notes []string, err error) {
	unpacked, err := p.open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, err)
	}
	defer unpacked.Close()
	in := bufio.NewReaderSize(transform.NewReader(unpacked, unicode.BOMOverride(transform.Nop)), 1<<16)
	start, _ := in.Peek(1024)
	switch archive := archiveStart.FindSubmatch(start); {
	case archive != nil && string(archive[1]) != "tweets" && string(archive[1]) != "tweet":
		return nil, fmt.Errorf("%s is the part “%s” of Twitter's archive; give data/tweets.js, or the whole zip file", p.name, archive[1])
	case archive != nil:
		_, _ = in.Discard(len(archive[0])) // which was peeked at
		return nil, eachInJSON(ctx, p.name, in, &walker{visit: visit, archive: true})
	case jsonStart.Match(start):
		return nil, eachInJSON(ctx, p.name, in, &walker{visit: visit})
	case markupStart.Match(start):
		return nil, fmt.Errorf("%s is XML or a web page; give posts as JSON or a table, and a news feed with --news", p.name)
	}
	data, err := p.whole()
	if err != nil {
		return nil, err
	}
	return eachInTable(packedEnd.ReplaceAllString(p.name, ""), data, visit)
}

// whole reads a table. It measures it first, so that one too large is refused before any of it is held.
func (p part) whole() ([]byte, error) {
	const remedy = "save it as JSON Lines, which can be any size"
	size, err := p.copyTo(io.Discard)
	if err != nil {
		return nil, err
	} else if size > mostTable {
		return nil, fmt.Errorf("%s is over %d MB; %s", p.name, mostTable>>20, remedy)
	} else if err := memory.Need(size); err != nil {
		return nil, fmt.Errorf("%s: %w; %s", p.name, err, remedy)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = p.copyTo(data)
	return data.Bytes(), err
}

// copyTo stops one byte past the limit of a table.
func (p part) copyTo(to io.Writer) (size int64, err error) {
	unpacked, err := p.open()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", p.name, err)
	}
	defer unpacked.Close()
	if size, err = io.Copy(to, io.LimitReader(unpacked, mostTable+1)); err != nil {
		return 0, fmt.Errorf("%s: %w", p.name, damaged(err))
	}
	return size, nil
}

func eachInTable(name string, data []byte, visit func(post)) ([]string, error) {
	t, err := table.Read(name, data, slices.Concat(authorKeys, textKeys, repostKeys, []string{"title"})...)
	if err != nil {
		return nil, err
	}
	for _, names := range [][]string{authorKeys, append([]string{"text", "title"}, textKeys...)} {
		if _, err := t.Require(names...); err != nil {
			return nil, err
		}
	}
	columns := map[string]int{} // by the first of the names
	for _, row := range t.Rows {
		visit(flatPost(func(names ...string) string {
			if _, known := columns[names[0]]; !known {
				columns[names[0]] = t.Column(names...)
			}
			if column := columns[names[0]]; column >= 0 && !table.Blank(row[column]) {
				return row[column]
			}
			return ""
		}))
	}
	return t.Notes, nil
}

// eachInJSON streams an array, or values one after another.
func eachInJSON(ctx context.Context, path string, in *bufio.Reader, posts *walker) error {
	start, _ := in.Peek(1024)
	source := &io.LimitedReader{R: in, N: mostRecord}
	decoder, array := json.NewDecoder(source), bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
	if array {
		_, _ = decoder.Token() // which was peeked at
	}
	for n := 1; ctx.Err() == nil; n++ {
		if source.N = mostRecord; array && !decoder.More() {
			if _, err := decoder.Token(); err != nil {
				return fmt.Errorf("%s: the list is cut off after record %d; download it again", path, n-1)
			}
			if posts.archive || !decoder.More() { // a script may end with a semicolon
				return nil
			}
			array = false
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil && source.N == 0 {
			return fmt.Errorf("%s: record %d is over %d MB; save the posts as JSON Lines, one to a line", path, n, mostRecord>>20)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: record %d cannot be read (%w); mend or remove it, or download the file again", path, n, err)
		}
		if len(value) > 1<<20 {
			const growth = 12 // of a record that is all short fields, once they are indexed
			if err := memory.Need(growth * int64(len(value))); err != nil {
				return fmt.Errorf("%s: record %d: %w; save the posts as JSON Lines, one to a line", path, n, err)
			}
		}
		posts.walk(gjson.ParseBytes(value))
	}
	return context.Cause(ctx)
}
