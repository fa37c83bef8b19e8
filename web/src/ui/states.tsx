import type { ComponentChildren } from "preact";
import type { Schemas } from "../api";
import { sentence } from "../format";
import type { Load } from "../load";

export function Failure({ message, retry }: { message?: string; retry?: () => void }) {
  if (!message) return null;
  return (
    <div class="callout failure" role="alert">
      <p>{message}</p>
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

export function Cautions({ lines }: { lines: string[] }) {
  const shown = lines.filter(Boolean);
  if (shown.length === 0) return null;
  return (
    <div class="callout caution">
      {shown.map((line) => (
        <p key={line}>{sentence(line)}</p>
      ))}
    </div>
  );
}

export function Notes({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <details class="notes">
      <summary>How the study was read ({lines.length})</summary>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </details>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }) => <p class="empty">{children}</p>;

export const Waiting = ({ children = "Loading" }: { children?: ComponentChildren }) => (
  <p class="waiting" role="status">
    {children}
  </p>
);

/** Shows a load's data, or that it is awaited or has failed. */
export function Loaded<T>({ load, children }: { load: Load<T>; children: (data: T) => ComponentChildren }) {
  if (load.error) return <Failure message={load.error} retry={load.reload} />;
  return load.data === undefined ? <Waiting /> : <>{children(load.data)}</>;
}

const stateNames = { elsewhere: "running elsewhere", done: "finished" } as Partial<Record<string, string>>;

export const StateBadge = ({ state }: { state: Schemas["Status"]["state"] }) => (
  <span class={`badge ${state}`}>{stateNames[state] ?? state}</span>
);

export const Chips = ({ items }: { items: string[] }) => (
  <span class="chips">
    {items.map((item) => (
      <span key={item}>{item}</span>
    ))}
  </span>
);
