import { useMemo } from "preact/hooks";
import { isMap, isSeq } from "yaml";
import { api, query, reply, type Schemas } from "../api";
import { useAction, useLoad } from "../load";
import { changed } from "../study/document";
import { useTextFile } from "../textfile";
import { NotSaved, Saving } from "../ui/saving";
import { Cautions, Failure, Loaded, Waiting } from "../ui/states";
import { go, Link } from "../url";
import { Knowledge, type KnowledgeGraph } from "./knowledge";
import { type Account, Personas } from "./personas";

/** A scenario that is drafted from documents: as it appears, and then to edit. */
export function Scenario({ folder }: { folder: string }) {
  const draft = useLoad(
    [],
    () => reply(api.GET("/api/drafts", query({ folder }))),
    (draft) => (draft?.state === "working" ? 400 : undefined),
  );
  return (
    <>
      <h1 dir="auto">{folder}</h1>
      <Loaded load={draft}>
        {(draft) => (
          <div class="stack">
            <Cautions
              lines={["Agents stand for those whom the documents name. All that they say is simulated speech.", ...draft.notes]}
            />
            {draft.state === "working" && <Appearing draft={draft} />}
            {draft.state === "done" && <Editing folder={folder} />}
            <Failure message={draft.error} />
            {draft.state === "failed" && (
              <p>
                <Link to={{}} fresh>
                  Start again
                </Link>{" "}
                with the same folder, and no finished call is repeated.
              </p>
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}

/** A file's JSON, or undefined if there is none yet. */
const useJson = <T,>(text: string | undefined) => useMemo(() => (text ? (JSON.parse(text) as T) : undefined), [text]);

const written = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

function Appearing({ draft }: { draft: Schemas["Draft"] }) {
  const graph = useJson<KnowledgeGraph>(draft.graph);
  const people = useJson<Account[]>(draft.people);
  return (
    <>
      <div class="card">
        <Waiting>{draft.stage ? `Asking the model: ${draft.stage} ${draft.done} of ${draft.calls}` : "Reading"}</Waiting>
        <progress aria-label="This stage" value={draft.done} max={draft.calls || 1} />
      </div>
      {graph && <Knowledge graph={graph} />}
      {people?.[0] && <Personas people={people} />}
    </>
  );
}

function Editing({ folder }: { folder: string }) {
  const graphFile = useTextFile(`${folder}/graph.json`);
  const peopleFile = useTextFile(`${folder}/people.json`);
  const followsFile = useTextFile(`${folder}/follows.jsonl`);
  const studyFile = useTextFile(`${folder}/study.yaml`);
  const files = [graphFile, peopleFile, followsFile, studyFile];
  const graph = useJson<KnowledgeGraph>(graphFile.data);
  const people = useJson<Account[]>(peopleFile.data);
  const remove = ({ name }: Account) => {
    const isTheirs = (line: string) => line !== "" && Object.values(JSON.parse(line) as object).includes(name);
    followsFile.edit(
      (followsFile.data ?? "")
        .split("\n")
        .filter((line) => !isTheirs(line))
        .join("\n"),
    );
    studyFile.edit(
      changed(studyFile.data ?? "", (study) => {
        const timeline = study.get("timeline");
        if (isSeq(timeline))
          timeline.items = timeline.items.filter(
            (entry) => !isMap(entry) || ![entry.get("agent"), entry.getIn(["with", "from"])].includes(name),
          );
      }),
    );
    peopleFile.edit(written(people?.filter((account) => account.name !== name)));
  };
  const next = useAction(async () => {
    await Promise.all(files.map((file) => file.save()));
    go({ study: `${folder}/study.yaml` }, { fresh: true });
  });
  return (
    <>
      <div class="row">
        <p class="lede" dir="auto">
          {graph?.question}
        </p>
        <Saving files={files} />
        <button class="primary" onClick={() => next.run()}>
          Set up the study
        </button>
      </div>
      <NotSaved files={files} />
      <Failure message={next.error ?? followsFile.error ?? studyFile.error} />
      <Loaded load={graphFile}>
        {() => graph && <Knowledge graph={graph} edit={(graph) => graphFile.edit(written(graph))} />}
      </Loaded>
      <Loaded load={peopleFile}>
        {() =>
          people && (
            <Personas
              people={people}
              edit={(people) => peopleFile.edit(written(people))}
              remove={files.some((file) => file.data === undefined) ? undefined : remove}
            />
          )
        }
      </Loaded>
    </>
  );
}
