-- Format 2. Names that start with an underscore are storage behind a view.
-- In those, a column X_id stands for the text X in _texts.
-- A table that a world declares and that is not listed here is made from its rows.
-- Where a table's statement ends in "has spans", each step's rowids in it are noted in _spans.

-- The study and its plan, as JSON, by `key`.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
-- One input file, or the part of it that the study uses, by `name`.
CREATE TABLE inputs (name TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE _texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- One run: an `arm`, its `factors` (JSON) and a `seed`. `manifest` is a hash of its settings and inputs, and `hash` of all its rows so far.
-- `error` says why it is paused or failed. A run that was killed stays `running`.
CREATE TABLE runs (
  run INTEGER PRIMARY KEY, arm TEXT NOT NULL, factors TEXT NOT NULL, seed INTEGER NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending', steps_done INTEGER NOT NULL DEFAULT 0, hash TEXT,
  steps INTEGER NOT NULL, mind TEXT NOT NULL, manifest TEXT NOT NULL, build TEXT NOT NULL,
  population INTEGER, error TEXT,
  UNIQUE (arm, factors, seed)
);
-- A run's `hash` after each finished step.
CREATE TABLE steps (run INTEGER, step INTEGER, hash TEXT NOT NULL, PRIMARY KEY (run, step)) WITHOUT ROWID;
-- The rowids of each step's first and last row in a large table.
CREATE TABLE _spans (name TEXT, run INTEGER, step INTEGER, first INTEGER, last INTEGER, PRIMARY KEY (name, run, step)) WITHOUT ROWID;

-- Runs with the same people share one population. Its agents are the size rows of
-- _agents that follow the rowid after; a key on that table would double its cost.
-- An agent has a name there if its profile has none. columns is an id in _texts.
-- Format 1 has that text itself, and lacks the agents' names.
CREATE TABLE _populations (population INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, columns TEXT NOT NULL, after INTEGER, size INTEGER);
CREATE TABLE _profiles (
  population INTEGER, profile INTEGER, name TEXT, profile_id INTEGER, persona_id INTEGER, weight REAL,
  PRIMARY KEY (population, profile)
) WITHOUT ROWID;
CREATE TABLE _agents (population INTEGER, agent INTEGER, profile INTEGER, degree INTEGER, name TEXT);
-- One agent of a run. `profile` is its columns as JSON, with labels for codes, and `persona` is what a model is told about it.
-- `weight` is its survey weight, and `degree` its number of ties.
CREATE VIEW agents AS
  SELECT r.run, a.agent, coalesce(p.name, a.name, 'user' || a.agent) AS name,
    (SELECT text FROM _texts WHERE id = p.profile_id) AS profile,
    (SELECT text FROM _texts WHERE id = p.persona_id) AS persona, p.weight, a.degree
  FROM runs r JOIN _agents a USING (population) JOIN _profiles p ON p.population = a.population AND p.profile = a.profile;
-- Each distinct `profile` of a run, as `profile_sums` numbers it, with its `data` (JSON).
CREATE VIEW profiles AS
  SELECT run, profile, (SELECT text FROM _texts WHERE id = profile_id) AS data FROM runs JOIN _profiles USING (population);

-- A request is a JSON array of its lines, each spelt out or an id in _texts,
-- which is negative if the line has the text in curly quotes.
CREATE TABLE _calls (
  call INTEGER PRIMARY KEY, key BLOB, run INTEGER, step INTEGER, agent INTEGER, purpose_id INTEGER, model_id INTEGER,
  status TEXT, attempt INTEGER, tokens_in INTEGER, tokens_out INTEGER, tokens_cached INTEGER, estimated INTEGER,
  cost_usd REAL, seconds REAL, served_by_id INTEGER, request TEXT, reply TEXT, reasoning TEXT
);
-- Calls that were sent and have not been settled, at their worst case.
CREATE TABLE _pending (
  call INTEGER PRIMARY KEY, run INTEGER, step INTEGER, agent INTEGER, purpose TEXT, model TEXT,
  attempt INTEGER, tokens_in INTEGER, tokens_out INTEGER, cost_usd REAL
);
-- One attempt at a request to a model, with the `request` as it was sent. `estimated` is 1 if its tokens are a worst case, and not the server's count.
-- A call that arms share has the run that asked first, and one made outside a run has none.
CREATE VIEW calls AS
  SELECT call, run, step, agent, (SELECT text FROM _texts WHERE id = purpose_id) AS purpose,
    (SELECT text FROM _texts WHERE id = model_id) AS model, status,
    (SELECT group_concat(line, '\n') FROM (
      SELECT CASE j.type WHEN 'text' THEN j.value
        ELSE (SELECT iif(j.value < 0, '“' || text || '”', text) FROM _texts t WHERE t.id = abs(j.value)) END AS line
      FROM json_each(c.request) j ORDER BY j.key)) AS request,
    reply, tokens_in, tokens_out, cost_usd, tokens_cached, estimated, attempt, seconds,
    (SELECT text FROM _texts WHERE id = served_by_id) AS served_by, reasoning
  FROM _calls c
  UNION ALL
  SELECT call, run, step, agent, purpose, model, 'pending', NULL, NULL, tokens_in, tokens_out, cost_usd, 0, 1, attempt, NULL, NULL, NULL
  FROM _pending;
CREATE TABLE _outside (key TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE _vectors (model TEXT, text_hash BLOB, vector BLOB NOT NULL, PRIMARY KEY (model, text_hash));

-- Something that an agent did or tried to do, numbered within its step by `seq`. If the world refused it, `ok` is 0 and `error` says why.
-- `reason` is the agent's own, and `data` holds further details as JSON.
CREATE TABLE events (
  run INTEGER, step INTEGER, seq INTEGER, world TEXT, agent INTEGER, action TEXT, target INTEGER, value REAL,
  ok INTEGER, error TEXT, reason TEXT, call INTEGER, data TEXT
); -- has spans
-- Each step's events, counted. `source` is `agent`, `timeline` or `bot`, and `suggested` is the action that the agent was prompted toward.
CREATE TABLE activity (run INTEGER, step INTEGER, world TEXT, action TEXT, source TEXT, suggested TEXT, error TEXT, count INTEGER);
-- A metric's `value` at the end of a step. A count need not be whole when answers are missing.
CREATE TABLE metrics (run INTEGER, step INTEGER, name TEXT, value REAL);
-- How many decisions of a `kind` each `mind` was given in a step, by `status`: `ok`, or why the answer is missing.
CREATE TABLE decisions (run INTEGER, step INTEGER, world TEXT, kind TEXT, mind TEXT, status TEXT, count INTEGER);
-- A decision that the teacher answered in place of a surrogate or the cache, which `mind` names. `label` is the teacher's answer, and `chance` the
-- probability that the stand-in gave it. `expected_change` is the stand-in's probability of a change, and `changed` is 1 if the teacher made one.
-- Both are null if the kind of decision has no answer that leaves things as they are.
CREATE TABLE audits (
  run INTEGER, step INTEGER, agent INTEGER, purpose TEXT, mind TEXT, label TEXT, chance REAL, expected_change REAL, changed INTEGER, call INTEGER
);
-- By `profile`, the `sum` and `count` behind the metric `name`, at the last step.
CREATE TABLE profile_sums (run INTEGER, step INTEGER, name TEXT, profile INTEGER, sum REAL, count REAL);
-- A timeline `entry` (JSON) that a run was given while it was under way. It opens its step.
CREATE TABLE live (run INTEGER, step INTEGER, seq INTEGER, entry TEXT);
-- A timeline entry as it fired, and how many `agents` it reached. That is null if its condition was never met.
CREATE TABLE interventions (run INTEGER, step INTEGER, world TEXT, action TEXT, agents INTEGER);
-- The `name` and `story` that `population.generate` made for an agent. `source` is `model`, `rules`, or why they are missing.
CREATE TABLE lives (run INTEGER, step INTEGER, agent INTEGER, name TEXT, story TEXT, source TEXT, call INTEGER);
-- The `level` of a `treatment` that an agent was assigned to.
CREATE TABLE assignments (run INTEGER, step INTEGER, agent INTEGER, treatment TEXT, level TEXT);
-- An agent's answer to a `probe`. `value` is a JSON list for multiple choice, and `status` is `ok`, or why the answer is missing.
CREATE TABLE answers (run INTEGER, step INTEGER, agent INTEGER, probe TEXT, value TEXT, number REAL, status TEXT, call INTEGER);
-- An agent's attitude to a `topic`, from -1 to 1: everyone's at the end of step 0, and then each change.
CREATE TABLE attitudes (run INTEGER, step INTEGER, agent INTEGER, topic TEXT, value REAL); -- has spans
-- A `question` put to an agent after the run, as it was at a step, and its `answer`. Interviews are no part of the run's hash.
CREATE TABLE interviews (run INTEGER, step INTEGER, agent INTEGER, question TEXT, answer TEXT, status TEXT, mind TEXT, call INTEGER);

CREATE TABLE _memories (run INTEGER, step INTEGER, agent INTEGER, kind TEXT, text_id INTEGER, importance REAL); -- has spans
-- Something that an agent remembers. `kind` is `deed` or `heard`, and with the key `memory` also `seen`, `formative` or `insight`.
-- `importance` is from 0 to 1, and null without that key.
CREATE VIEW memories AS
  SELECT run, step, m.rowid AS seq, agent, kind, (SELECT text FROM _texts WHERE id = text_id) AS text, importance FROM _memories m;

CREATE TABLE _posts (
  run INTEGER, step INTEGER, world TEXT, post INTEGER, agent INTEGER, kind TEXT, parent INTEGER, content_id INTEGER,
  topic TEXT, stance REAL, treatment TEXT, planted INTEGER, subreddit TEXT, source TEXT
); -- has spans
CREATE INDEX _posts_by_id ON _posts (run, world, post);
-- A post, comment or repost. `source` is `agent`, `timeline`, `earlier`, `bot` or `promoted`, and `planted` is its starting score.
-- `topic` and `stance` are as rules would read them.
CREATE VIEW posts AS
  SELECT run, world, post, agent, step, kind, parent, (SELECT text FROM _texts WHERE id = content_id) AS content,
    topic, stance, treatment, planted, subreddit, source
  FROM _posts;
-- The posts of one page: [post, position, score, rank] each, and then 1 if it is promoted.
CREATE TABLE _pages (run INTEGER, step INTEGER, world TEXT, agent INTEGER, source TEXT, posts TEXT); -- has spans
-- A post that an agent was shown. `position` counts from 1, `score` is as shown (null if hidden), and `rank` is what the feed sorted by.
-- `source` is `feed`, `promoted`, or the action that led to the page.
CREATE VIEW impressions AS
  SELECT run, step, world, agent, CAST(j.value ->> 0 AS INTEGER) AS post, CAST(j.value ->> 1 AS INTEGER) AS position,
    CAST(j.value ->> 2 AS INTEGER) AS score, CAST(j.value ->> 3 AS REAL) AS rank, iif(j.value ->> 4, 'promoted', source) AS source
  FROM _pages, json_each(posts) j
  -- This adds no row. It has SQLite unpack the pages once for a join, and not once for each row that they are joined to.
  UNION ALL SELECT CAST(0 AS INTEGER), CAST(0 AS INTEGER), CAST('' AS TEXT), CAST(0 AS INTEGER), CAST(0 AS INTEGER), CAST(0 AS INTEGER),
    CAST(0 AS INTEGER), CAST(0 AS REAL), '' WHERE 0;
-- How far a post has spread, whenever that changes: for seeded and treated posts, and for any other from its first share.
CREATE TABLE post_stats (
  run INTEGER, step INTEGER, world TEXT, post INTEGER, score INTEGER, size INTEGER, depth INTEGER, breadth INTEGER, reached INTEGER, virality REAL
);
-- A private message from `agent`, to a `recipient` or to a group.
CREATE TABLE messages (run INTEGER, step INTEGER, world TEXT, message INTEGER, agent INTEGER, recipient INTEGER, group_id INTEGER, content TEXT);
-- A notification as an agent was shown it. `target` is the post or message.
CREATE TABLE notifications (run INTEGER, step INTEGER, world TEXT, agent INTEGER, kind TEXT, sender INTEGER, target INTEGER);
-- An act of moderation. `measure` is `flag`, `label`, `downrank`, `remove`, `ban`, `ban_link` or `no_answer`.
CREATE TABLE moderation (run INTEGER, step INTEGER, world TEXT, measure TEXT, post INTEGER, agent INTEGER, other INTEGER, reason TEXT, call INTEGER);
-- An account that is a bot, or that only follows the timeline.
CREATE TABLE bots (run INTEGER, step INTEGER, world TEXT, agent INTEGER, name TEXT, kind TEXT);
-- One agent's whole list of `followees` (JSON), at the start and whenever it changes.
CREATE TABLE following (run INTEGER, step INTEGER, world TEXT, follower INTEGER, followees TEXT);
-- Who follows whom at the end of a run.
CREATE VIEW follows AS
  SELECT f.run, f.world, f.follower, j.value AS followee
  FROM (SELECT run, world, follower, followees, max(rowid) FROM following GROUP BY run, world, follower) f, json_each(f.followees) j;

-- What the map is drawn from.
CREATE TABLE _towns (run INTEGER, step INTEGER, streets_id INTEGER);
CREATE TABLE _frames (run INTEGER, step INTEGER, residents TEXT, jams TEXT); -- has spans
