package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/maphash"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A writer owns the one writing connection. It commits all waiting jobs in one
// transaction, so that many calls in flight share the cost of a commit.
type writer struct {
	wrote   bool // it has been given a job
	path    string
	db      *sql.DB
	conn    *sql.Conn
	jobs    chan job
	stopped chan struct{}

	// Only the writer's goroutine uses these.
	err        error // the first failure; nothing is written after it
	statements map[string]driver.Stmt
	bound      []driver.NamedValue
	layouts    map[string]layout
	texts      map[[2]uint64]int64
	seeds      [2]maphash.Seed
	upgraded   bool
	lastText   int64
	newTexts   []string // up to lastText, to be written before the commit
}

type job struct {
	write func(*writer)
	done  chan error
}

// A WriteError means that the results file could take no more, as on a full
// disk. What was committed before it is intact.
type WriteError struct {
	Path string
	Err  error
}

func (e *WriteError) Error() string { return fmt.Sprintf("cannot write to %s: %v", e.Path, e.Err) }
func (e *WriteError) Unwrap() error { return e.Err }

func startWriter(path string) (*writer, error) {
	db, err := connect(path, "_pragma=cache_size(-32000)&_pragma=wal_autocheckpoint(0)")
	if err != nil {
		return nil, err
	}
	w := &writer{
		path: path, db: db, jobs: make(chan job, 1024), stopped: make(chan struct{}),
		statements: map[string]driver.Stmt{}, layouts: map[string]layout{},
		texts: map[[2]uint64]int64{}, seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
	}
	if w.conn, err = db.Conn(context.Background()); err != nil {
		return nil, errors.Join(&WriteError{path, err}, db.Close())
	}
	if err := startLog(w.conn); err != nil {
		return nil, errors.Join(&WriteError{path, err}, w.conn.Close(), db.Close())
	}
	type row struct {
		ID   int64
		Text string
	}
	scan(w, func(r *row) { w.texts[w.digest(r.Text)], w.lastText = r.ID, r.ID }, "SELECT id, text FROM _texts ORDER BY id")
	go w.serve()
	return w, nil
}

// write queues a job and returns a function that waits until it is committed.
// Jobs are committed in the order they are queued.
func (f *File) write(write func(*writer)) (wait func() error) {
	if f.writer == nil {
		return func() error { return fmt.Errorf("%s is open only for reading", f.Path) }
	}
	done := make(chan error, 1)
	f.writer.jobs <- job{write, done}
	return func() error { return <-done }
}

func (w *writer) serve() {
	defer close(w.stopped)
	var due <-chan time.Time // the next checkpoint; nil if nothing has been written since the last
	for {
		select {
		case <-due:
			if due = nil; !w.checkpoint() && w.err == nil {
				due = time.After(checkpointAfter)
			}
		case first, open := <-w.jobs:
			if !open {
				return
			}
			if !w.wrote { // so that a copy of the file knows of the log before anything is in it
				w.checkpoint()
				w.wrote = true
			}
			if w.commit(first); due == nil {
				due = time.After(checkpointAfter)
			}
		}
	}
}

// commit writes a job, and those that are waiting behind it.
func (w *writer) commit(first job) {
	w.exec("BEGIN IMMEDIATE")
	batch := []job{first}
	for i := 0; i < len(batch); i++ {
		if batch[i].write(w); len(w.jobs) == 0 {
			runtime.Gosched() // lets callers that are ready join this commit
		}
		if len(w.jobs) > 0 && len(batch) < cap(w.jobs) {
			batch = append(batch, <-w.jobs)
		}
	}
	w.flushTexts()
	if w.exec("COMMIT"); w.err != nil {
		_, _ = w.conn.ExecContext(context.Background(), "ROLLBACK") // SQLite may have done so already
	}
	for _, j := range batch {
		j.done <- w.err
	}
}

func (w *writer) close() error {
	close(w.jobs)
	if <-w.stopped; w.wrote {
		w.exec(markWhole, wholeKey, "true")
	}
	w.exec("PRAGMA wal_checkpoint(TRUNCATE)")
	for _, statement := range w.statements {
		w.fail(statement.Close())
	}
	// Leaving WAL mode lets the file be read from a read-only folder. It fails
	// while someone else has the file open, and the file is whole regardless.
	_, _ = w.conn.ExecContext(context.Background(), "PRAGMA busy_timeout = 0; PRAGMA journal_mode = off")
	return errors.Join(w.err, w.conn.Close(), w.db.Close())
}

func (w *writer) fail(err error) {
	if err != nil && w.err == nil {
		w.err = &WriteError{w.path, err}
	}
}

// exec goes to the driver itself, since database/sql copies every argument into
// fresh memory, which is a sixth of the cost of a row.
func (w *writer) exec(query string, args ...any) {
	w.bound = w.bound[:0]
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		w.fail(err)
		w.bound = append(w.bound, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	if w.err != nil {
		return
	}
	w.fail(w.conn.Raw(func(conn any) (err error) {
		statement, ok := w.statements[query]
		if !ok {
			if statement, err = conn.(driver.Conn).Prepare(query); err != nil {
				return err
			}
			w.statements[query] = statement
		}
		_, err = statement.(driver.StmtExecContext).ExecContext(context.Background(), w.bound)
		return err
	}))
}

// scan is [Each] within the writer's transaction.
func scan[T any](w *writer, visit func(*T), query string, args ...any) {
	rows, err := w.conn.QueryContext(context.Background(), query, args...)
	if err == nil {
		err = scanRows(rows, visit)
	}
	w.fail(err)
}

// insert adds n rows, many to a statement, which is several times faster than
// one each. The first columns have the values in shared in every row, which are
// bound once; row appends the rest of row i's.
func (w *writer) insert(table string, columns []string, shared []any, n int, row func(i int, values []any) []any) {
	marks := slices.Repeat([]string{"?"}, len(columns))
	for i := range shared {
		marks[i] += strconv.Itoa(i + 1)
	}
	tuple, values := "("+strings.Join(marks, ",")+")", slices.Clone(shared)
	for done, size := 0, 64; done < n && w.err == nil; size /= 8 {
		if n-done < size {
			continue
		}
		query := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s%s", quote(table), quote(columns...), tuple, strings.Repeat(","+tuple, size-1))
		for ; n-done >= size; done += size {
			values = values[:len(shared)]
			for i := done; i < done+size; i++ {
				values = row(i, values)
			}
			w.exec(query, values...)
		}
	}
}

// quote makes a list of SQL identifiers.
func quote(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return strings.Join(quoted, ",")
}

// intern returns a text's id in _texts, adding it if it is new.
func (w *writer) intern(text string) int64 {
	digest := w.digest(text)
	id, known := w.texts[digest]
	if !known {
		w.lastText++
		id, w.texts[digest] = w.lastText, w.lastText
		w.newTexts = append(w.newTexts, text)
	}
	return id
}

func (w *writer) flushTexts() {
	first := w.lastText - int64(len(w.newTexts)) + 1
	w.insert("_texts", []string{"id", "text"}, nil, len(w.newTexts), func(i int, values []any) []any {
		return append(values, first+int64(i), w.newTexts[i])
	})
	w.newTexts = nil
}

func (w *writer) digest(text string) [2]uint64 {
	return [2]uint64{maphash.String(w.seeds[0], text), maphash.String(w.seeds[1], text)}
}
