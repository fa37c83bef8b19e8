package calibrate

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// A Log keeps each trial as it ends, so that a calibration can go on after a pause or a crash, or with more trials.
// After a line that names the study, a record is the trial's number, its point and its values, as little-endian float64s.
// A nil Log keeps nothing.
type Log struct {
	trials map[int]trial // from before

	mu   sync.Mutex
	file *os.File
}

const logMark = "throng trials "

// OpenLog opens or starts a log. Trials of another study, or of another build, are dropped.
func (c *Calibration) OpenLog(path, build string) (*Log, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	l := &Log{file: file, trials: map[int]trial{}}
	study := fmt.Sprint(c.Plan.Conditions[0].Manifest, c.blank.Question, c.Plan.Design.Base.Seed, min(c.Plan.Design.Base.Replicates, 2), build)
	if err := l.read(fmt.Appendf(nil, "%s%x\n", logMark, sha256.Sum256([]byte(study))), len(c.parameters), len(c.observations)); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// read cuts off a record that a crash left unfinished.
func (l *Log) read(heading []byte, dimensions, values int) error {
	content, err := io.ReadAll(l.file)
	if err != nil {
		return err
	}
	records, same := bytes.CutPrefix(content, heading)
	if !same {
		if len(content) > 0 && !bytes.HasPrefix(content, []byte(logMark)) {
			return fmt.Errorf("%s exists and is not a log of trials, so it is never replaced; move it", l.file.Name())
		}
		if err = l.file.Truncate(0); err == nil {
			_, err = l.file.Write(heading)
		}
		return err
	}
	for {
		record := make([]float64, 1+dimensions+values)
		size, err := binary.Decode(records, binary.LittleEndian, record)
		if err != nil {
			return l.file.Truncate(int64(len(content) - len(records)))
		}
		l.trials[int(record[0])], records = trial{record[1 : 1+dimensions], record[1+dimensions:]}, records[size:]
	}
}

// Known is how many trials were made before.
func (l *Log) Known() int { return len(l.trials) }

// find returns the values of a trial that was made before, or nil.
func (l *Log) find(number int, at point) []float64 {
	if l == nil || !slices.Equal(l.trials[number].at, at) {
		return nil
	}
	return l.trials[number].simulated
}

func (l *Log) add(number int, t trial) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return binary.Write(l.file, binary.LittleEndian, slices.Concat([]float64{float64(number)}, t.at, t.simulated))
}

// Close closes the log's file.
func (l *Log) Close() error { return l.file.Close() }
