// Package store is the results file: one SQLite database for a whole study.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

const (
	// Format is the version of the layout in schema.sql.
	Format = 2
	// applicationID marks a database as Throng's: "Thrg".
	applicationID = 0x54687267
	pageSize      = 8192
	// quickToCheck is the most bytes that a reader checks before it reads.
	quickToCheck = 64 << 20
	// idleReaders are kept, since a new connection parses the whole schema.
	idleReaders = 16
)

// File is an open results file. Its methods are safe for concurrent use.
type File struct {
	Path string

	db      *sql.DB // for reading
	writer  *writer // nil if the file is open only for reading
	lock    *flock.Flock
	journal journalIndex
}

func (f *File) String() string { return f.Path }

// Open opens a results file for reading, which a running study allows. Damage to
// the pages of a large file shows only when they are read: see [Diagnose].
func Open(path string) (*File, error) { return open(path, quickToCheck) }

// Glance is [Open] without the check of every page, for a caller that opens many files briefly.
func Glance(path string) (*File, error) { return open(path, 0) }

func open(path string, wholeUpTo int64) (*File, error) {
	if err := inspect(path, wholeUpTo); err != nil {
		return nil, err
	}
	db, err := connect(path, readOnly)
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(idleReaders)
	return &File{Path: path, db: db}, nil
}

// Edit opens a results file as its one writer, once every page has been checked.
// It refuses a file that may have lost paid calls, with [ErrLogMissing].
func Edit(path string) (*File, error) { return edit(path, (*File).CheckLog) }

func edit(path string, admit func(*File) error) (*File, error) {
	if err := refuseNetwork(path); err != nil {
		return nil, err
	}
	if err := inspect(path, 0); err != nil {
		return nil, err
	}
	// The lock and the log go by name, so under two names a file could have two of each.
	if info, err := os.Stat(path); err == nil && hardLinked(info) {
		return nil, fmt.Errorf("%s has a second name (a hard link), so it cannot be written safely; remove the link, or work on a copy", path)
	}
	lock, err := acquire(path)
	if err != nil {
		return nil, err
	}
	f, err := open(path, math.MaxInt64) // only now, since it may have been replaced
	if err != nil {
		return nil, errors.Join(err, release(lock))
	}
	f.lock = lock
	if err = admit(f); err == nil {
		f.writer, err = startWriter(path)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Create writes a new results file in place of any that is there. The file
// appears whole, with what fill adds, or not at all. Nobody else writes it during fill.
// Only its owner can read it, and SQLite gives its log the same mode.
func Create(path string, fill func(*File) error) (err error) {
	path = resolve(path)
	if err := refuseNetwork(path); err != nil {
		return err
	}
	lock, err := acquire(path)
	if err != nil {
		return err
	}
	draft := path + "-draft"
	defer func() { err = errors.Join(err, remove(draft, "", "-wal", "-shm", "-journal"), release(lock)) }()
	if err := remove(draft, "", "-wal", "-shm", "-journal"); err != nil {
		return err
	}
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return fmt.Errorf("cannot create %s: %w", path, err)
	}
	db, err := connect(draft, "_pragma=synchronous(off)")
	if err != nil {
		return err
	}
	_, err = db.Exec(fmt.Sprintf("PRAGMA page_size = %d; BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s COMMIT",
		pageSize, applicationID, Format, schema))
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

// waitForLocks is the pragma by which every connection waits for another, in milliseconds.
const waitForLocks = "busy_timeout(10000)"

func connect(path, options string) (*sql.DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + filepath.ToSlash(absolute), RawQuery: "_pragma=" + waitForLocks + "&" + options}
	return sql.Open("sqlite", address.String())
}

func remove(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
