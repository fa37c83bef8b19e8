// Package people makes a run's population: from survey microdata, OASIS's
// files, margins, the built-in US adults, or people written into the study.
//
// [Load] builds a pool of profiles once for a study. [Pool.Draw] then gives each
// seed its agents without storing anything for them.
package people

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/throng/throng/internal/lib/input"
	"github.com/throng/throng/internal/lib/table"
	"github.com/throng/throng/sim"
)

// Config is a study's population section.
type Config struct {
	// File is a table with a row for each person. Without `size`, row i is agent i.
	File string
	// Builtin names a population that needs no file.
	Builtin string `oneof:"us-adults"`
	// ID is the column that other files name people by. The default is a column named `id`.
	// With none, their numbers are those of agents.
	ID string
	// Keep lists columns that results hold although the study does not use them.
	Keep []string
	// Codebook is a table of `column, code, label` and optionally `question`, or `wvs7` for the World Values Survey.
	Codebook string
	// Weight is the column of survey weights.
	Weight string
	// Size is how many agents to draw, by weight and with replacement, afresh for each seed.
	// By default a file's rows are the agents, and other sources give 500.
	Size *int `min:"1"`
	// Pool is how many different rows to draw first, by weight, for `size` to draw from.
	Pool *int `min:"1"`
	// Missing lists codes or labels that mean no answer: `-9`, or `age=99` for one column.
	Missing []string
	// Filter is a formula that picks the rows to keep. In it, `agent` is the row's position.
	Filter string
	// Persona is what a language model is told about the agent, as a template such as "You are {age} years old."
	// A sentence with a missing value is dropped.
	Persona string `rules:"nothing"`
	// Name is the column of display names. The default is the first of `name`, `realname`, `display_name`, `full_name`
	// and `username`. An agent without one is given a common name.
	Name string
	// Margins is a table of `column, value, share`. It rakes the weights of `file` or `builtin`, or else is the source itself.
	Margins string
	// Add lists people who are numbered after the sample. Their keys are profile columns, old or new. It can stand alone.
	Add []map[string]any
	// Generate has the mind give each sampled agent a name and a life story.
	Generate bool
	// Setting tells a model where and when those lives are led.
	Setting string `needs:"prompts"`
	// Words is about how long a model makes each of those stories. The default is three sentences.
	Words int `min:"30" max:"4000" needs:"prompts"`

	// Language picks the names of those who have none.
	Language string `study:"-"`
}

// defaultSize is the size of a population whose source has no rows of its own.
const defaultSize = 500

// synthetic is the number of profiles made for such a source.
const synthetic = 10_000

// A reader opens a file that the study names.
type reader = func(name string) (*input.File, error)

// Files are where a population comes from.
type Files struct {
	// Open returns a file, which must stay readable until [Pool.Withhold].
	Open func(name string) (*input.File, error)
	// Study is the text of the study. The columns that it mentions are fetched together, which only saves time.
	Study string
}

// A Pool holds the profiles that agents can have: the source's rows, then the
// added people. Once runs share it, it changes only in which columns are marked as used.
type Pool struct {
	columns []*column
	byKey   map[string]*column // by exact name and by table.Key
	rows    int                // profiles from the source
	added   int
	weights []float64 // of the rows, with mean 1
	sample  int       // agents before the added ones
	picker  *alias    // nil if row i is agent i
	margins []margin
	follows [][2]sim.Agent
	name    *column   // nil if there is none
	stories []*column // free text, in the order of storyColumns
	book    *nameBook
	genders []gender // by profile
	// The personas of agents who live anywhere, and of those whose place is given, which leave out the located columns.
	anywhere, placed templates
	located          []string
	wording          string // the text of the rows' template; "" for the plain one
	notes            []string
	// The columns that are generated, or nil, and the setting that they are generated for.
	lifeStory, lifeSource *column
	setting               string
	words                 int // of a story; 0 for three sentences
	generated             int // how many columns, at the end, generating added

	id         *column // nil if there is none
	numbered   bool    // other files give agents' numbers
	format     string  // of the file, while that is at hand
	origin     origin
	backlog    *backlog // nil unless columns are still in their file
	ids, names func() directory
	texts      *poolTexts

	anes   bool     // the source has the built-in columns
	wvs    bool     // or those of the World Values Survey
	untold []string // the tested columns that the default persona would otherwise state
	// What a file gave: a hash of it and of those read with it, and how many of the first columns and notes.
	digest               string
	sourced, sourceNotes int
}

// Load reads and checks a population. It does not depend on a seed. tested names
// the columns that a comparison with people reads, which a default persona then leaves out.
func Load(c Config, read func(name string) ([]byte, error), tested ...string) (*Pool, error) {
	return LoadFrom(c, inMemory(read), tested...)
}

func inMemory(read func(name string) ([]byte, error)) Files {
	return Files{Open: func(name string) (*input.File, error) {
		data, err := read(name)
		return input.Of(data), err
	}}
}

// LoadFrom is [Load] for files that need not be in memory.
func LoadFrom(c Config, from Files, tested ...string) (*Pool, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	p := &Pool{}
	var opened []*input.File
	if err := p.loadSource(c, Files{Study: from.Study, Open: func(name string) (*input.File, error) {
		file, err := from.Open(name)
		if err == nil {
			opened = append(opened, file)
			go file.Sum() // while it is being read
		}
		return file, err
	}}); err != nil {
		return nil, err
	}
	if c.Pool != nil {
		p.shrink(*c.Pool)
	}
	if p.anes = p.isANES(); c.File != "" {
		files := sha256.New()
		for _, file := range opened {
			fmt.Fprintf(files, "%x", file.Sum())
		}
		p.digest = fmt.Sprintf("%.16x", files.Sum(nil))
	}
	return p, p.complete(c, tested)
}

// complete goes on from the source's rows.
func (p *Pool) complete(c Config, tested []string) error {
	if p.texts = new(poolTexts); c.File != "" {
		p.sourced, p.sourceNotes = len(p.columns), len(p.notes)
	}
	if c.Size == nil && p.rows < p.origin.Rows {
		p.note("%s: %d of %d rows remain, and are agents 0 to %d in order", c.File, p.rows, p.origin.Rows, p.rows-1)
	}
	if c.Size != nil && len(p.follows) > 0 {
		p.note("%s: %s", c.File, DrawnTies)
	}
	if err := p.add(c.Add); err != nil {
		return err
	}
	p.ids, p.names = sync.OnceValue(p.listIDs), sync.OnceValue(p.listNames)
	if p.numbered = c.ID == noID; p.rows == 0 && !p.numbered {
		if p.id = p.find(cmp.Or(c.ID, "id")); p.id == nil && c.ID != "" {
			return sim.BadSetting("id", "%w", noColumn(c.ID, p.ColumnNames()))
		}
	}
	if err := p.word(c, tested); err != nil {
		return err
	}
	p.findGenders()
	p.book, p.sample = bookFor(c.Language), p.rows
	if c.Size != nil {
		p.sample, p.picker = *c.Size, newAlias(p.weights)
	} else if c.File == "" && p.rows > 0 {
		p.sample, p.picker = defaultSize, newAlias(p.weights)
	}
	if c.Generate {
		if err := p.prepareLives(c); err != nil {
			return err
		}
	}
	if !c.Generate && c.Setting != "" { // not an error, so that an arm can turn generate off
		p.note("population.setting has no effect without population.generate")
	}
	if !c.Generate && c.Words > 0 {
		p.note("population.words has no effect without population.generate")
	}
	p.byKey = map[string]*column{}
	for _, col := range p.columns {
		p.byKey[table.Key(col.Name)] = col
	}
	for _, col := range p.columns {
		p.byKey[col.Name] = col
	}
	return p.useSettings(c)
}

// DrawnTies says what becomes of ties between rows, if agents are drawn from those.
const DrawnTies = "ties are between rows, from which size draws agents with replacement; " +
	"for each tie of its row, an agent follows one of those drawn from the other row, if any was"

// Check refuses settings that contradict each other, as [Load] does.
func (c Config) Check() error {
	rows := c.File != "" || c.Builtin != ""
	switch {
	case !rows && c.Margins == "" && len(c.Add) == 0:
		return sim.BadSetting("file", "the population is empty; give a file, builtin: us-adults, margins or add")
	case c.File != "" && c.Builtin != "":
		return sim.BadSetting("builtin", "people come from a file or are built in, not both; remove one")
	case c.Builtin != "" && c.Builtin != "us-adults":
		return sim.BadSetting("builtin", "there is no population %q; use us-adults", c.Builtin)
	case c.Size != nil && *c.Size < 1:
		return sim.BadSetting("size", "the population would be empty; use a size of at least 1")
	case c.Pool != nil && c.File != "" && c.Size == nil:
		return sim.BadSetting("pool", "a pool is for drawing agents from; give size too")
	case c.Size != nil && int64(*c.Size) > math.MaxUint32-int64(len(c.Add)):
		return sim.BadSetting("size", "a run holds at most %d agents; lower it", uint32(math.MaxUint32))
	}
	for _, key := range []struct {
		name, needs string
		idle        bool
	}{
		{"codebook", "file", c.Codebook != "" && c.File == ""},
		{"weight", "file", c.Weight != "" && c.File == ""},
		{"missing", "file", len(c.Missing) > 0 && c.File == ""},
		{"name", "file", c.Name != "" && c.File == ""},
		{"keep", "file", len(c.Keep) > 0 && c.File == ""},
		{"id", "file, or add alone", c.ID != "" && c.ID != noID && c.File == "" && (rows || c.Margins != "")},
		{"filter", "file or builtin", c.Filter != "" && !rows},
		{"pool", "file or builtin", c.Pool != nil && !rows},
		{"generate", "file, builtin or margins", c.Generate && !rows && c.Margins == ""},
		{"size", "file, builtin or margins", c.Size != nil && !rows && c.Margins == ""},
	} {
		if key.idle {
			return sim.BadSetting(key.name, "has an effect only with %s; remove it", key.needs)
		}
	}
	return nil
}

// loadSource leaves the pool with its rows, filtered and weighted.
func (p *Pool) loadSource(c Config, files Files) error {
	var margins *table.Table
	var err error
	if c.Margins != "" {
		if margins, err = p.readTable("margins", c.Margins, files.Open); err != nil {
			return err
		}
	}
	switch {
	case c.File != "":
		err = p.loadFile(c, files)
	case c.Builtin != "":
		p.loadBuiltin()
		err = p.keep(c.Filter)
	case margins != nil:
		return p.synthesize(margins)
	}
	if err == nil && margins != nil {
		err = p.rake(margins)
	}
	return err
}

// readTable is openTable for a table whose rows are all needed.
func (p *Pool) readTable(key, name string, read reader) (*table.Table, error) {
	t, err := p.openTable(key, name, read)
	if err != nil {
		return nil, err
	}
	return t, t.LoadRows()
}

// openTable opens the file that a key names. Given columns, it may leave out the others.
func (p *Pool) openTable(key, name string, read reader, columns ...string) (*table.Table, error) {
	file, err := read(name)
	if err != nil {
		return nil, sim.BadSetting(key, "%w", err)
	}
	t, err := table.Open(name, file, columns...)
	if err != nil {
		return nil, err
	}
	if t.Len() == 0 {
		return nil, t.Errorf(-1, "the file is empty below its header; add rows")
	}
	p.notes = append(p.notes, t.Notes...)
	return t, nil
}

// Notes returns what a user should be told about how the population was read.
func (p *Pool) Notes() []string {
	if p.backlog == nil {
		return p.notes
	}
	return slices.Concat(p.notes[:p.sourceNotes], p.backlog.survey.pool.notes, p.notes[p.sourceNotes:])
}

func (p *Pool) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}
