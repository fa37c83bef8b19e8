import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { number, plain, words } from "../format";
import { downloadTable } from "./download";

interface Props {
  title: string;
  columns: string[];
  rows: unknown[][];
  /** The server left rows out. */
  more?: boolean;
  /** Draws the cells of some columns. */
  cells?: Partial<Record<string, (value: unknown) => ComponentChildren>>;
  first?: number;
  /** Numbers are shown as they are, and not rounded. */
  exact?: boolean;
}

export function Table({ title, columns, rows, more, cells = {}, first = 12, exact }: Props) {
  const [shown, setShown] = useState(first);
  const numeric = columns.map((name, i) => !cells[name] && rows.some((row) => typeof row[i] === "number"));
  return (
    <>
      <div class="scroll" role="group" aria-label={title} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((name, i) => (
                <th key={i} scope="col" class={numeric[i] ? "numeric" : undefined}>
                  {words(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, r) => (
              <tr key={r}>
                {columns.map((name, i) => (
                  <td key={i} dir="auto" class={numeric[i] ? "numeric" : undefined}>
                    {exact && typeof row[i] === "number" ? row[i] : (cells[name] ?? plain)(row[i])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row aside">
        {shown < rows.length && (
          <button class="quiet" onClick={() => setShown(shown * 5)}>
            Show more of the {number(rows.length)}
          </button>
        )}
        {more && <span>Only the first {number(rows.length)} rows were read.</span>}
        <button class="quiet end" aria-label={`CSV of ${title}`} onClick={() => downloadTable(title, [columns, ...rows])}>
          CSV
        </button>
      </div>
    </>
  );
}

/** A table's rows as records, for a chart. */
export const recordsOf = ({ columns, rows }: Pick<Props, "columns" | "rows">): Record<string, unknown>[] =>
  rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
