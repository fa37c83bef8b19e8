import type { FunctionComponent } from "preact";
import { api, query, reply } from "../api";
import { Agents } from "../explore/agents";
import { Ask } from "../explore/ask";
import { CallDialog } from "../explore/call";
import { City } from "../explore/city";
import { Data } from "../explore/data";
import { Network } from "../explore/network";
import { Platform } from "../explore/platform";
import { Results } from "../explore/results";
import { Economy, Opinion } from "../explore/worlds";
import { count } from "../format";
import { useLoad } from "../load";
import { Tabs } from "../ui/controls";
import { Provenance } from "../ui/figure";
import { Cautions, Chips, Empty, Failure, Loaded, Waiting } from "../ui/states";
import { useUrl, wholeIn } from "../url";
import { type Moment, momentOf, platformsOf } from "./moment";
import { Steering } from "./steering";
import { TimeBar } from "./time";

interface View {
  name: string;
  Body: FunctionComponent<{ moment: Moment }>;
  suits?: (moment: Moment) => boolean;
  /** It reads rows of single agents, which record: metrics leaves out. */
  personal?: boolean;
}

const having = (world: string) => (moment: Moment) => moment.condition.worlds.includes(world);

const views: View[] = [
  { name: "Results", Body: Results },
  { name: "Platform", Body: Platform, personal: true, suits: (moment) => platformsOf(moment.condition).length > 0 },
  { name: "City", Body: City, suits: having("city") },
  { name: "Economy", Body: Economy, suits: having("economy") },
  { name: "Opinion", Body: Opinion, suits: having("opinion") },
  {
    name: "Network",
    Body: Network,
    personal: true,
    suits: (moment) => moment.condition.worlds.some((world) => world !== "economy"),
  },
  { name: "Agents", Body: Agents, personal: true },
  { name: "Ask", Body: Ask },
  { name: "Data", Body: Data },
];

export function RunPage({ file }: { file: string }) {
  const url = useUrl();
  const moving = ["running", "pausing", "elsewhere"];
  const status = useLoad(
    [],
    () => reply(api.GET("/api/status", query({ file }))),
    (status) => (moving.includes(status?.state ?? "") ? 500 : 4000),
  );
  const study = useLoad([status.data?.runs.length], () => reply(api.GET("/api/study", query({ file }))));
  const moment = study.data && status.data && momentOf(file, study.data, status.data, url);
  if (!moment) return <Loaded load={status}>{() => <Loaded load={study}>{() => <Waiting />}</Loaded>}</Loaded>;

  const offered = views.filter((view) => view.suits?.(moment) ?? true);
  const view: View = offered.find((view) => view.name.toLowerCase() === url.view) ?? { name: "Results", Body: Results };
  const { name, about, minds, notice } = moment.study;
  const call = wholeIn(url.call);
  return (
    <Provenance.Provider value={`Simulated; mind: ${minds.join(" and ")}.`}>
      <div class="title">
        <div>
          <h1 dir="auto">{name}</h1>
          <p class="lede" dir="auto">
            {about}
          </p>
          <Chips
            items={[
              `mind: ${minds.join(", ")}`,
              count(moment.condition.agents, "agent"),
              count(moment.status.runs.length, "run"),
            ]}
          />
        </div>
        <Steering moment={moment} refresh={() => (status.reload(), study.reload())} />
      </div>
      <Failure message={status.error} />
      <Cautions lines={[notice]} />
      <Tabs
        label="Views"
        tabs={offered.map(({ name }) => ({ name, to: { view: name.toLowerCase() }, current: name === view.name }))}
      />
      <h2 class="unseen">{view.name}</h2>
      {view.personal && moment.condition.record === "metrics" ? (
        <Empty>This study has record: metrics, which keeps nothing of single agents. Run it with record: all to see this.</Empty>
      ) : view.personal && moment.run.steps_done === 0 ? (
        <Empty>This run has yet to finish a step.</Empty>
      ) : (
        <view.Body key={view.name} moment={moment} />
      )}
      {call !== undefined && <CallDialog key={call} file={file} call={call} />}
      <TimeBar moment={moment} />
    </Provenance.Provider>
  );
}
