package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/throng/throng/internal/agent/network"
	"github.com/throng/throng/internal/agent/network/graphfile"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/study"
	"github.com/throng/throng/sim"
)

// graphs reads the network files of one source. One that gives both its people and its ties is read once.
type graphs struct {
	*Plan
	last *graphfile.Graph
}

// read leaves the file on disk if it can, so that its text is not held once it has been read.
func (gs *graphs) read(name string) (*graphfile.Graph, error) {
	if gs.last != nil && gs.last.Name == name {
		return gs.last, nil
	}
	file, err := gs.inputs.open(name, gs.Options.Open)
	if err != nil {
		return nil, err
	}
	data, err := contentOf(name, file)
	if err == nil {
		gs.last, err = graphfile.Read(name, data)
	}
	return gs.last, err
}

// nodesOf returns what makes a table of a study's people, if they are a network's nodes. Otherwise it returns nil.
func (gs *graphs) nodesOf(s *study.Study) func() ([]byte, error) {
	if !s.PeopleAreNodes() {
		return nil
	}
	return func() ([]byte, error) {
		g, err := gs.read(s.Population.File)
		if err != nil && !s.Has("population.file") {
			return nil, s.Blame("network", sim.Blame("file", err))
		} else if err != nil {
			return nil, err
		}
		return g.People()
	}
}

// loadTies restores a network file's ties if the results hold them, and otherwise joins the file to the population.
func (gs *graphs) loadTies(s *study.Study, src *source) (*network.Ties, error) {
	c, pool, file := src.config, src.pool, s.Network.File
	settings := fmt.Appendf(nil, "%q %q %d %t %v", c.ExtractName(), c.Builtin, pool.Len(), pool.Drawn(), c.Add)
	name := fmt.Sprintf("%s#%.4x", file, sha256.Sum256(append(settings, "ties"...)))
	if data, ok := gs.inputs.extract(name); ok {
		ties, err := network.DecodeTies(data, pool.Len(), pool.Profiles())
		if err != nil {
			return nil, sim.BadSetting("file", "the stored ties of %s are damaged; run the study again from the original", file)
		}
		return ties, nil
	}
	original, err := gs.inputs.open(file, gs.Options.Open)
	if err != nil {
		return nil, sim.BadSetting("file", "%w", err)
	}
	g, err := gs.read(file)
	if err != nil {
		return nil, err
	}
	if s.PeopleAreNodes() && c.File == file { // so node i is row i, whatever its id
		g.Unlabel()
		g.Note("its nodes are the population, with the columns %s", sim.Line(strings.Join(pool.ColumnNames(), ", "), 200))
		if err := pool.Use("id"); err != nil { // as for any file that is joined by ids
			return nil, err
		}
	} else if g.Unlabelled && c.File != "" && c.ID != "none" {
		g.Note("its nodes have no ids, so they were taken to be the rows of %s in order", c.File)
	}
	ties, err := network.Join(g, pool)
	if err != nil {
		return nil, err
	}
	if ties.OfRows && pool.Drawn() {
		ties.Notes = append(ties.Notes, file+": "+people.DrawnTies)
	}
	ties.Digest = fmt.Sprintf("%.16x", original.Sum())
	gs.inputs.files[name] = ties.Encode()
	return ties, nil
}
