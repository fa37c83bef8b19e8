package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"
)

// A bundle is the one folder in an archive. It holds nothing of the machine
// that packs it: no owner, clock or umask.
type bundle struct {
	name   string
	dated  time.Time
	files  map[string][]byte
	binary string // the file that is executable
}

func (b bundle) mode(file string) fs.FileMode {
	if file == b.binary {
		return 0o755
	}
	return 0o644
}

func (b bundle) tarGz() ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressor)
	for _, file := range slices.Sorted(maps.Keys(b.files)) {
		err := w.WriteHeader(&tar.Header{Name: b.name + "/" + file, Size: int64(len(b.files[file])), Mode: int64(b.mode(file)), ModTime: b.dated})
		if err == nil {
			_, err = w.Write(b.files[file])
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return packed.Bytes(), err
}

func (b bundle) zip() ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, file := range slices.Sorted(maps.Keys(b.files)) {
		header := &zip.FileHeader{Name: b.name + "/" + file, Method: zip.Deflate, Modified: b.dated}
		header.SetMode(b.mode(file))
		entry, err := w.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(b.files[file])
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
