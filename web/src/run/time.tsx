import { useEffect, useState } from "preact/hooks";
import { go } from "../url";
import { clock, type Moment } from "./moment";

/** Chooses the run and the step. At its end, the slider follows a run that is under way. */
export function TimeBar({ moment: { study, status, run, condition, at } }: { moment: Moment }) {
  const [playing, setPlaying] = useState(false);
  const last = Math.max(run.steps_done - 1, 0);
  const moveTo = (step: number) => go({ step: step < last ? step : undefined }, { replace: true });
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => (at.step < last ? go({ step: at.step + 1 }, { replace: true }) : setPlaying(false)), 600);
    return () => clearTimeout(timer);
  }, [playing, at.step, last]);
  const play = () => {
    if (!playing && at.step === last) moveTo(0);
    setPlaying(!playing);
  };
  return (
    <div class="time" role="group" aria-label="Time">
      {status.runs.length > 1 && (
        <select aria-label="Run" value={run.id} onChange={(event) => go({ run: event.currentTarget.value, post: undefined })}>
          {status.runs.slice(0, 2000).map(({ id, condition, seed }) => (
            <option key={id} value={id}>
              {study.conditions[condition]?.label}, seed {seed}
            </option>
          ))}
        </select>
      )}
      <button disabled={last === 0} onClick={play}>
        {playing ? "Halt" : "Play"}
      </button>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`step ${at.step}, ${clock(condition, at.step)}`}
        max={last}
        value={at.step}
        onInput={(event) => moveTo(event.currentTarget.valueAsNumber)}
      />
      <p>
        <strong>Step {at.step}</strong> <span class="aside">{clock(condition, at.step)}</span>
      </p>
    </div>
  );
}
