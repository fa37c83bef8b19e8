import { useState } from "preact/hooks";
import { address, api, query, reply } from "../api";
import { useLoad } from "../load";
import type { Moment } from "../run/moment";
import { Input, Submit } from "../ui/controls";
import { Card } from "../ui/figure";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/table";
import { go, useUrl } from "../url";

export function Data({ moment: { at } }: { moment: Moment }) {
  const { file } = at;
  const sql = useUrl().sql ?? `SELECT name, value FROM metrics WHERE run = ${at.run} AND step = ${at.step}`;
  const [typed, setTyped] = useState<string>();
  const table = useLoad([sql], () => reply(api.POST("/api/sql", { ...query({ file }), body: { sql } })));
  const names = useLoad([], () => reply(api.GET("/api/tables", query({ file }))));
  return (
    <div class="split">
      <Card title="Query" caption="One read-only SELECT, for at most 10 seconds and 1,000 rows.">
        <Submit class="stack sql" act={() => (go({ sql: typed ?? sql }), setTyped(undefined), table.reload())}>
          <Input label="SQL" lines={4} value={typed ?? sql} set={setTyped} />
          <button class="primary start" disabled={table.busy}>
            Run the query
          </button>
        </Submit>
        <Loaded load={table}>
          {(table) => (table.rows.length > 0 ? <Table title="Query" first={25} exact {...table} /> : <Empty>No rows.</Empty>)}
        </Loaded>
      </Card>
      <Card title="Download" caption="Each table whole, as CSV.">
        <Loaded load={names}>
          {(names) => (
            <ul class="downloads">
              {names.map((name) => (
                <li key={name}>
                  <a href={address("/api/table", { file, name })} download>
                    {name}
                  </a>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
        <a href={address("/api/report", { file })} download={`${file.replace(/^.*\/|\.throng$/g, "")}.html`}>
          The report, as one page
        </a>
      </Card>
    </div>
  );
}
