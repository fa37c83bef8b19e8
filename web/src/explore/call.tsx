import { useState } from "preact/hooks";
import { api, query, reply } from "../api";
import { number, plain, words } from "../format";
import { useLoad } from "../load";
import { Check, Dialog } from "../ui/controls";
import { Facts } from "../ui/estimate";
import { Loaded } from "../ui/states";
import { go, Link } from "../url";

const agentLink = (agent: unknown, name?: string) =>
  typeof agent === "number" && <Link to={{ view: "agents", agent }}>{name ?? `agent ${agent}`}</Link>;

/** How a table shows the columns that lead somewhere, or hold JSON. */
export const cellsOf = {
  call: (call: unknown) => typeof call === "number" && <Link to={{ call }}>prompt</Link>,
  agent: agentLink,
  other: agentLink,
  action: (action: unknown) => words(plain(action)),
  data: (data: unknown) => plain(JSON.parse(plain(data))),
};

/** A request's messages, if it has them in the usual form. */
function messagesOf(request: string): { role: string; content: unknown }[] {
  try {
    const { system, messages } = JSON.parse(request) as { system?: unknown; messages?: { role: string; content: unknown }[] };
    return [...(system ? [{ role: "system", content: system }] : []), ...(messages ?? [])];
  } catch {
    return [];
  }
}

export function CallDialog({ file, call }: { file: string; call: number }) {
  const load = useLoad([], () => reply(api.GET("/api/call", query({ file, call }))));
  const [raw, setRaw] = useState(false);
  return (
    <Dialog title="The exact prompt and reply" close={() => go({ call: undefined })}>
      <Loaded load={load}>
        {(call) => {
          const messages = raw ? [] : messagesOf(call.request);
          const request = messages.length > 0 ? messages : [{ role: "request", content: call.request }];
          const parts = [...request, { role: "reasoning", content: call.reasoning }, { role: "reply", content: call.reply }];
          return (
            <div class="stack">
              <Facts
                facts={[
                  ["Model", call.model],
                  ["Decision", call.purpose],
                  ["Status", call.status],
                  ["Tokens", `${number(call.tokens_in)} in, ${number(call.tokens_out)} out`],
                ]}
              />
              <Check label="Show the whole request, as it was sent" value={raw} set={setRaw} />
              {parts
                .filter((part) => part.content)
                .map(({ role, content }, i) => (
                  <div key={i}>
                    <span class="eyebrow">{role}</span>
                    <pre dir="auto">{typeof content === "string" ? content : JSON.stringify(content, null, 2)}</pre>
                  </div>
                ))}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
