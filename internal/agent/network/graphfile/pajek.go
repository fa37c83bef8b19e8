package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	pajekWord = regexp.MustCompile(`"(\\"|[^"])*"|\S+`)
	// pajekShapes and pajekDrawing are the words that say how a vertex is drawn. Each of the latter has a value.
	pajekShapes  = strings.Fields("ellipse box diamond triangle cross empty house man woman")
	pajekDrawing = strings.Fields("ic bc bw lc la lr lphi fos font phi r q s_size x_fact y_fact sh shape size url")
)

// pajek reads a network of Pajek's, and the partitions and vectors that follow it in a project.
type pajek struct {
	*Graph
	entries
	line     int
	section  func(words []string) error // reads a line
	rows     int                        // of a matrix: the vertices of the first mode, or all
	read     int                        // how many values of a matrix, partition or vector have been
	owed     int                        // and how many of a matrix have yet to be
	vector   string                     // the name of the partition or vector, if that is the section
	relation string                     // the last that a section named
}

func readPajek(g *Graph, text string) error {
	if err := g.checkUTF8(text); err != nil {
		return err
	}
	p := &pajek{Graph: g, section: func([]string) error { return errors.New("this line is in no section; put *Vertices above it") }}
	for line := range strings.Lines(text) {
		var err error
		p.line++
		switch words := pajekWords(line); {
		case len(words) == 0 || strings.HasPrefix(words[0], "%"):
		case strings.HasPrefix(words[0], "*"):
			err = p.begin(strings.ToLower(words[0]), words[1:])
		default:
			err = p.section(words)
		}
		if err != nil {
			return g.errorAt(p.line, "%w", err)
		}
	}
	if p.owed > 0 {
		return g.errorAt(p.line, "%w", errFewerValues)
	} else if !g.identifyBy("label") {
		g.Unlabel()
	}
	g.noteUntied(g.setEdges(p.entries, "an arc's first vertex follows its second"))
	return nil
}

// pajekWords cuts a line at the spaces that are outside quotes.
func pajekWords(line string) []string {
	if !strings.Contains(line, `"`) {
		return strings.Fields(line)
	}
	words := pajekWord.FindAllString(line, -1)
	for i, word := range words {
		if len(word) > 1 && word[0] == '"' {
			words[i] = html.UnescapeString(strings.ReplaceAll(strings.TrimSuffix(word[1:], `"`), `\"`, `"`))
		}
	}
	return words
}

// begin starts a section.
func (p *pajek) begin(name string, words []string) error {
	if p.owed > 0 {
		return errFewerValues
	} else if len(words) > 0 && strings.HasPrefix(words[0], ":") {
		if p.relation != "" && p.relation != words[0] {
			return errors.New("a second relation starts here; keep only the one that says who follows whom")
		}
		p.relation = words[0]
	}
	k := directed
	if strings.HasPrefix(name, "*edges") {
		k = undirected
	}
	switch p.read = 0; name {
	case "*network":
		if p.Nodes != nil {
			return errSeveralGraphs
		}
	case "*vertices":
		return p.beginVertices(words)
	case "*arcs", "*edges":
		p.section = func(words []string) error { return p.pair(words, k) }
	case "*arcslist", "*edgeslist":
		p.section = func(words []string) error { return p.neighbours(words, k) }
	case "*matrix":
		p.section = p.cells
	case "*partition", "*vector":
		label := strings.TrimSuffix(strings.TrimSuffix(strings.Join(words, " "), ".clu"), ".vec")
		p.vector, p.section = cmp.Or(label, name[1:]), p.vectorValue
	default:
		return fmt.Errorf("the section %.40s cannot be read; delete it, or save only the network", name)
	}
	return nil
}

func (p *pajek) beginVertices(words []string) error {
	sizes, ok := wholeNumbers(words[:min(len(words), 2)])
	switch {
	case !ok || len(sizes) == 0 || sizes[len(sizes)-1] > sizes[0]:
		return errors.New("this line should give the number of vertices, as in *Vertices 34")
	case p.vector != "" && sizes[0] != len(p.Nodes):
		return fmt.Errorf("this is for %d vertices, and the network has %d; delete it", sizes[0], len(p.Nodes))
	case p.vector != "":
		return nil
	case p.Nodes != nil:
		return errSeveralGraphs
	}
	if err := needNodes(sizes[0]); err != nil {
		return err
	}
	p.Nodes, p.lines = make([]string, sizes[0]), make([]int32, sizes[0])
	p.rows, p.section = cmp.Or(sizes[len(sizes)-1], sizes[0]), p.describe
	return nil
}

// vertex returns the position of the vertex that has a number.
func (p *pajek) vertex(word string) (int, error) {
	number, err := strconv.Atoi(word)
	if err != nil || number < 1 || number > len(p.Nodes) {
		return 0, fmt.Errorf("there is no vertex %.40q; they run from 1 to %d", word, len(p.Nodes))
	}
	return number - 1, nil
}

// describe reads a vertex: its number and label, how it is drawn, and the pairs of a name and a value that NetworkX adds.
func (p *pajek) describe(words []string) error {
	node, err := p.vertex(words[0])
	if err != nil || len(words) == 1 {
		return err
	}
	if slices.ContainsFunc(words[2:], func(word string) bool { return strings.HasSuffix(word, `"`) && strings.Count(word, `"`) == 1 }) {
		return errors.New("a quote within this label ends it; write such a quote as &#34;")
	}
	p.lines[node], err = int32(p.line), p.set(node, "label", words[1])
	words = words[2:]
	for len(words) > 0 && (allNumbers(words[:1]) || slices.Contains(pajekShapes, words[0])) {
		words = words[1:]
	}
	for ; len(words) > 1 && err == nil && !strings.HasPrefix(words[0], "["); words = words[2:] {
		if !slices.Contains(pajekDrawing, strings.ToLower(words[0])) {
			err = p.set(node, words[0], words[1])
		}
	}
	return err
}

// pair reads two vertices, and perhaps a weight.
func (p *pajek) pair(words []string, k kind) (err error) {
	if len(words) < 2 {
		return errors.New("a tie needs two vertices; complete this line, or delete it")
	} else if len(words) > 2 {
		k, err = k.weighed(words[2])
	}
	return cmp.Or(err, p.neighbours(words[:2], k))
}

// neighbours reads a vertex and those that it is tied to.
func (p *pajek) neighbours(words []string, k kind) error {
	from, err := p.vertex(words[0])
	for i := 1; i < len(words) && err == nil; i++ {
		var to int
		to, err = p.vertex(words[i])
		p.add(from, to, k)
	}
	return err
}

// cells reads values of a matrix, row by row. With two modes, the rows are the first and the columns the second.
func (p *pajek) cells(words []string) error {
	first, k := 0, directed
	if p.rows < len(p.Nodes) {
		first, k = p.rows, undirected
	}
	width := len(p.Nodes) - first
	for _, word := range words {
		if p.read >= p.rows*width {
			return errors.New("the matrix has more values than its vertices allow; export it again")
		} else if err := p.addCell(p.read/width, first+p.read%width, word, k); err != nil {
			return err
		}
		p.read++
	}
	p.owed = p.rows*width - p.read
	return nil
}

var errFewerValues = errors.New("the matrix has fewer values than its vertices need; download or export it again")

// vectorValue reads the next vertex's value in a partition or vector.
func (p *pajek) vectorValue(words []string) error {
	if p.read++; p.read > len(p.Nodes) {
		return errors.New("there are more values than vertices; export the project again")
	}
	return p.set(p.read-1, p.vector, words[0])
}
