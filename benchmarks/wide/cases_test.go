//go:build unix

package wide

import "slices"

var (
	run    = command("run study.yaml")
	check  = command("check study.yaml")
	report = command("report study.throng")
	replay = command("replay study.throng")

	// What is done with any study under rules, and what reads its results.
	basics  = []operation{check, run, report}
	reading = []operation{
		command("report study.throng --json --figures figures"), command("export study.throng --format csv --out csv"),
		command("export study.throng --format parquet --out parquet"),
	}
	overview = each("GET /study", "GET /status", "GET /findings")
	editing  = each(`POST /check {"path": "study.yaml", "text": $STUDY}`, `POST /estimate {"path": "study.yaml", "text": $STUDY}`)
)

// world is a case of one world under rules, with everything recorded.
func world(name string, agents, steps int, study string, more ...operation) useCase {
	return useCase{name, size{"agents": agents, "steps": steps}, inSociety(study), append([]operation{run, report}, more...)}
}

const (
	onFake         = "mind: {model: compatible/fake}\n"
	fakeURL        = " --base-url $URL"
	aPost          = `{agent: 0, do: create_post, with: {content: Hello}}`
	postTreatments = "worlds: {reddit: {treatments: {control: {}, up: {score: 1}, down: {score: -1}}}}\noutcomes: [{metric: reddit.score, by: post_treatment}]"
	vaccines       = "step_length: 1d\nworlds: {epidemic: {initial: 10}}\noutcomes: [epidemic.attack_rate]\n" +
		"arms: {nothing: {}, vaccine: {timeline: [{step: 2, sample: 0.5, do: vaccinate, with: {efficacy: 0.8}}]}}\n"
)

var cases = []useCase{
	{"fixed", nil, func(size) files {
		return files{"study.yaml": adults(size{"agents": 5}) + onFake + questions(1), "short.yaml": "steps: 2"}
	}, slices.Concat([]operation{
		command("version"), command("examples"), command("init mine"), command("schema"), command("completion bash"), command("doctor" + onModel),
		api("POST /uploads?path=note.txt Hello", "GET /text?path=short.yaml", `PUT /text?path=short.yaml {"text": "steps: 1", "version": $VERSION}`),
	}, each("GET /form", `POST /studies {"example": "rumour"}`, "POST /sample", `POST /doctor {"path": "study.yaml", "text": $STUDY}`))},

	world("twitter", 1000, 48, "worlds: {twitter: {}}", api("GET /figures/world?world=twitter")),
	world("reddit", 1000, 48, "worlds: {reddit: {}}"),
	world("mastodon+psyche", 500, 24, "worlds: {mastodon: {activation: 0.3}}\nmemory: {}\npsyche: {}", api("GET /figures/agent?agent=1")),
	world("opinion", 10_000, 50, "worlds: {opinion: {topic: closure}}", api("GET /figures/world?world=opinion")),
	world("game", 2000, 5, "worlds: {game: {type: public_goods}}"),
	world("scene", 200, 24, "worlds: {scene: {setting: An island, places: {square: a market, mill: by the river}}}"),
	world("discussion", 1000, 6, "worlds: {discussion: {question: Should it close?, topic: closure, size: 6}}"),
	world("economy", 500, 60, "step_length: 1mo\nworlds: {economy: {}}"),
	world("city", 1500, 48, "step_length: 30m\nworlds: {city: {}}", each("GET /town", "GET /frame")...),
	world("epidemic", 3000, 120, "step_length: 6h\nworlds: {epidemic: {}}"),
	world("post_treatments", 200, 500, postTreatments),

	{"platform", size{"agents": 300, "steps": 24}, inSociety("worlds: {twitter: {activation: 0.2}}\n" +
		`timeline: [{step: 0, agent: 0, do: create_post, with: {content: The hospital will close, image: "example:bridge.png", alt: A bridge}}]`,
	), slices.Concat(basics, reading, overview, []operation{
		replay, command("recover study.throng"), command("export study.throng --format oasis --out oasis.db"),
		command("export study.throng --format gexf --out network.gexf"), command("sql study.throng", "SELECT post, count(*) FROM impressions GROUP BY post"),
		command("estimate study.yaml" + onModel), command("ask study.throng --where age>30 --sample 5 Why?" + onModel),
		command("ask study.throng Who?" + onModel), command("report study.throng --narrative" + onModel),
		python("tables", `results.table("events"), results.sql("SELECT * FROM posts"), results.report()`),
	}, each(
		"GET /library", "GET /series?metric=closure.heard", "GET /figures/metrics?name=closure.heard", "GET /network", "GET /posts?world=twitter",
		"GET /cascades?world=twitter", "GET /thread?world=twitter&post=1", "GET /feed?world=twitter&agent=1", "GET /agents?search=an",
		"GET /record?agent=1&part=attitudes", "GET /actions", "GET /tables", "GET /table?name=events", "GET /report", "GET /picture?name=example:bridge.png",
		`POST /sql {"sql": "SELECT action, count(*) FROM events GROUP BY action"}`, `POST /analyses {"question": "Who?", "model": "compatible/fake"}`,
		`POST /interviews {"question": "Why?", "model": "compatible/fake", "run": 1, "step": 20, "where": "age > 30", "sample": 5}`,
	))},
	{"steering", size{"agents": 1000, "steps": 20}, inSociety("worlds: {twitter: {}}\narms: {control: {}}"), []operation{
		api(`POST /runs {"path": "study.yaml"}`, "GET /status until done"),
		api(`POST /forks {"parent": "control", "arm": "later", "step": 10, "entry": "`+aPost+`"}`, "GET /status until done"),
		prepared("paused.throng"),
		api(`POST /steps?file=paused.throng {"entries": [], "files": {}}`, `POST /injections?file=paused.throng {"entry": "`+aPost+`"}`,
			`POST /orders?file=paused.throng {"do": "stop"}`),
		command("resume paused.throng"),
		python("Env", "with throng.Env(study) as env:", "  env.reset()", `  while not env.step({0: throng.Action("create_post", content="Hello")}).last: pass`),
	}},
	{"timeline", size{"entries": 500}, timeline, slices.Concat(basics, editing, overview)},
	{"topics", size{"topics": 50}, topics, basics},

	{"survey", size{"agents": 1000, "questions": 10}, survey, slices.Concat(basics, reading, editing, overview, []operation{
		replay, api("GET /figures/probes?name=q1"), command("estimate study.yaml" + onModel),
		python("survey", `study.check(), study.run("again.throng", progress=False).levels(), results.answers()`),
	})},
	{"split_survey", size{"agents": 5000, "questions": 4}, splitSurvey, basics},
	{"long_survey", size{"questions": 100}, func(s size) files { return splitSurvey(size{"agents": 100, "questions": s["questions"]}) }, basics},
	{"conjoint", size{"agents": 1000, "tasks": 3, "attributes": 3}, conjoint, basics},
	{"own_survey", size{"rows": 2000, "columns": 20}, ownSurvey, slices.Concat(basics, []operation{
		python("DataFrame", `study.set(population=pandas.read_csv("people.csv")).run("frame.throng", progress=False)`),
	})},
	{"own_network", size{"edges": 100_000}, ownNetwork, basics},
	{"network_formats", size{"nodes": 5000}, networkFormats, []operation{
		run, command("check study.yaml --set network.file=ties.gml"), command("check study.yaml --set network.file=ties.net"),
	}},
	{"arms", size{"agents": 100, "arms": 10, "replicates": 3}, wordings, slices.Concat(basics, reading, overview, []operation{
		replay, onCluster, command("estimate study.yaml" + onModel), command("search study.yaml"),
		python("effects", "results.effects()"),
	})},

	{"model", size{"agents": 50, "steps": 6}, inSociety(onFake + "worlds: {twitter: {activation: 0.5}}\nmemory: {}\n" + questions(2)), []operation{
		command("estimate study.yaml"), command("run study.yaml" + fakeURL), report, replay, command("export study.throng --table calls --out calls.csv"),
		api("GET /call?call=1"), onCluster, python("interview", `results.interview([1, 2], "Why?", **model)`),
	}},
	{"model_survey", size{"agents": 40, "questions": 5}, survey, []operation{
		command("run study.yaml" + onModel), replay,
		python("policy", `first = lambda decision: {name: field.get("enum", [1])[0] for name, field in decision.fields.items()}`,
			`study.run("own.throng", model="python/first", policies={"first": first}, progress=False)`),
	}},
	{"learning", size{"agents": 2000, "steps": 5}, inSociety("worlds: {opinion: {topic: closure}}"), []operation{
		command("run study.yaml --set mind.learn=true --set mind.budget.calls=400" + onModel), report,
		command("distill study.yaml --samples 200 --held-out 50" + onModel),
	}},
	{"learning_table", size{"rows": 2000, "columns": 4}, chances, []operation{command("distill --table people.csv --targets chance --ignore id")}},
	{"pilot", size{"agents": 50, "questions": 6, "rows": 2000}, pilot, []operation{
		command("calibrate study.yaml" + onModel), report, command("validate study.yaml" + onModel),
	}},
	{"planning", size{"agents": 300, "steps": 10}, inSociety(vaccines +
		"calibrate: {parameters: {worlds.epidemic.r0: [1, 6]}, targets: [{metric: epidemic.attack_rate, value: 0.3, sd: 0.05}]}",
	), []operation{command("power study.yaml --effect 0.05"), command("calibrate study.yaml --trials 300")}},
	{"coding", size{"texts": 2000}, texts, []operation{
		run, command("themes study.throng" + onModel), command("code study.throng codebook.yaml" + onModel),
		command("trace study.throng"+onModel, "The hospital will close"), command("code study.throng --sample 100"), report,
	}},

	{"posts", size{"texts": 20_000}, dump, []operation{
		command("ground --posts dump.jsonl --out plain"), command("ground --posts dump.jsonl --out drafted" + onModel),
	}},
	{"documents", size{"paragraphs": 400}, document, []operation{
		command("ground story.md --question Why? --out plain"), command("ground story.md --question Why? --out drafted" + onModel),
		api(`POST /drafts/estimate {"folder": "served", "documents": ["story.md"], "question": "Why?", "model": "compatible/fake"}`),
		api(`POST /drafts {"folder": "served", "documents": ["story.md"], "question": "Why?"}`, "GET /drafts?folder=served until done"),
	}},
}
