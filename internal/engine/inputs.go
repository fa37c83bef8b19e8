package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/examples"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/suggest"
	"github.com/throng/throng/internal/study"
)

// maxInput is the largest file that a study can name. SQLite holds no more in one value.
const maxInput = 900 << 20

// Examples lists the names of the built-in studies.
func Examples() []string {
	names, _ := fs.Glob(examples.Files, "*.yaml") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Example returns a built-in study.
func Example(name string) (study.Source, error) {
	if _, err := suggest.Index("example", name, Examples()); err != nil {
		return study.Source{}, err
	}
	text, err := examples.Files.ReadFile(name + ".yaml")
	return study.Source{Name: name + ".yaml", Text: text}, err
}

// Load reads a study file, or an example by name, and overrides keys in it, each as KEY=VALUE.
func Load(name string, sets ...string) (*study.Design, error) {
	source, err := findStudy(name)
	if err != nil {
		return nil, err
	}
	source.Sets = sets
	return study.Load(source)
}

// findStudy reads a study file, or failing that the example of that name. - is standard input.
func findStudy(name string) (study.Source, error) {
	if name == "-" {
		text, err := io.ReadAll(io.LimitReader(os.Stdin, maxInput))
		return study.Source{Name: "study", Text: text}, err
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		if filepath.Ext(name) == ".throng" {
			return study.Source{}, fmt.Errorf("%s is a results file, not a study; `throng resume %[1]s` goes on with it", name)
		}
		text, err := readWhole(name, func(name string) (*input.File, error) { return openFile(wholeDisk{}, name) })
		return study.Source{Name: name, Text: text}, err
	}
	source, err := Example(name)
	if err != nil {
		return source, fmt.Errorf("%s: no such study file, and %w", name, err)
	}
	return source, nil
}

// Visible reports whether a relative path stays inside its folder, and has no hidden part.
func Visible(path string) bool {
	return filepath.IsLocal(path) && !strings.Contains("/"+filepath.ToSlash(filepath.Clean(path)), "/.")
}

// A folder is the whole disk, or the part of it that is served.
type folder interface {
	Stat(name string) (fs.FileInfo, error)
	Open(name string) (*os.File, error)
}

type wholeDisk struct{}

func (wholeDisk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
func (wholeDisk) Open(name string) (*os.File, error)    { return os.Open(name) }

func openFile(in folder, path string) (*input.File, error) {
	info, err := in.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; a path is relative to the study's folder or, in --set, to the working folder", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; name a file", path)
	case info.Size() > maxInput:
		return nil, fmt.Errorf("%s is over %d MB; keep only the rows and columns that the study needs", path, maxInput>>20)
	}
	file, err := in.Open(path)
	if err != nil {
		return nil, err
	}
	return input.InPlace(file, info.Size()), nil
}

// readWhole reads a file into memory, if it fits there.
func readWhole(name string, open func(string) (*input.File, error)) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return contentOf(name, file)
}

func contentOf(name string, file *input.File) ([]byte, error) {
	content, err := file.Bytes()
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return content, nil
}

// ExamplePrefix marks a path as the name of a built-in file.
const ExamplePrefix = "example:"

// ExampleFile reads a file that ships with the examples.
func ExampleFile(name string) ([]byte, error) {
	names, _ := fs.Glob(examples.Files, "*") // the pattern is valid
	nested, _ := fs.Glob(examples.Files, "*/*")
	if _, err := suggest.Index("built-in file", name, append(names, nested...)); err != nil {
		return nil, err
	}
	return examples.Files.ReadFile(name)
}

// PathOf is where a file that a design names is: beside the study or, if it was typed as a flag, in the working folder.
func PathOf(design *study.Design, name string) string {
	if strings.HasPrefix(name, ExamplePrefix) || filepath.IsAbs(name) || slices.Contains(design.Typed, name) {
		return name
	}
	return filepath.Join(filepath.Dir(design.Source.Name), name)
}

// FromDisk reads the files that a design names. root, if set, is the one folder that they may be in.
func FromDisk(design *study.Design, root *os.Root) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) { return readWhole(name, OnDisk(design, root)) }
}

// OnDisk opens the files that [FromDisk] reads, for [Options.Open].
func OnDisk(design *study.Design, root *os.Root) func(string) (*input.File, error) {
	return func(name string) (*input.File, error) {
		if frame, handed := strings.CutPrefix(name, framePrefix); handed && root == nil {
			return openFrame(frame)
		}
		if name = PathOf(design, name); root == nil || strings.HasPrefix(name, ExamplePrefix) {
			return openInput(name)
		} else if !Visible(name) {
			return nil, fmt.Errorf("%s is hidden, or outside the folder that is served; put a copy beside the study", name)
		}
		return openFile(root, name)
	}
}

// framePrefix marks a table that a program hands over in the temporary folder that THRONG_FRAMES names.
// The study does not hold that folder's path, so it is the same study each time.
const framePrefix = "frame:"

func openFrame(name string) (*input.File, error) {
	frames := os.Getenv("THRONG_FRAMES")
	if frames == "" {
		return nil, fmt.Errorf("%s%s was a data frame in Python; run the study from there, or name a file", framePrefix, name)
	}
	return openFile(wholeDisk{}, filepath.Join(frames, filepath.Base(name)))
}

// ReadInput reads a built-in file, or one on disk.
func ReadInput(name string) ([]byte, error) { return readWhole(name, openInput) }

func openInput(name string) (*input.File, error) {
	if builtIn, ok := strings.CutPrefix(name, ExamplePrefix); ok {
		content, err := ExampleFile(builtIn)
		return input.Of(content), err
	}
	return openFile(wholeDisk{}, name)
}

// inputs reads each file once, so that all runs and the stored copy agree.
type inputs struct {
	fetch func(name string) ([]byte, error)
	mu    sync.Mutex
	read  map[string]*input.File  // each file as it was fetched
	files map[string][]byte       // what results hold: those files, or extracts of them
	whole map[string]bool         // the files that runs read
	pools map[string]*people.Pool // whose extracts join files once they are asked for, which checking alone never does
	// extracted says that the study has been checked, and files has its extracts.
	extracted bool
}

// peek reads an input without having it stored.
func (in *inputs) peek(name string) ([]byte, error) {
	file, err := in.open(name, nil)
	if err != nil {
		return nil, err
	}
	return contentOf(name, file)
}

// open is peek for a file that can stay where it is, if there is a way to open it there.
func (in *inputs) open(name string, inPlace func(string) (*input.File, error)) (file *input.File, err error) {
	if known, ok := in.read[name]; ok {
		return known, nil
	}
	if inPlace != nil {
		file, err = inPlace(name)
	} else {
		var content []byte
		content, err = in.fetch(name)
		file = input.Of(content)
	}
	if err != nil {
		return nil, err
	}
	in.read[name] = file
	return file, nil
}

// reader returns a function that reads inputs, has them stored, and notes their names in used. It is safe for concurrent use.
func (in *inputs) reader(used map[string]bool) func(string) ([]byte, error) {
	return func(name string) (content []byte, err error) {
		in.mu.Lock()
		defer in.mu.Unlock()
		content, stored := in.files[name]
		if !stored {
			read := in.peek
			if in.extracted { // a run must not read what its replay could not
				read = in.fetch
			}
			if content, err = read(name); err != nil {
				return nil, err
			}
			in.files[name] = content
		}
		used[name] = true
		return content, nil
	}
}

// narrow has the results hold only a part of an input.
func (in *inputs) narrow(name string, part []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.files[name] = part
}

// extract returns what results hold under a name, if the inputs come from results.
func (in *inputs) extract(name string) ([]byte, bool) {
	content, err := in.peek(name)
	if err == nil {
		in.files[name] = content
	}
	return content, err == nil
}

// Inputs holds the files that the study reads, by name, for their sizes and sums.
func (p *Plan) Inputs() map[string]*input.File { return p.inputs.read }

// Extracts holds what results keep of the inputs: each whole, or the part that the study uses.
func (p *Plan) Extracts() map[string][]byte {
	in := p.inputs
	in.mu.Lock()
	defer in.mu.Unlock()
	for name, pool := range in.pools {
		in.files[name] = pool.Extract()
	}
	clear(in.pools)
	return in.files
}

// ReadFrom changes where runs find the inputs that checking did not read, such as those of live entries.
func (p *Plan) ReadFrom(fetch func(name string) ([]byte, error)) { p.inputs.fetch = fetch }
