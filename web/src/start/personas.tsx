import { useState } from "preact/hooks";
import { count, sentence, words } from "../format";
import { useAction } from "../load";
import { Avatar } from "../ui/avatar";
import { Dialog, Input, numberIn, Submit } from "../ui/controls";
import { Chips, Failure } from "../ui/states";

/** A row of people.json. */
export interface Account {
  name: string;
  role: string;
  persona: string;
  persona_source: string;
  interested_topics?: string[];
  [column: string]: unknown;
}

interface Props {
  people: Account[];
  edit?: (people: Account[]) => void;
  remove?: (account: Account) => void;
}

export function Personas({ people, edit, remove }: Props) {
  const [shown, setShown] = useState(24);
  const [editing, setEditing] = useState(-1);
  const edited = people[editing];
  return (
    <section>
      <h2>{count(people.length, "persona")}</h2>
      <div class="gallery">
        {people.slice(0, shown).map((account, i) => (
          <article key={account.name + account.persona_source} class="card persona">
            <div class="heading">
              <Avatar name={account.name} id={i} />
              <h3 dir="auto">{account.name}</h3>
              {edit && (
                <button class="quiet" aria-label={`Edit ${account.name}`} onClick={() => setEditing(i)}>
                  Edit
                </button>
              )}
            </div>
            <p class="about" dir="auto">
              {account.persona}
            </p>
            <Chips items={[account.role, `by ${account.persona_source}`]} />
          </article>
        ))}
      </div>
      {shown < people.length && <button onClick={() => setShown(shown * 4)}>Show more</button>}
      {edited && (
        <Dialog title={edited.name} close={() => setEditing(-1)}>
          <PersonaForm
            account={edited}
            keep={(account) => (edit?.(people.with(editing, account)), setEditing(-1))}
            remove={remove && (() => (remove(edited), setEditing(-1)))}
          />
        </Dialog>
      )}
    </section>
  );
}

const texts = ["persona", "prior_stance", "personal_stakes", "communication_style"];
const lists = ["reaction_triggers", "interested_topics"];
const numbers = ["stance", "activity_level", "posts_per_day", "response_delay", "influence", "followers"];

function PersonaForm({ account, keep, remove }: { account: Account; keep: (account: Account) => void; remove?: () => void }) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const submit = useAction(() =>
    Promise.resolve().then(() => {
      const valueOf = (key: string, text: string) =>
        numbers.includes(key) ? numberIn(text, words(key)) : lists.includes(key) ? text.split(/\s*;\s*/) : text;
      const changes = Object.fromEntries(Object.entries(typed).map(([key, text]) => [key, valueOf(key, text)]));
      const rewritten = Object.keys(typed).some((key) => !numbers.includes(key));
      keep({ ...account, ...changes, persona_source: rewritten ? "you" : account.persona_source });
    }),
  );
  const bind = (key: string) => ({
    label: sentence(words(key)),
    value: typed[key] ?? [account[key]].flat().join("; "),
    set: (text: string) => setTyped({ ...typed, [key]: text }),
  });
  return (
    <Submit class="stack" act={submit.run}>
      {[...texts, ...lists].map((key) => (
        <Input key={key} lines={key === "persona" ? 5 : undefined} {...bind(key)} />
      ))}
      <div class="pair">
        {numbers.map((key) => (
          <Input key={key} numeric hint={key === "stance" ? "from -1 to 1; drawn if blank" : undefined} {...bind(key)} />
        ))}
      </div>
      <Failure message={submit.error} />
      <div class="row">
        <button class="primary">Keep</button>
        {remove && (
          <button type="button" class="end" onClick={remove}>
            Remove, with its scripted posts
          </button>
        )}
      </div>
    </Submit>
  );
}
