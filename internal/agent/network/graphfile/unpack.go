package graphfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
)

var (
	// describedName matches the names of files that list their nodes, and networkName those of any network in an archive.
	describedName = regexp.MustCompile(`(?i)\.(graphml|gexf|gml|net|paj)(\.gz)?$`)
	networkName   = regexp.MustCompile(`(?i)\.(graphml|gexf|gml|net|paj|mtx|edges|edgelist)$`)
	// otherArchive matches the start of a file of bzip2, xz or 7-Zip.
	otherArchive = regexp.MustCompile(`^(BZh\d1AY&SY|.7zXZ\x00|7z..'\x1c)`)
)

// ListsNodes reports whether a file's name is that of a format that has nodes with attributes.
func ListsNodes(name string) bool { return describedName.MatchString(name) }

// unpack returns the name and content of what a file of gzip or zip holds, or else of the file itself.
func (g *Graph) unpack(data []byte) (name string, content []byte, err error) {
	name, content = g.Name, data
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")) && len(data) >= 4:
		const mostRatio = 1032 // that the method can reach
		size := min(int64(binary.LittleEndian.Uint32(data[len(data)-4:])), mostRatio*int64(len(data)))
		name = strings.TrimSuffix(name, path.Ext(name))
		content, err = g.inflate(size, func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) })
	case strings.EqualFold(path.Ext(name), ".zip"):
		name, content, err = g.unzip(data)
	}
	const tarMagicAt = 257
	if err == nil && (otherArchive.Match(content[:min(len(content), 16)]) || bytes.HasPrefix(content[min(len(content), tarMagicAt):], []byte("ustar\x00")) ||
		strings.EqualFold(path.Ext(name), ".tar")) {
		err = fmt.Errorf("%s: of packed files, only .gz and .zip can be read; unpack it, and name the network's file", g.Name)
	}
	return name, content, err
}

// unzip reads an archive's one network, or else its one file.
func (g *Graph) unzip(data []byte) (name string, content []byte, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", nil, g.damaged(err)
	}
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.FileInfo().IsDir() || strings.HasPrefix(path.Base(f.Name), ".") })
	if len(files) > 1 {
		files = slices.DeleteFunc(files, func(f *zip.File) bool { return !networkName.MatchString(f.Name) })
	}
	if len(files) != 1 {
		return "", nil, fmt.Errorf("%s: it does not hold exactly one network; unpack it, and name the network's file", g.Name)
	}
	content, err = g.inflate(int64(min(files[0].UncompressedSize64, maxBytes+1)), files[0].Open)
	return g.Name + "/" + files[0].Name, content, err
}

// inflate reads a stream into a block of exactly its size, so that one that is too long takes no memory.
// If the size that the file declares is wrong, it measures the stream and reads it again.
func (g *Graph) inflate(size int64, open func() (io.ReadCloser, error)) ([]byte, error) {
	if size > maxBytes || need(int(size), 1) != nil {
		size = 0
	}
	for {
		if err := g.reserve(int(size), 1); err != nil {
			return nil, err
		}
		stream, err := open()
		if err != nil {
			return nil, g.damaged(err)
		}
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = content.ReadFrom(io.LimitReader(stream, size))
		rest, restErr := io.Copy(io.Discard, io.LimitReader(stream, maxBytes+1-size))
		switch size += rest; {
		case err != nil || restErr != nil:
			return nil, g.damaged(errors.Join(err, restErr, stream.Close()))
		case size > maxBytes:
			return nil, fmt.Errorf("%s: it unpacks to over %d MB; use a part of the network", g.Name, maxBytes>>20)
		case rest == 0:
			return content.Bytes(), stream.Close()
		}
	}
}

func (g *Graph) damaged(err error) error {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("%s: it cannot be unpacked (%s); download or pack it again", g.Name, cause)
}

// decode returns text without a byte-order mark, in which each line ends with \n or \r\n. It copies only UTF-16 and old Macs' line ends.
func (g *Graph) decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		err := g.reserve(len(data), 4)
		if err != nil {
			return "", err
		} else if data, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err != nil {
			return "", g.errorAt(1, "%w; save the file as UTF-8", err)
		}
	}
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\ufeff")
	if start := text[:min(len(text), startBytes)]; isBinary(text) || !strings.Contains(strings.ReplaceAll(start+"\n", "\r\n", ""), "\r") {
		return text, nil
	} else if err := g.reserve(len(text), 2); err != nil {
		return "", err
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// isBinary reports whether a file, such as a workbook, is not text.
func isBinary(text string) bool { return strings.Contains(text[:min(len(text), startBytes)], "\x00") }
