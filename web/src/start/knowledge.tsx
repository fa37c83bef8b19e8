import { useMemo, useState } from "preact/hooks";
import { count, distinct, words } from "../format";
import { Input, Select } from "../ui/controls";
import { Card, Figure, legendOf } from "../ui/figure";
import { Graph, type Tie } from "../ui/graph";
import { Empty } from "../ui/states";

interface Entity {
  name: string;
  type: string;
  kind: string;
  centrality: number;
}

interface Fact {
  from: number;
  to: number;
  relation: string;
  quote: string;
  passage: number;
}

/** graph.json. Its entities come most central first. */
export interface KnowledgeGraph {
  question: string;
  source: string;
  entities: Entity[] | null;
  facts: Fact[] | null;
  passages: { document: string; page?: number }[];
}

const legend = legendOf(["person", "institution", "group"]).set("thing", "var(--faint)");

const mostDrawn = 45;

/** Keeps each entity's strongest ties, without which a graph of shared sentences is a tangle. */
function strongestTies(facts: Fact[]): Tie[] {
  const drawn = facts.filter((fact) => fact.from !== fact.to && Math.max(fact.from, fact.to) < mostDrawn);
  const pairs = Map.groupBy(drawn, (fact) => Math.min(fact.from, fact.to) * mostDrawn + Math.max(fact.from, fact.to));
  const ties = [...pairs].map(([pair, { length }]) => ({
    source: Math.floor(pair / mostDrawn),
    target: pair % mostDrawn,
    count: length,
  }));
  ties.sort((a, b) => b.count - a.count || a.source - b.source);
  return distinct(
    Array.from({ length: mostDrawn }, (_, i) => ties.filter((tie) => tie.source === i || tie.target === i).slice(0, 2)).flat(),
  );
}

export function Knowledge({ graph, edit }: { graph: KnowledgeGraph; edit?: (graph: KnowledgeGraph) => void }) {
  const [entities, facts] = useMemo(() => [graph.entities ?? [], graph.facts ?? []], [graph]);
  const [selected, select] = useState<number>();
  const dots = useMemo(
    () =>
      entities.slice(0, mostDrawn).map((entity, i) => ({
        id: String(i),
        label: entity.name,
        colour: legend.get(entity.kind) ?? "",
        weight: entity.centrality + 0.02,
      })),
    [entities],
  );
  const ties = useMemo(() => strongestTies(facts), [facts]);
  const at = selected ?? 0;
  const entity = entities[at];
  if (!entity) return <Empty>The documents name nobody, so there is no graph.</Empty>;
  const change = (keys: Partial<Entity>) => edit?.({ ...graph, entities: entities.with(at, { ...entity, ...keys }) });
  const source = graph.source === "plain" ? "A plain draft, from names that share a sentence." : `Read by ${graph.source}.`;
  return (
    <div class="split">
      <Figure
        title="Knowledge graph"
        legend={legend}
        caption={`${source} The ${dots.length} most central of ${entities.length} entities, each with its two strongest ties, from ${count(facts.length, "fact")}.`}
      >
        <Graph label="The entities and their ties" dots={dots} ties={ties} selected={selected} select={select} />
      </Figure>
      <Card title="What the documents say">
        <div class="stack">
          <Select
            label="Entity"
            value={at}
            options={entities.map((entity, i) => [i, entity.name])}
            set={(i) => select(Number(i))}
          />
          {edit && (
            <div class="pair">
              <Input label="Name in the graph" value={entity.name} set={(name) => change({ name })} />
              <Input label="Type" value={entity.type} set={(type) => change({ type })} />
            </div>
          )}
          <ul class="quotes" tabIndex={0} aria-label="Facts">
            {facts
              .filter((fact) => fact.from === at || fact.to === at)
              .slice(0, 100)
              .map((fact, i) => (
                <li key={i}>
                  <strong dir="auto">
                    {entities[fact.from]?.name} <span class="aside">{words(fact.relation)}</span> {entities[fact.to]?.name}
                  </strong>
                  <q dir="auto">{fact.quote}</q>
                  <span class="row aside">
                    {[graph.passages[fact.passage]?.document, graph.passages[fact.passage]?.page].filter(Boolean).join(", page ")}
                    {edit && (
                      <button
                        class="quiet end"
                        onClick={() => edit({ ...graph, facts: facts.filter((other) => other !== fact) })}
                      >
                        Remove
                      </button>
                    )}
                  </span>
                </li>
              ))}
          </ul>
        </div>
      </Card>
    </div>
  );
}
