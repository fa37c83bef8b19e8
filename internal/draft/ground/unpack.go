package ground

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"github.com/klauspost/compress/zstd"

	"github.com/throng/throng/internal/lib/memory"
)

// A part is a file of posts, which can be read again and again.
type part struct {
	name string // for messages
	open func() (io.ReadCloser, error)
}

// archivedPosts matches the files that hold the posts in Twitter's and Mastodon's archives.
var archivedPosts = regexp.MustCompile(`(^|/)(tweets?(-part\d+)?\.js|outbox\.json)$`)

// partsOf gives the files of posts in an account's archive, or else the file itself, unpacked.
func partsOf(path string, file io.ReaderAt, info fs.FileInfo) (parts []part) {
	if archive, err := zip.NewReader(file, info.Size()); err == nil {
		for _, entry := range archive.File {
			if archivedPosts.MatchString(entry.Name) {
				parts = append(parts, part{path + "/" + entry.Name, entry.Open})
			}
		}
	}
	if parts != nil {
		return parts
	}
	return []part{{path, func() (io.ReadCloser, error) {
		return unpack(bufio.NewReader(io.NewSectionReader(file, 0, info.Size())))
	}}}
}

var bzip2Start = regexp.MustCompile(`^BZh[1-9]1AY&SY`)

func unpack(in *bufio.Reader) (io.ReadCloser, error) {
	switch start, _ := in.Peek(zstd.HeaderMaxSize); {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(in)
		if err != nil {
			return nil, damaged(err)
		}
		return unpacked, nil
	case bzip2Start.Match(start):
		return io.NopCloser(bzip2.NewReader(in)), nil
	case bytes.HasPrefix(start, []byte("\x28\xb5\x2f\xfd")):
		return unpackZstd(start, in)
	}
	return io.NopCloser(in), nil
}

// unpackZstd allows the window of 2 GiB that Pushshift packs with, which the decoder allocates whole.
func unpackZstd(start []byte, in io.Reader) (io.ReadCloser, error) {
	const widest = 1 << 31
	var header zstd.Header
	if err := header.Decode(start); err != nil {
		return nil, damaged(err)
	}
	window := header.WindowSize
	if header.SingleSegment {
		window = header.FrameContentSize
	}
	if err := memory.Need(int64(min(window, widest))); err != nil {
		return nil, fmt.Errorf("to be unpacked, %w; unpack it elsewhere with `zstd -d --long=31`", err)
	}
	decoder, err := zstd.NewReader(in, zstd.WithDecoderMaxWindow(widest))
	if err != nil {
		return nil, damaged(err)
	}
	return decoder.IOReadCloser(), nil
}

func damaged(cause error) error { return fmt.Errorf("%w; download it again", cause) }
