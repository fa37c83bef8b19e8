import * as Plot from "@observablehq/plot";
import { useState } from "preact/hooks";
import { api, query, reply, type Schemas } from "../api";
import { distinct, plain, sentence, words } from "../format";
import { useLoad, useSettled } from "../load";
import { type Moment, platformsOf } from "../run/moment";
import type { paths } from "../schema";
import { Avatar } from "../ui/avatar";
import { Input } from "../ui/controls";
import { Facts } from "../ui/estimate";
import { Card, Chart, Figure, legendOf, scaleOf } from "../ui/figure";
import { Empty, Failure, Loaded } from "../ui/states";
import { recordsOf, Table } from "../ui/table";
import { Link, useUrl, wholeIn } from "../url";
import { cellsOf } from "./call";
import { Chat } from "./chat";
import { useFrame } from "./city";
import { states } from "./map";
import { Feed } from "./platform";

interface Props {
  moment: Moment;
  agent: number;
}

export function Agents({ moment }: { moment: Moment }) {
  const agent = wholeIn(useUrl().agent);
  return agent === undefined ? (
    <Directory moment={moment} />
  ) : (
    <Agent key={`${moment.at.run} ${agent}`} moment={moment} agent={agent} />
  );
}

function Directory({ moment: { at, condition } }: { moment: Moment }) {
  const from = wholeIn(useUrl().from) ?? 0;
  const [typed, setTyped] = useState("");
  const search = useSettled(typed.trim(), 250);
  const agents = useLoad([at.run, from, search], () => reply(api.GET("/api/agents", query({ ...at, from, search }))));
  const page = 30;
  return (
    <div class="stack">
      <div class="row">
        <Input label="Find by name or number" value={typed} set={setTyped} />
        <span class="end" />
        {!search && from > 0 && <Link to={{ from: Math.max(from - page, 0) }}>Previous</Link>}
        {!search && from + page < condition.agents && <Link to={{ from: from + page }}>Next</Link>}
      </div>
      <Loaded load={agents}>
        {(agents) =>
          agents.length === 0 ? (
            <Empty>No agent fits.</Empty>
          ) : (
            <div class="gallery">
              {agents.map(({ id, name, persona }) => (
                <Link key={id} class="card" to={{ agent: id }}>
                  <span class="heading">
                    <Avatar name={name} id={id} />
                    <strong dir="auto">{name}</strong>
                  </span>
                  <span class="about" dir="auto">
                    {persona}
                  </span>
                </Link>
              ))}
            </div>
          )
        }
      </Loaded>
    </div>
  );
}

function Agent(props: Props) {
  const { moment, agent } = props;
  const who = useLoad([], () => reply(api.GET("/api/agents", query({ ...moment.at, search: String(agent) }))));
  return (
    <div class="stack">
      <Link to={{ agent: undefined }}>← All agents</Link>
      <Loaded load={who}>
        {([who]) => (
          <div class="split">
            <div class="stack">
              {who ? <Persona who={who} /> : <Empty>Account {agent} has no persona: it is a bot, or not in this run.</Empty>}
              <Part {...props} part="actions" none="It has done nothing by this step." />
              {(["plans", "memories", "answers", "goals", "relationships", "ties", "trips", "budgets", "traits"] as const).map(
                (part) => (
                  <Part key={part} {...props} part={part} />
                ),
              )}
            </div>
            <div class="stack">
              {who && <Chat moment={moment} who={who} />}
              {moment.condition.worlds.includes("city") && <Needs {...props} />}
              <Course {...props} part="attitudes" />
              <Course {...props} part="emotions" />
              {platformsOf(moment.condition).length > 0 && <Feed {...props} />}
            </div>
          </div>
        )}
      </Loaded>
    </div>
  );
}

const Persona = ({ who }: { who: Schemas["Agent"] }) => (
  <section class="card stack">
    <div class="heading">
      <Avatar name={who.name} id={who.id} />
      <h2 dir="auto">{who.name}</h2>
      <span class="aside">agent {who.id}</span>
    </div>
    <p class="prose" dir="auto">
      {who.persona}
    </p>
    <details>
      <summary>Profile</summary>
      <Facts
        facts={Object.entries({ ...who.profile, degree: who.degree }).map(([name, value]) => [words(name), plain(value) || "–"])}
      />
    </details>
  </section>
);

type PartName = paths["/api/record"]["get"]["parameters"]["query"]["part"];

const useRecord = ({ moment: { at }, agent }: Props, part: PartName) =>
  useLoad([at], () => reply(api.GET("/api/record", query({ ...at, agent, part }))));

/** A part of an agent's past. Unless there are words for none, it is left out when it is empty. */
function Part({ part, none, ...props }: Props & { part: PartName; none?: string }) {
  const load = useRecord(props, part);
  if (!none && !load.data?.rows.length) return <Failure message={load.error} />;
  return (
    <Card title={sentence(part)}>
      <Loaded load={load}>
        {({ columns, rows, more }) => {
          const used = [...columns.keys()].filter((i) => rows.some((row) => row[i] !== null && row[i] !== "{}"));
          if (rows.length === 0) return <Empty>{none}</Empty>;
          return (
            <Table
              title={part}
              first={6}
              cells={cellsOf}
              more={more}
              columns={used.map((i) => columns[i] ?? "")}
              rows={rows.map((row) => used.map((i) => row[i]))}
            />
          );
        }}
      </Loaded>
    </Card>
  );
}

const emotions = ["joy", "anger", "surprise", "disgust", "fear", "sadness"];

function Course({ part, ...props }: Props & { part: "attitudes" | "emotions" }) {
  const load = useRecord(props, part);
  const records = load.data ? recordsOf(load.data).reverse() : [];
  if (records.length === 0) return <Failure message={load.error} />;
  const changes = records.flatMap(({ step, topic, value, ...felt }) =>
    part === "attitudes" ? [{ step, name: plain(topic), value }] : emotions.map((name) => ({ step, name, value: felt[name] })),
  );
  const legend = legendOf(distinct(changes.map((change) => change.name)));
  const { step } = props.moment.at;
  // An attitude holds until it changes. Emotions fade, so they are drawn only where they were appraised.
  const held =
    part === "attitudes"
      ? [...legend.keys()].map((name) => ({ step, name, value: changes.findLast((change) => change.name === name)?.value }))
      : [];
  const mark = { x: "step", y: "value", z: "name", stroke: "name" };
  const topics = props.moment.condition.topics.map((topic) => `${topic.name}: “${topic.statement}”`).join("; ");
  return (
    <Figure
      title={sentence(part)}
      legend={legend}
      data={changes}
      caption={part === "attitudes" ? `From −1, against, to 1, for. ${topics}` : "As they were each time that it took stock."}
    >
      <Chart
        label={`Its ${part} by step`}
        options={() => ({
          height: 170,
          x: { label: "step", domain: [0, Math.max(step, 1)], ticks: Math.min(step, 5), tickFormat: "d" },
          y: { label: null, grid: true, ticks: 4, ...(part === "attitudes" ? { domain: [-1, 1] } : { zero: true }) },
          color: scaleOf(legend),
          marks: [
            Plot.line([...changes, ...held], { ...mark, strokeWidth: 2, curve: part === "attitudes" ? "step-after" : "linear" }),
            Plot.dot(changes, { ...mark, r: 1.5 }),
          ],
        })}
      />
    </Figure>
  );
}

const needs = ["hunger", "energy", "safety", "social", "esteem", "growth"];

function Needs({ moment, agent }: Props) {
  return (
    <Card title="Needs">
      <Loaded load={useFrame(moment)}>
        {({ residents }) => {
          const [, , state, ...levels] = residents[agent] ?? [];
          if (state === undefined) return <Empty>Needs are kept for the first 1,000 residents, under record: all.</Empty>;
          return (
            <>
              <p class="aside">It is {states[state]}. A full bar is a need that is met.</p>
              {needs.map((need, i) => (
                <label key={need} class="gauge">
                  {need}
                  <progress value={levels[i]} max={100} />
                </label>
              ))}
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
