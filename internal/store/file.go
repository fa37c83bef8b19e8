// Package store is the results file: one SQLite database for a whole study.
package store

import (
	"database/sql"
	_ "embed" // for the schema
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

const (
	// Format is the version of the layout in schema.sql.
	Format = 1
	// applicationID marks a database as Throng's: "Thrg".
	applicationID = 0x54687267
)

//go:embed schema.sql
var schema string

// File is an open results file. Its methods are safe for concurrent use.
type File struct {
	Path string

	db      *sql.DB // for reading
	writer  *writer // nil if the file is open only for reading
	lock    *flock.Flock
	journal journalIndex
}

// Open opens a results file for reading, which a running study allows.
func Open(path string) (*File, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file; `throng run` writes NAME.throng", path)
	}
	db, err := connect(path, "mode=ro&_pragma=query_only(1)")
	if err != nil {
		return nil, err
	}
	var application, format int
	err = db.QueryRow("SELECT * FROM pragma_application_id, pragma_user_version").Scan(&application, &format)
	switch {
	case err != nil:
		err = fmt.Errorf("%s cannot be read as a results file: %w", path, err)
	case application != applicationID:
		err = fmt.Errorf("%s is not a Throng results file", path)
	case format > Format:
		err = fmt.Errorf("%s has format %d, and this build reads up to %d; install a newer Throng", path, format, Format)
	default:
		return &File{Path: path, db: db}, nil
	}
	return nil, errors.Join(err, db.Close())
}

// Edit opens a results file as its one writer.
func Edit(path string) (*File, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	if f.lock, err = acquire(path); err == nil {
		f.writer, err = startWriter(path)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Create writes a new results file in place of any that is there. The file
// appears whole, with what fill adds, or not at all.
func Create(path string, fill func(*File) error) (err error) {
	lock, err := acquire(path)
	if err != nil {
		return err
	}
	draft := path + "-draft"
	defer func() { err = errors.Join(err, remove(draft, "", "-wal", "-shm", "-journal"), release(lock)) }()
	if err := remove(draft, "", "-wal", "-shm", "-journal"); err != nil {
		return err
	}
	db, err := connect(draft, "_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	_, err = db.Exec(fmt.Sprintf("PRAGMA page_size = 8192; BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT", applicationID, Format, schema))
	if err := errors.Join(err, db.Close()); err != nil {
		return fmt.Errorf("cannot create %s: %w", path, err)
	}
	f, err := Edit(draft)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(f), f.Close()); err != nil {
		return err
	}
	if err := remove(path, "-wal", "-shm", "-journal"); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Close finishes all writes. The file is then complete without its write-ahead log.
func (f *File) Close() error {
	err := f.db.Close()
	if f.writer != nil {
		err = errors.Join(err, f.writer.close())
	}
	if f.lock != nil {
		err = errors.Join(err, release(f.lock))
	}
	return err
}

func connect(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + filepath.ToSlash(absolute), RawQuery: "_pragma=busy_timeout(10000)&" + options}
	return sql.Open("sqlite", address.String())
}

func acquire(path string) (*flock.Flock, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock := flock.New(path + "-lock")
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w; choose another place with --out", path, errors.Unwrap(err))
	}
	// Whoever held the lock may have removed its file since this one opened it.
	held, _ := lock.Stat()
	if named, _ := os.Stat(lock.Path()); !locked || !os.SameFile(held, named) {
		return nil, errors.Join(fmt.Errorf("another throng is writing %s; wait for it, or pause it with Ctrl-C", path), lock.Close())
	}
	return lock, nil
}

// Busy reports whether any process is writing a results file.
func Busy(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock := flock.New(path+"-lock", flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func release(lock *flock.Flock) error {
	_ = os.Remove(lock.Path()) // Windows keeps an open file, which is harmless
	return lock.Close()
}

func remove(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
