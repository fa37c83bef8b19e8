import type { Schemas } from "../api";

interface Props {
  text: string;
  edit: (text: string) => void;
  fault?: Schemas["Fault"];
}

/** A study's YAML. A hidden copy of its lines lies under the text, to number them and mark the faulty one. */
export function Source({ text, edit, fault }: Props) {
  return (
    <div class="source">
      <ol aria-hidden="true">
        {text.split("\n").map((line, i) => (
          <li key={i} class={i + 1 === fault?.line ? "faulty" : undefined} data-fault={fault?.message}>
            <span>{line}</span>
          </li>
        ))}
      </ol>
      <textarea
        aria-label="The study, as YAML"
        aria-invalid={fault !== undefined}
        spellcheck={false}
        value={text}
        onInput={(event) => edit(event.currentTarget.value)}
      />
    </div>
  );
}
