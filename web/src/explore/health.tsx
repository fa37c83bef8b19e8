import * as Plot from "@observablehq/plot";
import type { Schemas } from "../api";
import { distinct, percent, plain, sum, words } from "../format";
import { Card, Chart, Figure, type Legend, scaleOf } from "../ui/figure";
import { Table } from "../ui/table";
import { labelRoom } from "./estimates";

export function Health({
  findings: { health, suggestions, spending },
  legend,
}: {
  findings: Schemas["Findings"];
  legend: Legend;
}) {
  const actions = health.flatMap(({ condition, actions }) =>
    Object.entries(actions).map(([action, count]) => ({
      condition,
      action: words(action),
      count,
      share: count / sum(Object.values(actions)),
    })),
  );
  const names = distinct(actions.toSorted((a, b) => b.share - a.share).map((row) => row.action));
  return (
    <div class="grid">
      {actions.length > 0 && (
        <Figure title="What agents did" caption="Shares of the actions that they chose." legend={legend} data={actions}>
          <Chart
            label="Shares of actions"
            options={(width) => ({
              marginLeft: labelRoom(names, width).marginLeft,
              height: 44 + 22 * names.length,
              x: { label: null, grid: true, tickFormat: "%", ticks: 4, zero: true },
              y: { domain: names },
              color: scaleOf(legend),
              marks: [
                labelRoom(names, width).axis,
                (legend.size > 1 ? Plot.dot : Plot.barX)(actions, { x: "share", y: "action", fill: "condition" }),
              ],
            })}
          />
        </Figure>
      )}
      {suggestions.length > 0 && <Suggestions suggestions={suggestions} />}
      <Card
        title="Answers and refusals"
        wide
        caption="A missing answer is left out, never invented. A refused action is one that the world found impossible."
      >
        <Table
          title="Health"
          columns={["condition", "decisions", "no_answer", "refused"]}
          rows={health.map(({ condition, decisions, missing, refused }) => [
            condition,
            decisions,
            plain(missing) || "none",
            plain(refused) || "none",
          ])}
        />
      </Card>
      {spending.length > 0 && (
        <Card title="Cost" wide>
          <Table
            title="Cost"
            columns={["model", "purpose", "calls", "tokens_in", "tokens_out", "dollars"]}
            rows={spending.map((row) => [
              row.model,
              row.purpose,
              row.calls,
              row.tokens_in,
              row.tokens_out,
              row.cost_usd ?? "unknown",
            ])}
          />
        </Card>
      )}
    </div>
  );
}

function Suggestions({ suggestions }: { suggestions: Schemas["Suggestion"][] }) {
  const total = (suggested: string) => sum(suggestions.filter((row) => row.suggested === suggested).map((row) => row.count));
  const data = suggestions.map(({ suggested, chosen, count }) => ({
    suggested: words(suggested),
    chosen: words(chosen),
    count,
    share: count / total(suggested),
  }));
  const suggested = distinct(data.map((row) => row.suggested));
  const chosen = distinct([...suggested, ...data.map((row) => row.chosen)]);
  const cell = { x: "suggested", y: "chosen" };
  return (
    <Figure
      title="Suggested against chosen"
      caption="What agents chose, of the visits in which each action was suggested, over all runs."
      data={data}
    >
      <Chart
        label="Chosen actions, by what was suggested"
        options={(width) => ({
          marginLeft: labelRoom(chosen, width).marginLeft,
          marginTop: 44,
          height: 50 + 28 * chosen.length,
          x: { domain: suggested, axis: "top", label: "suggested", tickSize: 0 },
          y: { domain: chosen },
          opacity: { domain: [0, 1], range: [0.06, 0.5] },
          marks: [
            labelRoom(chosen, width).axis,
            Plot.cell(data, { ...cell, fill: "var(--series0)", fillOpacity: "share", rx: 3 }),
            Plot.text(data, { ...cell, text: (row: { share: number }) => percent(row.share) }),
          ],
        })}
      />
    </Figure>
  );
}
