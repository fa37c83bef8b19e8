import * as Plot from "@observablehq/plot";
import { api, query, reply, type Schemas } from "../api";
import { number, percent, sentence, short } from "../format";
import { type Load, useLoad } from "../load";
import type { Moment } from "../run/moment";
import { Chart, Figure, type Legend, legendOf, scaleOf } from "../ui/figure";
import { Empty, Loaded } from "../ui/states";

type Series = Schemas["Series"];

export const useSeries = ({ at: { file }, progress }: Moment, metric: string[]): Load<Series[]> =>
  useLoad([metric, progress], async () => (metric.length > 0 ? reply(api.GET("/api/series", query({ file, metric }))) : []));

export const conditionLegend = (moment: Moment): Legend => legendOf(moment.study.conditions.map((condition) => condition.label));

/** A series' latest value by a step. */
export const valueAt = (series: Series | undefined, step: number): number | undefined =>
  series?.points.findLast((point) => point.step <= step)?.value;

const tick = (x: number) => (Math.abs(x) >= 10_000 ? short(x) : number(x));

const steps = (moment: Moment): Plot.ScaleOptions => ({
  label: "step",
  domain: [0, Math.max(moment.run.steps - 1, 1)],
  ticks: Math.min(moment.run.steps - 1, 6),
  tickFormat: "d",
});

const now = (moment: Moment) =>
  Plot.ruleX([moment.at.step], { stroke: "var(--ink)", strokeDasharray: "3 3", strokeOpacity: 0.6 });

/** A chart for each of the metrics that has been measured, with a line for each condition. */
export function Trajectories({ moment, metrics }: { moment: Moment; metrics: string[] }) {
  const known = metrics.filter((metric) => moment.study.metrics.some(({ name }) => name === metric)).slice(0, 40);
  const load = useSeries(moment, known);
  return (
    <Loaded load={load}>
      {(all) => {
        const measured = Map.groupBy(
          all.filter((series) => series.points.length > 0),
          (series) => series.metric,
        );
        if (measured.size === 0) return <Empty>Nothing has been measured yet.</Empty>;
        return (
          <div class="grid">
            {[...measured].map(([metric, series]) => (
              <Trajectory key={metric} moment={moment} metric={metric} series={series} />
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}

function Trajectory({ moment, metric, series }: { moment: Moment; metric: string; series: Series[] }) {
  const legend = conditionLegend(moment);
  const data = series.flatMap(({ condition, points }) =>
    points.map((point) => ({ condition: moment.study.conditions[condition]?.label, ...point })),
  );
  const about = sentence(moment.study.metrics.find(({ name }) => name === metric)?.about ?? "");
  const banded = data.filter((point) => point.low !== null);
  const line = { x: "step", y: "value", z: "condition" };
  return (
    <Figure
      title={metric}
      caption={`${about}.${banded.length > 0 ? " Bands are 95% intervals over seeds." : ""}`}
      legend={legend}
      data={data}
    >
      <Chart
        label={`${metric} by step`}
        options={() => ({
          marginLeft: 48,
          x: steps(moment),
          y: { label: null, grid: true, ticks: 5, tickFormat: tick },
          color: scaleOf(legend),
          marks: [
            Plot.areaY(banded, {
              x: "step",
              y1: "low",
              y2: "high",
              z: "condition",
              fill: "condition",
              fillOpacity: 0.5 / (2 + series.length),
            }),
            now(moment),
            Plot.lineY(data, { ...line, stroke: "condition", strokeWidth: 2 }),
            data.length <= 12 * series.length ? Plot.dot(data, { ...line, fill: "condition" }) : null,
            Plot.tip(data, Plot.pointer({ ...line, stroke: "condition", fill: "var(--card)" })),
          ],
        })}
      />
    </Figure>
  );
}

interface SharesProps {
  moment: Moment;
  title: string;
  /** The metrics are this, a dot and each name in the legend. */
  prefix: string;
  legend: Legend;
  wide?: boolean;
}

/** Shares that add up, by step, in the chosen run's condition. */
export function Shares({ moment, title, prefix, legend, wide }: SharesProps) {
  const load = useSeries(
    moment,
    [...legend.keys()].slice(0, 40).map((name) => `${prefix}.${name}`),
  );
  const own = load.data?.filter((series) => series.condition === moment.run.condition) ?? [];
  const nameOf = (series: Series) => series.metric.slice(prefix.length + 1);
  const data = own.flatMap((series) => series.points.map(({ step, value }) => ({ step, name: nameOf(series), share: value })));
  const latest = own.flatMap((series) => {
    const share = valueAt(series, moment.at.step);
    return share === undefined ? [] : `${percent(share)} ${nameOf(series)}`;
  });
  const few = data.length <= 16 * legend.size;
  const stack = { x: "step", y: "share", z: "name", fill: "name", order: [...legend.keys()] };
  return (
    <Figure
      title={title}
      wide={wide}
      legend={legend}
      data={data}
      caption={latest.length > 0 ? `By step ${moment.at.step} in ${moment.condition.label}: ${latest.join(", ")}.` : undefined}
    >
      <Loaded load={load}>
        {() =>
          data.length === 0 ? (
            <Empty>It has not been measured yet.</Empty>
          ) : (
            <Chart
              label={`${title}, by step`}
              options={() => ({
                height: wide ? 320 : 210,
                x: few ? { label: "step", type: "band", padding: 0.25 } : steps(moment),
                y: { label: null, tickFormat: "%", ticks: 5 },
                color: scaleOf(legend),
                marks: few ? [Plot.barY(data, { ...stack, inset: 0.5 })] : [Plot.areaY(data, stack), now(moment)],
              })}
            />
          )
        }
      </Loaded>
    </Figure>
  );
}
