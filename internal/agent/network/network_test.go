package network

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/agent/network/graphfile"
	"github.com/throng/throng/internal/agent/people"
	"github.com/throng/throng/internal/test/shareddata"
	"github.com/throng/throng/sim"
)

// crowd has a role for each tenth agent, and a side by parity.
type crowd int

func (c crowd) Len() int               { return int(c) }
func (crowd) Name(a sim.Agent) string  { return fmt.Sprint("user", a%100) }
func (crowd) Persona(sim.Agent) string { return "" }
func (crowd) Profile(a sim.Agent) int  { return int(a % 10) }
func (crowd) Row(a sim.Agent) int      { return int(a) }
func (crowd) ColumnNames() []string    { return []string{"role", "side"} }
func (crowd) Drawn() bool              { return false }
func (crowd) Profiles() int            { return 10 }
func (crowd) Weight(sim.Agent) float64 { return 1 }
func (crowd) Value(a sim.Agent, column string) any {
	switch {
	case column == "side":
		return float64(a % 2)
	case column == "role" && a%10 == 0:
		return "news"
	}
	return nil
}

type tie = [2]sim.Agent

// reading joins a file to so many agents, who have only their numbers.
func reading(data []byte, agents int) func() (*Ties, error) {
	return func() (*Ties, error) {
		pool, err := people.Load(people.Config{Builtin: "us-adults", Size: &agents}, nil)
		if err != nil {
			return nil, err
		}
		g, err := graphfile.Read("e", data)
		if err != nil {
			return nil, err
		}
		return Join(g, pool)
	}
}

func try(c Config, text string, seed uint64, agents int, given ...tie) (sim.Network, error) {
	plan, err := Load(c, reading([]byte(text), agents))
	if err != nil {
		return sim.Network{}, err
	}
	return plan.Draw(seed, crowd(agents), given)
}

func collect(n sim.Network) (all []tie) {
	for ties := range n.Ties {
		all = append(all, ties...)
	}
	return all
}

// draw also checks what every generator promises.
func draw(t *testing.T, c Config, agents int) (sim.Network, []tie) {
	t.Helper()
	n, err := try(c, "", 1, agents)
	if err != nil {
		t.Fatal(err)
	}
	ties := collect(n)
	if !slices.Equal(ties, collect(n)) {
		t.Error("the stream does not repeat")
	}
	if slices.ContainsFunc(ties, func(e tie) bool { return e[0] == e[1] || int(max(e[0], e[1])) >= agents }) {
		t.Error("a tie is a loop, or leaves the population")
	}
	near(t, "the number of ties", float64(len(ties)), float64(n.Size))
	return n, ties
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 4*math.Sqrt(want)) {
		t.Errorf("%s is %v, want about %v", what, got, want)
	}
}

func count[T any](items []T, holds func(T) bool) (n float64) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}

func TestBarabasiAlbertFollowsTheDegreeLaw(t *testing.T) {
	const agents = 100_000
	for _, m := range []int{1, 3, 5} {
		c := Config{Generate: "barabasi-albert", M: &m}
		n, ties := draw(t, c, agents)
		degrees := Degrees(n, agents)
		for _, k := range []int{m, m + 1, 10, 30, 100} {
			near(t, fmt.Sprintf("m=%d: agents of degree %d or more", m, k), count(degrees, func(d uint32) bool { return int(d) >= k }), agents*float64(m*(m+1))/float64(k*(k+1)))
		}
		other, _ := try(c, "", 2, agents)
		if !n.Mutual || int(slices.Min(degrees)) != m || slices.Equal(ties, collect(other)) {
			t.Errorf("mutual %v, least degree %d, or the seed has no effect", n.Mutual, slices.Min(degrees))
		}
	}
	if n, _ := draw(t, Config{Generate: "barabasi-albert"}, 3); !slices.Equal(Degrees(n, 3), []uint32{2, 2, 2}) {
		t.Error("three agents are not a clique")
	}
}

func TestSmallWorld(t *testing.T) {
	for _, rewire := range []float64{0, 0.3, 1} {
		_, ties := draw(t, Config{Generate: "small-world", K: new(4), Rewire: &rewire}, 5000)
		near(t, "the number rewired", count(ties, func(e tie) bool { return (e[1]+5000-e[0])%5000 > 2 }), 10_000*rewire)
	}
	draw(t, Config{Generate: "small-world", Rewire: new(1.0)}, 5)
}

func TestBlocks(t *testing.T) {
	c := Config{Generate: "blocks", By: "side", Within: new(0.02), Between: new(0.001)}
	_, ties := draw(t, c, 2000)
	near(t, "ties across sides", count(ties, func(e tie) bool { return e[0]%2 != e[1]%2 }), 1000)
	near(t, "all ties", float64(len(ties)), 1000+19_980)

	c.By, c.Blocks, c.Mutual, c.Within = "", new(200), new(false), new(1.0)
	n, ties := draw(t, c, 2000)
	if inside := count(ties, func(e tie) bool { return e[0]/10 == e[1]/10 }); inside != 2000*9 || n.Mutual {
		t.Errorf("%v ties within blocks; mutual %v", inside, n.Mutual)
	}
}

func TestRoles(t *testing.T) {
	n, ties := draw(t, Config{Generate: "roles", Follow: map[string]map[string]float64{NoRole: {"news": 0.5, NoRole: 0.01}}}, 1000)
	near(t, "follows of news", count(ties, func(e tie) bool { return e[1]%10 == 0 }), 45_000)
	near(t, "follows of people", count(ties, func(e tie) bool { return e[1]%10 != 0 }), 8091)
	if n.Mutual || count(ties, func(e tie) bool { return e[0]%10 == 0 }) > 0 {
		t.Error("news follows someone")
	}
}

func TestAudiences(t *testing.T) {
	const agents = 20_000
	n, ties := draw(t, Config{Generate: "audiences", Followers: new(2.0), Spread: new(0.0), Hub: new(0.1)}, agents)
	near(t, "the hub's followers", count(ties, func(e tie) bool { return e[1] == 0 }), 2000)
	if n.Mutual {
		t.Error("the follows are mutual")
	}

	// An audience is two standard deviations above the median in 2.3% of accounts.
	n, _ = try(Config{Generate: "audiences", Followers: new(10 * math.Exp(0.5)), Spread: new(1.0)}, "", 1, agents)
	followers := make([]float64, agents)
	for _, e := range collect(n) {
		followers[e[1]]++
	}
	near(t, "accounts with a large audience", count(followers, func(k float64) bool { return k > 10*math.Exp(2) }), 0.023*agents)
}

func TestEdgeLists(t *testing.T) {
	for _, text := range []string{
		"0,1\n2,1\n",
		"a;b\n0;1\n1;1\n2.0;1\n",
		"Target,weight,Source\n1,0.5,0\n1,2,2\n",
		"from,to,value\n0,1,1\n0,2,0\n1,0,0.0\n2,1,3\n",
		",user,follower\n0,1,0\n1,1,2\n",
		"# a comment, with commas\n% another\n0  1\n 2 1 \n",
		"# From\tTo\n0\t1\n2\t1",
		"0.000e+00 1.000e+00\n2e+00 1e+00\n",
		"0 1 {}\n2 1 {}\n",
		"user0,user1\nuser2,1\n",
		"Friends\n\nfrom,to\nuser0,user1\nuser2,user1\n",
		`[{"to": 1, "from": 0}, {"to": 1, "from": 2}]`,
		// Nodes that are as many as the agents stand for them in rising order.
		"9\t58\n640\t58\n",
		"1,2\n3,2\n",
		"from,to\nv8,v9\nv10,v9\n",
		// Matrices, as NumPy, pandas, R and people write them.
		"0,1,0\n0,0,0\n0,1,0\n",
		"0.0e+00 2.5e+00 0.0e+00\n0 0 0\n0 1 0\n",
		",0,1,2\n0,0,1,0\n1,0,0,0\n2,0,1,0\n",
		"0,1,2\n0,1,0\n0,0,0\n0,1,0\n",
		"\"\",V1,V2,V3\n1,0,1,0\n2,0,0,0\n3,0,1,0\n",
		"who,a,b,c\nc,0,1,-\na,-,1,0\nb,0,-,0\n",
		// Three weighted edges are no matrix.
		"0,1,4\n2,1,3\n1,1,2\n",
	} {
		n, err := try(Config{File: "e"}, text, 1, 3)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := collect(n); n.Mutual || !slices.Equal(got, []tie{{0, 1}, {2, 1}}) {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestAFileSaysItsDirectionUnlessTheStudyDoes(t *testing.T) {
	const undirected, directed = "# Undirected graph\n2 1\n1 2\n1 0\n", "# Directed graph\n2 1\n1 2\n1 0\n"
	for _, test := range []struct {
		text       string
		mutual     *bool
		want, note string
	}{
		{undirected, nil, "true [[0 1] [1 2]]", "each tie holds both ways, as the file says"},
		{undirected, new(false), "false [[1 0] [1 2] [2 1]]", "but under mutual: false each is one-way"},
		{directed, nil, "false [[1 0] [1 2] [2 1]]", "each tie is one-way, as the file says"},
		{directed, new(true), "true [[0 1] [1 2]]", "but under mutual: true each holds both ways"},
		{"*Vertices 2\n1 b\n2 a\n*Arcs\n2 1\n", nil, "false [[1 0]]", "the nodes are agents 0 to 1 in order"},
	} {
		plan, err := Load(Config{File: "e", Mutual: test.mutual}, reading([]byte(test.text), 3))
		if err != nil {
			t.Fatal(err)
		}
		if n, _ := plan.Draw(1, crowd(3), nil); fmt.Sprint(n.Mutual, collect(n)) != test.want || !strings.Contains(fmt.Sprint(plan.Notes()), test.note) {
			t.Errorf("%q: %v %v, with the notes %q", test.text, n.Mutual, collect(n), plan.Notes())
		}
	}
}

func TestDistinctAgreesWithSortingAndSurvivesEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 30, 3000, 100_000} {
		for _, agents := range []uint32{2, 300, 70_000, math.MaxUint32} {
			ties := make([]tie, size)
			for i := range ties {
				ties[i] = tie{sim.Agent(random.Uint32N(agents) >> random.IntN(20)), sim.Agent(random.Uint32N(agents))}
			}
			want := slices.Compact(slices.SortedFunc(slices.Values(ties), func(a, b tie) int { return slices.Compare(a[:], b[:]) }))
			data := (&Ties{Pairs: distinct(ties, false)}).Encode()
			if got, err := DecodeTies(data, int(agents), 0); err != nil || !slices.Equal(got.Pairs, want) {
				t.Errorf("%d ties among %d agents differ: %v", size, agents, err)
			}
			if _, err := DecodeTies(data, 1, 0); err == nil && size > 0 {
				t.Error("stored ties may leave the population")
			}
		}
	}
}

func TestGivenTiesStayOneWay(t *testing.T) {
	n, _ := try(Config{File: "e", Mutual: new(true)}, "0,1", 1, 3, tie{2, 0})
	if got := collect(n); n.Mutual || !slices.Equal(got, []tie{{0, 1}, {1, 0}, {2, 0}}) || !slices.Equal(Degrees(n, 3), []uint32{2, 1, 1}) {
		t.Error(got, Degrees(n, 3))
	}
	if n, _ = try(Config{}, "", 1, 3); collect(n) != nil {
		t.Error("no network has ties")
	}
}

func TestBadInput(t *testing.T) {
	file := Config{File: "e"}
	for _, test := range []struct {
		config     Config
		text, want string
	}{
		{Config{File: "e", M: new(3)}, "", "m: has an effect only"},
		{Config{File: "e", Generate: "roles"}, "", "generate: "},
		{Config{Mutual: new(true)}, "", "mutual: "},
		{Config{Generate: "small-world", K: new(3)}, "", "k: is 3"},
		{Config{Generate: "small-world", K: new(200)}, "", "k: 200 neighbours"},
		{Config{Generate: "blocks", By: "side"}, "", "generate: blocks needs the probabilities"},
		{Config{Generate: "blocks", By: "sid", Within: new(1.0), Between: new(0.0)}, "", `by: no agent has a value for "sid"; did you mean "side"?`},
		{Config{Generate: "roles", Follow: map[string]map[string]float64{"person": {"new": 1}}}, "", `follow.person.new: no agent has the role "new"; did you mean "news"`},
		{Config{Generate: "roles", Follow: map[string]map[string]float64{"person": {"news": 30}}}, "", "follow.person.news: 30 is not"},
		{file, "from,to\n0,1\n\n1,101\n", "e:4: there is no agent 101"},
		{file, "0,1\n1,-1\n", `e:2: no agent is named "-1"`},
		{file, "0,1\n1,\n2,3\n", "e:2: column"},
		{file, "0,1\nAda,1\n", `e:2: no agent is named "Ada"`},
		{file, "0,1\n#REF!,1\n", `e:2: no agent is named "#REF!"`},
		{file, "0,1,1,0\n1,0,1,0\n1,1,0,1\n", "e:1: this looks like a matrix, but it is not square"},
		{file, ",a,b\nx,0,1\ny,1,0\n", "e:1: the rows and columns of this matrix have different names"},
		{file, "from,to,weight\n0,1,1\n1,2,-1\n", `e:3: column "weight" holds -1`},
		{file, "0,1,1\n1,0,-1\n1,1,0\n", "e:2: the matrix holds"},
		{file, "17,905\n905,42\n", "e:1: there is no agent 905, as the population's run from 0 to 100; count from 0, or enlarge the population; " +
			"or for one agent at each of this file's nodes, set population.size: 3"},
		{file, "from,to\n", "e:1: there are no ties"},
		{file, "0\n1\n", "e:1: a tie needs two columns"},
	} {
		if _, err := try(test.config, test.text, 1, 101); !strings.HasPrefix(fmt.Sprint(err), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestLastFM(t *testing.T) {
	data, err := os.ReadFile(shareddata.Path(t, "networks/lastfm_asia_edges.csv"))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := Load(Config{File: "e"}, reading(data, 7624))
	if err != nil {
		t.Fatal(err)
	}
	n, err := plan.Draw(1, crowd(7624), nil)
	if err != nil {
		t.Fatal(err)
	}
	if top := slices.Max(Degrees(n, 7624)); n.Size != 27_806 || top != 216 || !strings.Contains(fmt.Sprint(plan.Notes()), "mutual: true") {
		t.Errorf("%d ties, top degree %d, notes %q", n.Size, top, plan.Notes())
	}
}

func BenchmarkBarabasiAlbertMillion(b *testing.B) {
	n, _ := try(Config{Generate: "barabasi-albert"}, "", 1, 1_000_000)
	for b.Loop() {
		n.Ties(func([]tie) bool { return true })
	}
}
