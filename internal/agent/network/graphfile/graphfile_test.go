package graphfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

func mustRead(t *testing.T, name, text string) *Graph {
	t.Helper()
	g, err := Read(name, []byte(text))
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return g
}

func peopleOf(t *testing.T, g *Graph) string {
	t.Helper()
	lines, err := g.People()
	if err != nil {
		t.Fatal(err)
	}
	return string(lines)
}

// sketch gives the nodes, and then each edge as a>b or, if they are mutual, as a-b.
func sketch(g *Graph) string {
	words := []string{strings.Join(g.Nodes, ",") + ":"}
	for _, e := range g.Edges {
		words = append(words, g.Nodes[e[0]]+map[bool]string{true: "-", false: ">"}[g.Mutual]+g.Nodes[e[1]])
	}
	return strings.Join(words, " ")
}

func gzipped(texts ...string) string {
	var out bytes.Buffer
	for _, text := range texts {
		w := gzip.NewWriter(&out)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
	}
	return out.String()
}

func zipped(namesAndTexts ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(namesAndTexts); i += 2 {
		file, _ := w.Create(namesAndTexts[i])
		_, _ = file.Write([]byte(namesAndTexts[i+1]))
	}
	_ = w.Close()
	return out.String()
}

const (
	snap = "# Undirected graph: friends.txt\r\n# Nodes: 3 Edges: 2\r\n# FromNodeId\tToNodeId\r\n10\t7\r\n7\t2\r\n"

	gephiGraphML = `<?xml version="1.0" encoding="UTF-8"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key attr.name="label" for="node" id="label"/><key attr.name="weight" for="edge" id="weight"><default>0</default></key>
<key attr.name="r" for="node" id="r"/><key attr.name="g" for="node" id="g"/><key attr.name="b" for="node" id="b"/>
<key attr.name="x" for="node" id="x"/><key attr.name="y" for="node" id="y"/><key attr.name="size" for="node" id="size"/>
<key attr.name="side" for="node" id="d0"><default>left</default></key><key for="node" id="d1" yfiles.type="nodegraphics"/>
<graph edgedefault="directed">
<edge source="b" target="a"><data key="weight">2</data></edge>
<node id="a"><data key="label">Ana</data><data key="x">1.5</data><data key="d1">drawn</data></node>
<node id="b"><data key="label">Bo</data><graph><node id="c"><data key="label">Cy</data></node></graph><data key="d0">right</data></node>
<edge source="a" target="c" directed="false"><data key="weight">1</data></edge><edge source="b" target="c"/>
</graph></graphml>`

	gephiGEXF = `<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz"><graph mode="dynamic">
<attributes class="node"><attribute id="m" title="Modularity Class"><default>0</default></attribute><attribute id="k" title="id"/></attributes>
<nodes><node id="5" label="Ana"><attvalues><attvalue for="m" value="2" end="3"/><attvalue for="m" value="4"/></attvalues><viz:size value="9"/></node>
<node id="3" label="Bo"><attvalues><attvalue for="k" value="x"/></attvalues></node></nodes>
<edges><edge source="5" target="3"/><edge source="3" target="5" weight="0.0"/></edges></graph></gexf>`

	gephiGML = `graph
[
  Creator Gephi
  node [ id 0 label "Ana" graphics [ x 1.0 fill "#ff0000" ] ]
  node [ id 1 label "Bo [2]" ] # a comment
  edge [ id 0 source 1 target 0 value 1.0 directed 1 ]
]`

	pajekProject = `% a project
*Network club.net [3]
*Vertices 3
 1 "Ana Li" 0.1 0.2 0.5 ic Red bc Black
 2 Bo 0.3 0.4 0.5 box x_fact 2 [1-5]
 3 "Cy"
*Arcslist
1 2 3
*Edges :1 "likes"
2 3 1 c Blue

*Partition side.clu
*Vertices 3
1
2
1
`
)

var samples = []struct{ text, want, people, note string }{
	{snap, "2,7,10: 10-7 7-2", `{"id":"2"} {"id":"7"} {"id":"10"}`, "an edge list, with 3 nodes and 2 ties"},
	{gzipped(snap), "2,7,10: 10-7 7-2", "", ""},
	{gzipped("1 2\n2 3\n", "3 1\n"), "1,2,3: 1>2 2>3 3>1", "", ""},
	{"# Directed graph (each unordered pair of nodes is saved once): a.txt\n1\t2\n", "1,2: 1>2", "", ""},
	{"% sym unweighted\n% 1 2 2\n1 2 \n", "1,2: 1-2", "", ""},
	{"0 1 {'weight': 4}\n0 2 {'at': 1, 'weight': np.float64(0.0)}\n1 3 {}\n", "0,1,2,3: 0>1 1>3", "", "weight is 0 are no ties, and were left out (1)"},
	{"Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1\nb,c,Undirected,1,,1\n", "a,b,c: a-b b-c", "", ""},
	{"Source,Target,Type\na,b,Undirected\nb,c,Directed\n", "a,b,c: a>b b>c b>a", "", "undirected (1) each became two"},
	{"from;to;weight\n1;2;0,5\n2;3;0,0\n", "1,2,3: 1>2", "", ""},
	{"from,to,text\n\"Li, Ana\",b,\"two\nlines\"\nb,c,\n", "b,c,Li, Ana: Li, Ana>b b>c", "", ""},
	{"from,to\rb,007\r12345678901234,b\r", "b,007,12345678901234: b>007 12345678901234>b", "", ""},
	{"from,to\n1,2.0\n2,1.5e+07\n15000000,1.10\n", "1,2,1.10,15000000: 1>2 2>15000000 15000000>1.10", "", ""},
	{"pupil,friend\na,b\nb,c\n", "a,b,c,pupil,friend: pupil>friend a>b b>c", "", "line 1 was read as a tie"},
	{"%%MatrixMarket matrix coordinate pattern symmetric\n% a note\n4 4 2\n2 1\n4 2\n", "0,1,2,3: 1-0 3-1", "", "Matrix Market, with 4 nodes"},
	{"%%MatrixMarket matrix array real general\n2 2\n0\n1\n0\n0\n", "0,1: 1>0", "", ""},
	{gephiGraphML, "a,b,c: b>a a>c c>a",
		`{"id":"a","name":"Ana","side":"left"} {"id":"b","name":"Bo","side":"right"} {"id":"c","name":"Cy","side":"left"}`, "weight is 0"},
	{"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/><node id='a'/><edge source='a' target='\xe9'/></graph></graphml>", "é,a: a>é", "", ""},
	{gephiGEXF, "5,3: 5-3", `{"id":"5","name":"Ana","Modularity Class":"2"} {"id":"3","name":"Bo","id_attribute":"x","Modularity Class":"0"}`, "times were not read"},
	{gephiGML, "0,1: 1>0", `{"id":"0","name":"Ana"} {"id":"1","name":"Bo [2]"}`, ""},
	{`graph [ node [ id 1 label "a" ] node [ id 2 label "a" ] edge [ source 2 target 1 ] directed 1 ]`, "1,2: 2>1", `{"id":"1","label":"a"} {"id":"2","label":"a"}`, ""},
	{pajekProject, "Ana Li,Bo,Cy: Ana Li>Bo Ana Li>Cy Bo>Cy Cy>Bo", `{"id":"Ana Li","side":"1"} {"id":"Bo","side":"2"} {"id":"Cy","side":"1"}`, "id is its label"},
	{"*Vertices 3\n*Matrix\n0 1 0\n0 0 0\n2 0 0\n", "0,1,2: 0>1 2>0", "", ""},
	{"*Vertices 3 1\n*Matrix\n0 1\n", "0,1,2: 0-2", "", ""},
}

func TestFormats(t *testing.T) {
	for _, s := range samples {
		texts := []string{s.text}
		if wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s.text); err == nil && utf8.ValidString(s.text) {
			texts = append(texts, wide, "\ufeff"+s.text)
		}
		for _, text := range texts {
			g := mustRead(t, "e", text)
			people := strings.TrimSpace(strings.ReplaceAll(peopleOf(t, g), "\n", " "))
			if sketch(g) != s.want || s.people != "" && people != s.people || !strings.Contains(fmt.Sprint(g.Notes), s.note) {
				t.Errorf("%.60q gave %s\n%s\n%q", text, sketch(g), people, g.Notes)
			}
		}
	}
	if g := mustRead(t, "e.zip", zipped("readme.txt", "About", "e/e.gml", gephiGML, "__MACOSX/._e.gml", "")); sketch(g) != "0,1: 1>0" {
		t.Error(sketch(g))
	}
}

func TestFaultsNameTheirLines(t *testing.T) {
	long := strings.Repeat("1,2\n", 200_000)
	for _, test := range []struct{ text, want string }{
		{long + "3\n" + long + "4\n", "e:200001: this row does not have the 2 cells"},
		{long + "\n3,\n", `e:200002: column "2" is blank`},
		{long + "3,\xe9\n", "e:200001: this is not UTF-8"},
		{"from,to\na,b\nc,NA\n", "e:3: NA stands for a missing value"},
		{"0 1 {}\n1 2 {'weight': -2}\n", "e:2: a tie has the weight -2"},
		{"1 2 1\n2 3 -1\n", "e:2: "},
		{"pupil,friend1,friend2\n1,2,3\n2,3,1\n", `e:1: columns "pupil", "friend1" and "friend2" may each hold nodes`},
		{"% bip unweighted\n1 1\n", "e:1: this network has two kinds of node"},
		{gzipped(long)[:300], "e: it cannot be unpacked (unexpected EOF)"},
		{"BZh91AY&SY", "e: of packed files, only"},
		{"%%MatrixMarket matrix coordinate real general\n3 4 1\n1 2 1\n", "e:2: the matrix has 3 rows and 4 columns"},
		{"%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n", "e:2: this line gives 2 entries, but 1 follow"},
		{"%%MatrixMarket matrix coordinate real general\n3 3 1\n0 2 1\n", `e:3: the matrix has no row or column "0"`},
		{"%%MatrixMarket matrix array real general\n2 2\n0\n1\n", "e:2: the matrix has fewer values"},
		{"<?xml version='1.0'?><svg/>", "e:1: this XML is neither"},
		{gephiGraphML[:700], "e:8: the XML is faulty or cut short"},
		{"<graphml><graph>\n<node id='a'/>\n<edge source='a' target='b'/></graph></graphml>", `e:3: this edge names the node "b"`},
		{"<graphml><graph>\n<node id='a'/>\n<node id='a'/></graph></graphml>", `e:3: two nodes have the id "a"`},
		{"<graphml><graph/>\n<graph/></graphml>", "e:2: a second network"},
		{"<graphml><graph><hyperedge/></graph></graphml>", "e:1: a hyperedge"},
		{"<gexf><graph><nodes><node id='a'/></nodes></graph></gexf>", "e:1: there are no ties"},
		{"<gexf>" + strings.Repeat("<a>", 1000), "e:1: the file is nested over 100 deep"},
		{"graph [" + strings.Repeat(" a [", 1000), "e:1: the file is nested over 100 deep"},
		{gephiGML[:90], "e:5: the file ends within a list"},
		{"*Vertices 2\n*Arcs\n1 3\n", `e:3: there is no vertex "3"`},
		{"*Vertices 2\n*Arcs :1\n1 2\n*Arcs :2\n2 1\n", "e:4: a second relation"},
		{"*Vertices 2\n*Matrix\n0 1\n", "e:3: the matrix has fewer values"},
		{"*Vertices 2\n1 \"A \"B\" C\" 0.0 0.0 ellipse\n", "e:2: a quote within this label"},
		{"*Vertices 2000000000\n", "e:1: the network has over 50,000,000 nodes"},
	} {
		if _, err := Read("e", []byte(test.text)); !strings.HasPrefix(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

// A long list is cut into parts, which must give what was written, whatever its ids and the number of cores.
func TestLongLists(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for _, row := range []string{"%d\t%d\n", "u%d u%d {}\r\n", "\"%d0000000\",%d,\"a, b\"\n"} {
		random := rand.New(rand.NewPCG(1, 2))
		var text strings.Builder
		var want []string
		for i := range 100_000 {
			line := fmt.Sprintf(row, 1+random.IntN(30_000), random.IntN(30_000))
			ends := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t ,\"\n", r) })
			if want = append(want, ends[0]+">"+ends[1]); i%999 == 0 {
				line += "\n# a comment\n"
			}
			text.WriteString(line)
		}
		if _, got, _ := strings.Cut(sketch(mustRead(t, "e", text.String())), ": "); got != strings.Join(want, " ") {
			t.Errorf("%q gave %.80s", row, got)
		}
	}
}

func TestAMatrixLongerThanItsHead(t *testing.T) {
	const n = headLines + 1
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.Repeat("0 ", n-1-i) + "1" + strings.Repeat(" 0", i) + "\n")
	}
	if g := mustRead(t, "e", text.String()); len(g.Nodes) != n || len(g.Edges) != n || g.Edges[0][1] != n-1 {
		t.Errorf("%d nodes and %d edges", len(g.Nodes), len(g.Edges))
	}
}

func TestWhatDoesNotFitIsRefusedBeforeItIsHeld(t *testing.T) {
	megabyte := gzipped(strings.Repeat("1 2\n", 1<<18))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	for megabytes, want := range map[int]string{901: "e: it unpacks to over 900 MB", 200: "of memory", 20: "of memory"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read("e", []byte(strings.Repeat(megabyte, megabytes)))
		if runtime.ReadMemStats(&after); !strings.Contains(fmt.Sprint(err), want) || after.TotalAlloc-before.TotalAlloc > 50<<20 {
			t.Errorf("%d MB gave %v, and allocated %d MB", megabytes, err, (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte(s.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(200 << 20))
		g, err := Read("e", data)
		if err != nil {
			return
		}
		for _, e := range g.Edges {
			if int(max(e[0], e[1])) >= len(g.Nodes) {
				t.Fatalf("the edge %v leaves the %d nodes", e, len(g.Nodes))
			}
		}
		if lines, err := g.People(); err == nil && bytes.Count(lines, []byte("\n")) != len(g.Nodes) {
			t.Fatalf("%d nodes gave %q", len(g.Nodes), lines)
		}
	})
}
