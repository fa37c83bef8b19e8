// Package input holds a user's file, in memory or still on disk.
package input

import (
	"bytes"
	"crypto/sha256"
	"io"
	"sync"

	"github.com/throng/throng/internal/lib/memory"
)

// A File can be read at any offset, by many goroutines at once.
type File struct {
	io.ReaderAt
	size    int64
	content []byte // nil if it is on disk
	sum     func() [sha256.Size]byte
}

// Of is a file that is in memory.
func Of(content []byte) *File {
	sum := sync.OnceValue(func() [sha256.Size]byte { return sha256.Sum256(content) })
	return &File{bytes.NewReader(content), int64(len(content)), content, sum}
}

// InPlace is a file that stays where it is.
func InPlace(file io.ReaderAt, size int64) *File {
	sum := sync.OnceValue(func() [sha256.Size]byte {
		hash := sha256.New()
		_, _ = io.CopyBuffer(hash, io.NewSectionReader(file, 0, size), make([]byte, 256<<10)) // its readers meet the same fault, and report it
		return [sha256.Size]byte(hash.Sum(nil))
	})
	return &File{file, size, nil, sum}
}

// Close closes a file on disk. Its size remains, and its sum if that has been asked for.
func (f *File) Close() {
	if file, ok := f.ReaderAt.(io.Closer); ok {
		_ = file.Close() // it was only read
	}
}

// Size is in bytes.
func (f *File) Size() int64 { return f.size }

// Sum is the file's SHA-256.
func (f *File) Sum() [sha256.Size]byte { return f.sum() }

// Start returns at most so many of the first bytes.
func (f *File) Start(most int64) ([]byte, error) {
	start := make([]byte, min(most, f.size))
	_, err := io.ReadFull(io.NewSectionReader(f, 0, f.size), start)
	return start, err
}

// Bytes returns the whole file, which must not be changed, if there is room for it.
func (f *File) Bytes() ([]byte, error) {
	if f.content != nil {
		return f.content, nil
	}
	if err := memory.Need(f.size); err != nil {
		return nil, err
	}
	return f.Start(f.size)
}
