import { useState } from "preact/hooks";
import { isMap } from "yaml";
import { api, reply, type Schemas } from "../api";
import { count, number } from "../format";
import { type Load, useAction } from "../load";
import { Check, Input, ModelInput } from "../ui/controls";
import { Estimate } from "../ui/estimate";
import { Cautions, Failure, Loaded, Notes, Waiting } from "../ui/states";
import { go } from "../url";
import { inline, put } from "./document";
import type { Editing } from "./form";

interface Props {
  path: string;
  text: string;
  save: () => Promise<void>;
  verdict: Load<Schemas["Verdict"]>;
  /** Undefined while the text is not YAML. */
  form?: Editing;
}

/** The way from a study to a run: its check, model, estimate and budget. */
export function Launch({ path, text, save, verdict, form }: Props) {
  const [paused, setPaused] = useState(false);
  const body = { path, text };
  const trial = useAction(() => reply(api.POST("/api/doctor", { body })));
  const estimate = useAction(async () => ({ text, estimate: await reply(api.POST("/api/estimate", { body })) }));
  const run = useAction(async () => {
    await save();
    go({ file: (await reply(api.POST("/api/runs", { body: { path, paused } }))).path }, { fresh: true });
  });
  const bind = (...keys: string[]) => ({
    value: inline(form?.document.getIn(keys, true)),
    set: (value: string) =>
      form?.edit((document) => {
        if (value !== "") put(document, keys, value);
        else if (isMap(document.getIn(keys.slice(0, -1)))) document.deleteIn(keys);
      }),
  });
  const model = bind("mind", "model");
  const usesModel = !["", "rules"].includes(model.value);
  const faulty = verdict.data?.fault !== undefined;
  return (
    <aside class="card stack launch" aria-label="Run the study">
      <Loaded load={verdict}>{(verdict) => <Verdict verdict={verdict} />}</Loaded>
      <ModelInput hint="rules" {...model} />
      <p class="aside">
        {usesModel
          ? "A key is read from the server’s environment, and never reaches this page."
          : "Rules are a baseline that needs no model. What they show follows from their assumptions."}
      </p>
      {usesModel && (
        <div class="pair">
          <Input label="Most dollars" numeric hint="no cap" {...bind("mind", "budget", "usd")} />
          <Input label="Most calls" numeric hint="no cap" {...bind("mind", "budget", "calls")} />
        </div>
      )}
      <div class="row">
        {usesModel && (
          <button disabled={faulty || trial.busy} onClick={() => trial.run()}>
            Test the model
          </button>
        )}
        <button disabled={faulty || estimate.busy} onClick={() => estimate.run()}>
          Estimate
        </button>
        {(trial.busy || estimate.busy) && <Waiting>Working</Waiting>}
      </div>
      {trial.result?.map((found) => (
        <div key={found.model} class={found.valid === found.asked ? "callout good" : "callout caution"}>
          <p>
            {found.model} gave {found.valid} valid answers of {found.asked}, in {number(found.seconds)} s each.{" "}
            {found.remedy && `To do better, ${found.remedy}.`}
          </p>
          <code>{found.sample}</code>
        </div>
      ))}
      {estimate.result?.text === text && <Estimate estimate={estimate.result.estimate} />}
      <Failure message={run.error ?? trial.error ?? estimate.error} />
      <Check label="Pause after the first step" value={paused} set={setPaused} />
      <button class="primary" disabled={faulty || run.busy} onClick={() => run.run()}>
        {run.busy ? "Starting…" : "Run"}
      </button>
    </aside>
  );
}

function Verdict({ verdict: { fault, ...found } }: { verdict: Schemas["Verdict"] }) {
  if (fault)
    return <Failure message={[fault.line > 0 && `Line ${fault.line}`, fault.key, fault.message].filter(Boolean).join(": ")} />;
  return (
    <>
      <div class="callout good" role="status">
        <p>
          <strong>{found.partial ? "No faults so far." : "No faults."}</strong> {count(found.agents, "agent")},{" "}
          {count(found.steps, "step")}, {count(found.runs, "run")}.
          {found.partial && " A study this large is checked in full when it starts."}
        </p>
      </div>
      <Cautions lines={found.cautions} />
      <Notes lines={found.notes} />
    </>
  );
}
