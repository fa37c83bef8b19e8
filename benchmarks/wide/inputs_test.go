//go:build unix

package wide

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// repeat joins n texts.
func repeat(n int, text func(i int) string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(text(i))
	}
	return all.String()
}

// numbered repeats a text, with its number in place of each #.
func numbered(n int, text string) string {
	return repeat(n, func(i int) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) })
}

func adults(s size) string {
	return fmt.Sprintf("population: {builtin: us-adults, size: %d}\nsteps: %d\n", s["agents"], max(s["steps"], 1))
}

const society = "network: {generate: barabasi-albert, m: 3}\ntopics: {closure: The hospital will close}\n"

// inSociety is a study of adults who have a network and a topic.
func inSociety(rest string) func(size) files {
	return func(s size) files { return files{"study.yaml": adults(s) + society + rest} }
}

// questions are scales and choices by turns.
func questions(n int) string {
	return "probes:\n" + repeat(n, func(i int) string {
		return fmt.Sprintf("  q%d: {ask: Question %[1]d?, %s}\n", i, []string{"scale: [1, 7]", "choices: [a, b, c, d]"}[i%2])
	})
}

func survey(s size) files { return files{"study.yaml": adults(s) + questions(s["questions"])} }

// splitSurvey splits each question by age, and by gender.
func splitSurvey(s size) files {
	return files{"study.yaml": survey(s)["study.yaml"] + "outcomes:\n" + repeat(2*s["questions"], func(i int) string {
		return fmt.Sprintf("  - {metric: q%d.%s, by: %s}\n", i/2, []string{"mean", "a"}[i/2%2], []string{"age", "gender"}[i%2])
	})}
}

func wordings(s size) files {
	return files{"study.yaml": adults(s) + questions(2) + fmt.Sprintf("replicates: %d\noutcomes: [{metric: q1.a, better: higher}]\narms:\n", s["replicates"]) +
		numbered(s["arms"], "  wording#: {probes.q1.ask: Wording #?}\n")}
}

// ratings is a table with an id, and columns of numbers from 1 to 7.
func ratings(rows, columns int) string {
	random := rand.New(rand.NewPCG(1, 2))
	return "id" + numbered(columns, ",q#") + "\n" + repeat(rows, func(row int) string {
		return fmt.Sprint(row) + repeat(columns, func(int) string { return "," + "1234567"[random.IntN(7):][:1] }) + "\n"
	})
}

func ownSurvey(s size) files {
	return files{
		"people.csv": ratings(s["rows"], s["columns"]),
		"study.yaml": "population: {file: people.csv}\nprobes: {vote: {ask: Will you vote?, choices: [yes, no]}}\noutcomes: [{metric: vote.yes, by: q1}]\n",
	}
}

// chances is a table whose last column is a probability.
func chances(s size) files {
	header, rows, _ := strings.Cut(ratings(s["rows"], s["columns"]), "\n")
	rows = strings.NewReplacer("1\n", "1,0.9\n", "\n", ",0.2\n").Replace(rows)
	return files{"people.csv": header + ",chance\n" + rows}
}

func ownNetwork(s size) files {
	const agents = 2000
	return files{
		"ties.csv": "source,target\n" + repeat(s["edges"], func(i int) string { return fmt.Sprintf("%d,%d\n", i%agents, (i+1+i/agents)%agents) }),
		"study.yaml": adults(size{"agents": agents, "steps": 5}) +
			"network: {file: ties.csv}\ntopics: {closure: The hospital will close}\nworlds: {opinion: {topic: closure}}\n",
	}
}

// networkFormats has one ring in three formats, whose nodes are the people.
func networkFormats(s size) files {
	n := s["nodes"]
	edges := func(format string, first int) string {
		return repeat(3*n, func(i int) string { return fmt.Sprintf(format, first+i%n, first+(i+1+i/n)%n) })
	}
	return files{
		"ties.graphml": `<graphml><key id="a" for="node" attr.name="age" attr.type="int"/><graph edgedefault="directed">` +
			numbered(n, `<node id="#"><data key="a">40</data></node>`) + edges(`<edge source="%d" target="%d"/>`, 0) + "</graph></graphml>",
		"ties.gml":   "graph [\n" + numbered(n, "node [ id # age 40 ]\n") + edges("edge [ source %d target %d ]\n", 0) + "]",
		"ties.net":   fmt.Sprintf("*Vertices %d\n*Arcs\n", n) + edges("%d %d\n", 1),
		"study.yaml": "network: {file: ties.graphml}\ntopics: {closure: The hospital will close}\nworlds: {opinion: {topic: closure}}\n",
	}
}

// pilot has real people's answers to each question.
func pilot(s size) files {
	return files{
		"pilot.csv": ratings(s["rows"], s["questions"]),
		"study.yaml": adults(s) + "probes:\n" + numbered(s["questions"], "  q#: {ask: Question #?, scale: [1, 7]}\n") +
			"humans:\n" + numbered(s["questions"], "  - {probe: q#, file: pilot.csv}\n"),
	}
}

func conjoint(s size) files {
	return files{"study.yaml": adults(s) + fmt.Sprintf("probes:\n  plan:\n    ask: Which plan?\n    profiles: 2\n    tasks: %d\n    attributes:\n", s["tasks"]) +
		numbered(s["attributes"], "      feature#: [small, middling, large]\n")}
}

func timeline(s size) files {
	study := adults(size{"agents": 100, "steps": 20}) + society + "worlds: {twitter: {}}\ntimeline:\n"
	return files{"study.yaml": study + repeat(s["entries"], func(i int) string {
		return fmt.Sprintf("  - {step: %d, agent: %d, do: create_post, with: {content: Notice %d}}\n", i%20, i%100, i)
	})}
}

func topics(s size) files {
	return files{"study.yaml": adults(size{"agents": 200, "steps": 10}) + "network: {generate: small-world}\nworlds: {twitter: {}}\ntopics:\n" +
		numbered(s["topics"], "  road#: Road # will close\n")}
}

// word is a different made-up word for each number.
func word(n int) string {
	return repeat(4, func(i int) string { return "bdfgklmnprstvzhj"[n>>(4*i)%16:][:1] + "aoiu"[i:i+1] })
}

// sentence is about the hospital, in words of which some are far more common than others.
func sentence(n int) string {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	return "The hospital will close" + repeat(12, func(int) string { return " " + word(random.IntN(1+random.IntN(5000))) })
}

// texts has agents post so many different texts.
func texts(s size) files {
	return files{
		"posts.csv": "content\n" + repeat(s["texts"], func(i int) string { return sentence(i) + "\n" }),
		"study.yaml": adults(size{"agents": 50, "steps": 10}) + society + "worlds: {twitter: {}}\n" +
			fmt.Sprintf("timeline: [{every: 1, agent: 0, do: from_table, with: {file: posts.csv, rows: %d}}]\n", s["texts"]/10),
		"codebook.yaml": "codes: {tone: {of: posts, ask: Is this post hostile?, choices: [hostile, civil]}}\n",
	}
}

func dump(s size) files {
	return files{"dump.jsonl": repeat(s["texts"], func(i int) string { return fmt.Sprintf(`{"author": %q, "body": %q}`+"\n", word(i/10), sentence(i)) })}
}

// document names a new person in every fifth paragraph.
func document(s size) files {
	name := func(n int) string { return "A" + word(n) + " O" + word(7*n+3) }
	return files{"story.md": repeat(s["paragraphs"], func(i int) string {
		return fmt.Sprintf("Last week, %s met %s. %s.\n\n", name(i/5), name(i/10), sentence(i))
	})}
}
