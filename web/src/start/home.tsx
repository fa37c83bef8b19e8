import { api, reply, type Schemas } from "../api";
import { useAction, useLoad } from "../load";
import { Chips, Empty, Failure, Loaded, StateBadge } from "../ui/states";
import { go, Link } from "../url";
import { Documents } from "./documents";

type Entry = Schemas["Entry"];

export function Home() {
  const library = useLoad(
    [],
    () => reply(api.GET("/api/library")),
    () => 3000,
  );
  const openSample = useAction(async () =>
    go({ file: (await reply(api.POST("/api/sample"))).path, view: "platform" }, { fresh: true }),
  );
  const copy = useAction(async (example: string) =>
    go({ study: (await reply(api.POST("/api/studies", { body: { example } }))).path }, { fresh: true }),
  );
  const sample = library.data?.sample;
  return (
    <>
      <div class="hero">
        <div>
          <h1>A laboratory for simulated societies</h1>
          <p class="lede">
            Describe people, a world and what happens to them. Watch them live it, question any of them, and get effects with
            intervals.
          </p>
          {sample && (
            <button class="card sample" onClick={() => openSample.run()} disabled={openSample.busy}>
              <span class="eyebrow">Look around first · no key needed</span>
              <strong>{sample.about}</strong>
              <span class="aside">
                Recorded from {sample.minds.join()}, a very small model. Read its personas, posts, reasons and prompts.
              </span>
            </button>
          )}
          <Failure message={openSample.error} />
        </div>
        <Documents />
      </div>
      <Loaded load={library}>
        {({ results, studies, examples }) => (
          <>
            <h2>Results</h2>
            {results.length === 0 && (
              <Empty>None yet in this folder. Run an example below; runs from the command line appear here too.</Empty>
            )}
            <div class="gallery">
              {results.map((entry) => (
                <Link key={entry.path} class="card" to={{ file: entry.path }} fresh>
                  <Summary entry={entry} />
                </Link>
              ))}
            </div>
            {studies.length > 0 && <h2>Your studies</h2>}
            <div class="gallery">
              {studies.map((entry) => (
                <Link key={entry.path} class="card" to={{ study: entry.path }} fresh>
                  <Summary entry={entry} />
                </Link>
              ))}
            </div>
            <h2>Start from an example</h2>
            <Failure message={copy.error} />
            <div class="gallery">
              {examples.map((entry) => (
                <button key={entry.path} class="card" disabled={copy.busy} onClick={() => copy.run(entry.path)}>
                  <Summary entry={entry} />
                </button>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function Summary({ entry }: { entry: Entry }) {
  return (
    <>
      <span class="heading">
        <strong dir="auto">{entry.path.replace(/\.(throng|ya?ml)$/, "")}</strong>
        {entry.state && <StateBadge state={entry.state} />}
      </span>
      <span class={entry.fault ? "about fault" : "about"} dir="auto">
        {entry.fault || entry.about}
      </span>
      {entry.state && entry.state !== "done" && <progress aria-label="Progress" value={entry.done} />}
      <Chips items={entry.state ? [...entry.worlds, ...entry.minds] : entry.worlds} />
    </>
  );
}
