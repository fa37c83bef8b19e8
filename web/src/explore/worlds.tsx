import * as Plot from "@observablehq/plot";
import type { Schemas } from "../api";
import { number, percent, short } from "../format";
import type { Moment } from "../run/moment";
import { Facts } from "../ui/estimate";
import { Chart, Figure, grey, legendOf, scaleOf } from "../ui/figure";
import { useFindings } from "./results";
import { Shares, Trajectories, useSeries, valueAt } from "./series";

type Headline = [name: string, metric: string, word: (x: number) => string];

/** Some metrics at the moment, as means over the condition's runs. */
function Headlines({ moment, headlines }: { moment: Moment; headlines: Headline[] }) {
  const { data } = useSeries(
    moment,
    headlines.map(([, metric]) => metric),
  );
  const facts = headlines.map(([name, metric, word]): [string, string] => {
    const value = valueAt(
      data?.find((series) => series.metric === metric && series.condition === moment.run.condition),
      moment.at.step,
    );
    return [name, value === undefined ? "–" : word(value)];
  });
  return (
    <div class="card headlines">
      <Facts facts={facts} />
      <p class="aside">
        At step {moment.at.step} in {moment.condition.label}, over its seeds.
      </p>
    </div>
  );
}

const economy: Headline[] = [
  ["Output", "economy.gdp", short],
  ["Inflation", "economy.inflation", percent],
  ["Unemployment", "economy.unemployment", percent],
  ["Poverty", "economy.poverty", percent],
  ["Gini", "economy.gini", number],
  ["Public debt", "economy.debt", percent],
];

export function Economy({ moment }: { moment: Moment }) {
  const laws = Map.groupBy(useFindings(moment).data?.laws ?? [], (law) => law.name);
  return (
    <div class="stack">
      <Headlines moment={moment} headlines={economy} />
      <Trajectories
        moment={moment}
        metrics={[...economy.map(([, metric]) => metric), "economy.prices", "economy.hours", "economy.rate"]}
      />
      <div class="grid">
        {[...laws].map(([name, laws]) => (
          <Law key={name} name={name} laws={laws} />
        ))}
      </div>
    </div>
  );
}

const lawWords = {
  okun: { title: "Okun’s law", x: "growth of output", y: "change in unemployment" },
  phillips: { title: "Phillips curve", x: "unemployment", y: "change in inflation" },
};

function Law({ name, laws }: { name: Schemas["Law"]["name"]; laws: Schemas["Law"][] }) {
  const { title, x, y } = lawWords[name];
  const legend = legendOf(laws.map((law) => law.condition));
  const data = laws.flatMap((law) => law.x.map((x, i) => ({ economy: law.condition, x, y: law.y[i] })));
  const lines = laws.flatMap((law) =>
    [Math.min(...law.x), Math.max(...law.x)].map((x) => ({ economy: law.condition, x, y: law.intercept + law.slope * x })),
  );
  return (
    <Figure
      title={title}
      caption={`Each point is a year. Slope: ${laws.map((law) => `${number(law.slope)} in ${law.condition}`).join(", ")}.`}
      legend={legend}
      data={data}
    >
      <Chart
        label={title}
        options={() => ({
          height: 260,
          x: { label: x, tickFormat: percent, ticks: 5 },
          y: { label: y, tickFormat: percent, ticks: 5, grid: true },
          color: scaleOf(legend),
          marks: [
            Plot.dot(data, { x: "x", y: "y", fill: "economy", fillOpacity: 0.45 }),
            Plot.line(lines, { x: "x", y: "y", z: "economy", stroke: "economy", strokeWidth: 2 }),
          ],
        })}
      />
    </Figure>
  );
}

const stances = new Map([
  ["agree", "var(--for2)"],
  ["neutral", grey],
  ["disagree", "var(--against2)"],
]);

const opinion: Headline[] = [
  ["Agree", "opinion.agree", percent],
  ["Neutral", "opinion.neutral", percent],
  ["Disagree", "opinion.disagree", percent],
  ["Interactions", "opinion.interactions", short],
  ["Changed a mind", "opinion.change_rate", percent],
];

export function Opinion({ moment }: { moment: Moment }) {
  return (
    <div class="stack">
      <Headlines moment={moment} headlines={opinion} />
      <Shares
        wide
        moment={moment}
        title={`Where ${number(moment.condition.agents)} people stand`}
        prefix="opinion"
        legend={stances}
      />
      <Trajectories moment={moment} metrics={["opinion.agree", "opinion.disagree", "opinion.change_rate"]} />
    </div>
  );
}
