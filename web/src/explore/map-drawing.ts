import type { Schemas } from "../api";
import { resolve } from "../ui/download";
import { grey, type Legend } from "../ui/figure";

/** What is seen of a town: the metres at the centre, and pixels to the metre. */
export interface Camera {
  x: number;
  y: number;
  scale: number;
  width: number;
  height: number;
}

/** The names of residents' states, by number. */
export const states = [
  "walking",
  "cycling",
  "in a car",
  "on a bus",
  "in a car",
  "in a car",
  "at home",
  "at home",
  "at work or school",
  "out",
  "in a shelter",
  "at a gathering",
  "on a tram",
  "on the metro",
  "on a train",
  "on a ferry",
];

const travels = (state: number) => state < 6 || state >= 12;

/** A state's entry in the legend, where all public transport is one. */
const entry = (name: string) => (name.startsWith("on ") ? "on public transport" : name);

export const legend: Legend = new Map([
  ["at home", "var(--edge)"],
  ["at work or school", "var(--series5)"],
  ["out", "var(--series3)"],
  ["walking", "var(--series0)"],
  ["cycling", "var(--series6)"],
  ["in a car", "var(--series2)"],
  ["on public transport", "var(--series4)"],
  ["in a shelter", "var(--series7)"],
  ["at a gathering", "var(--against1)"],
]);

export const overlays: Legend = new Map([
  ["slow road", "var(--series1)"],
  ["closed road", "var(--ink)"],
  ["infected in the last week (ring)", "var(--bad)"],
]);

/** A camera that takes in all but the outermost of some points. */
export function overview(points: number[][], width: number, height: number): Camera {
  const extent = (axis: number) => {
    const values = points.map((point) => point[axis] ?? 0).sort((a, b) => a - b);
    const [low = 0, high = 0] = [values[Math.floor(0.01 * values.length)], values[Math.floor(0.99 * values.length)]];
    return { middle: (low + high) / 2, length: Math.max(high - low, 200) };
  };
  const [across, up] = [extent(0), extent(1)];
  return { x: across.middle, y: up.middle, scale: 0.9 * Math.min(width / across.length, height / up.length), width, height };
}

export const project = ({ x, y, scale, width, height }: Camera, [east = 0, north = 0]: number[]): [number, number] => [
  width / 2 + (east - x) * scale,
  height / 2 - (north - y) * scale,
];

type Pen = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

function stroke(pen: Pen, camera: Camera, stretches: number[][], colour: string, width: number): void {
  pen.beginPath();
  for (const stretch of stretches) {
    pen.moveTo(...project(camera, stretch));
    pen.lineTo(...project(camera, stretch.slice(2)));
  }
  Object.assign(pen, { strokeStyle: resolve(colour), lineWidth: width, lineCap: "round" }).stroke();
}

/** The streets and a scale bar, drawn once for each camera. */
export function drawTown({ streets, credit }: Schemas["Town"], camera: Camera): OffscreenCanvas {
  const canvas = new OffscreenCanvas(camera.width * devicePixelRatio, camera.height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { fillStyle: resolve("var(--land)") }).fillRect(0, 0, camera.width, camera.height);
  [0.4, 0.9, 1.8].forEach((width, kind) =>
    stroke(
      pen,
      camera,
      streets.filter((street) => street[4] === kind),
      "var(--street)",
      width,
    ),
  );
  const metres = 10 ** Math.floor(Math.log10(160 / camera.scale));
  Object.assign(pen, { fillStyle: resolve("var(--muted)"), font: "11px sans-serif" }).fillRect(
    12,
    camera.height - 26,
    metres * camera.scale,
    2,
  );
  pen.fillText(`${metres < 1000 ? `${metres} m` : `${metres / 1000} km`}   ${credit}`, 12, camera.height - 10);
  return canvas;
}

/** Draws a frame, with residents a part of the way from where an earlier one had them. */
export function drawFrame(pen: Pen, camera: Camera, frame: Schemas["Frame"], earlier: number[][], part: number): void {
  stroke(
    pen,
    camera,
    frame.jams.filter((jam) => jam[4] !== 0),
    "var(--series1)",
    3.5,
  );
  stroke(
    pen,
    camera,
    frame.jams.filter((jam) => jam[4] === 0),
    "var(--ink)",
    1.6,
  );
  const ill = new Set(frame.infected.filter(([, days = 0]) => days < 7).map(([agent]) => agent));
  const size = frame.residents.length > 300 ? 2.4 : 3.6;
  const colours = states.map((state) => resolve(legend.get(entry(state)) ?? grey));
  Object.assign(pen, { strokeStyle: resolve("var(--bad)"), lineWidth: 1.5 });
  for (const moving of [false, true]) {
    frame.residents.forEach((resident, agent) => {
      const [, , state = 0] = resident;
      if (travels(state) !== moving) return;
      const [[x, y], [fromX, fromY]] = [project(camera, resident), project(camera, earlier[agent] ?? resident)];
      const circle = (radius: number) => (
        pen.beginPath(),
        pen.arc(fromX + (x - fromX) * part, fromY + (y - fromY) * part, radius, 0, 2 * Math.PI)
      );
      circle(size * (moving ? 1.5 : 1));
      Object.assign(pen, { fillStyle: colours[state] }).fill();
      if (!ill.has(agent)) return;
      circle(size + 4);
      pen.stroke();
    });
  }
}
