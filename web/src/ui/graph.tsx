import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { useMemo, useRef, useState } from "preact/hooks";
import { useWidth } from "./figure";

export interface Dot {
  id: string;
  label: string;
  colour: string;
  /** Its area, against the others'. */
  weight: number;
}

/** Joins two dots, by their places in the list. */
export interface Tie {
  source: number;
  target: number;
  count: number;
}

interface Spot {
  x: number;
  y: number;
}

/** Lays dots out by forces, from where they last were, and fits them to a box. */
function layOut(dots: Dot[], ties: Tie[], width: number, height: number, last: Map<string, Spot>) {
  const largest = Math.min(46, 8 + Math.sqrt((width * height) / dots.length) / 5);
  const heaviest = Math.max(...dots.map((dot) => dot.weight));
  const nodes = dots.map((dot) => ({
    x: NaN,
    y: NaN,
    ...last.get(dot.id),
    radius: Math.max(3, largest * Math.sqrt(dot.weight / heaviest)),
  }));
  const room = Math.sqrt((width * height) / dots.length);
  const known = nodes.filter((node) => !Number.isNaN(node.x)).length / nodes.length;
  forceSimulation(nodes)
    .alpha(known > 0.7 ? 0.4 : 1)
    .force("ties", forceLink(ties.map((tie) => ({ ...tie }))).distance(room * 0.9))
    .force("apart", forceManyBody().strength(-(room ** 2) / 22))
    .force(
      "room",
      forceCollide<(typeof nodes)[number]>((node) => node.radius + room / 8),
    )
    .force("x", forceX().strength((0.1 * height) / width))
    .force("y", forceY().strength((0.1 * width) / height))
    .stop()
    .tick(140);
  nodes.forEach(({ x, y }, i) => last.set(dots[i]?.id ?? "", { x, y }));
  const fit = (axis: "x" | "y", length: number, margin: number) => {
    const [low, high] = [Math.min(...nodes.map((node) => node[axis])), Math.max(...nodes.map((node) => node[axis]))];
    return (value: number) => (high > low ? margin + ((value - low) / (high - low)) * (length - 2 * margin) : length / 2);
  };
  const [fitX, fitY] = [fit("x", width, largest + 30), fit("y", height, largest + 18)];
  return nodes.map((node) => ({ x: fitX(node.x), y: fitY(node.y), radius: node.radius }));
}

/** Picks, in order of preference, the labels that overlap no earlier one. */
function legible(order: number[], boxOf: (i: number) => Spot & { width: number }): number[] {
  const kept: number[] = [];
  for (const i of order) {
    const box = boxOf(i);
    const clashes = (other: Spot & { width: number }) =>
      Math.abs(other.x - box.x) < (other.width + box.width) / 2 + 4 && Math.abs(other.y - box.y) < 15;
    if (kept.length < 30 && !kept.map(boxOf).some(clashes)) kept.push(i);
  }
  return kept;
}

const clip = (label: string) => (label.length > 28 ? `${label.slice(0, 27)}…` : label);

interface Props {
  label: string;
  dots: Dot[];
  ties: Tie[];
  selected?: number;
  select?: (dot: number) => void;
}

/** A network, in which the dot that is pointed at or selected shows its own ties. */
export function Graph({ label, dots, ties, selected, select }: Props) {
  const [holder, width] = useWidth();
  const height = Math.min(560, Math.max(380, width * 0.7));
  const last = useRef(new Map<string, Spot>());
  const spots = useMemo(() => (width > 0 ? layOut(dots, ties, width, height, last.current) : []), [dots, ties, width, height]);
  const [pointed, setPointed] = useState<number>();
  const focus = [pointed, selected].find((i) => i !== undefined && i < dots.length);
  const touches = (tie: Tie) => tie.source === focus || tie.target === focus;
  const near = new Set([focus, ...ties.filter(touches).flatMap((tie) => [tie.source, tie.target])]);
  const lit = (i: number) => focus === undefined || near.has(i);
  const rank = (i: number) => (i === focus ? Infinity : (dots[i]?.weight ?? 0));
  const boxOf = (i: number) => {
    const { x = 0, y = 0, radius = 0 } = spots[i] ?? {};
    const wide = 6.4 * clip(dots[i]?.label ?? "").length;
    return { x: Math.min(Math.max(x, wide / 2), width - wide / 2), y: y + radius + 12, width: wide };
  };
  const busiest = Math.max(4, ...ties.map((tie) => tie.count));
  return (
    <div ref={holder} class="graph">
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
        {ties.map((tie, i) => (
          <line
            key={i}
            class={touches(tie) ? "lit" : focus === undefined ? undefined : "dim"}
            x1={spots[tie.source]?.x}
            y1={spots[tie.source]?.y}
            x2={spots[tie.target]?.x}
            y2={spots[tie.target]?.y}
            stroke-width={0.5 + (dots.length > 40 ? 2.5 : 7) * (tie.count / busiest)}
          />
        ))}
        {spots.map(({ x, y, radius }, i) => (
          <circle
            key={dots[i]?.id}
            class={lit(i) ? undefined : "dim"}
            cx={x}
            cy={y}
            r={radius}
            fill={dots[i]?.colour}
            onPointerEnter={() => setPointed(i)}
            onPointerLeave={() => setPointed(undefined)}
            onClick={() => select?.(i)}
          />
        ))}
        {legible(
          [...spots.keys()].filter(lit).sort((a, b) => rank(b) - rank(a)),
          boxOf,
        ).map((i) => (
          <text key={i} x={boxOf(i).x} y={boxOf(i).y} text-anchor="middle">
            {clip(dots[i]?.label ?? "")}
          </text>
        ))}
      </svg>
    </div>
  );
}
