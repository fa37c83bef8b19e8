import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";

/** The page's state. In a change, undefined removes a key. */
export type Url = Partial<Record<string, string>>;
export type Change = Record<string, string | number | undefined>;

function hrefOf(change: Change, fresh = false): string {
  const search = new URLSearchParams(fresh ? "" : location.search);
  for (const [key, value] of Object.entries(change)) {
    if (value === undefined) search.delete(key);
    else search.set(key, String(value));
  }
  return search.size > 0 ? `/?${search}` : "/";
}

/** Changes the address. A fresh one keeps nothing of the last, and can be refused by a listener for "leaving"; and one that replaces adds nothing to the history. */
export function go(change: Change, { fresh = false, replace = false } = {}): void {
  if (fresh && !dispatchEvent(new Event("leaving", { cancelable: true }))) return;
  history[replace ? "replaceState" : "pushState"](null, "", hrefOf(change, fresh));
  dispatchEvent(new PopStateEvent("popstate"));
}

export function useUrl(): Url {
  const [, setSearch] = useState(location.search);
  useEffect(() => {
    const follow = () => setSearch(location.search);
    addEventListener("popstate", follow);
    follow();
    return () => removeEventListener("popstate", follow);
  }, []);
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** A whole number in the address, if it has one there. */
export const wholeIn = (text: string | undefined): number | undefined =>
  /^\d{1,9}$/.test(text ?? "") ? Number(text) : undefined;

interface LinkProps {
  to: Change;
  fresh?: boolean;
  current?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function Link({ to, fresh, current, children, ...rest }: LinkProps) {
  useUrl();
  const follow = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to, { fresh });
  };
  return (
    <a href={hrefOf(to, fresh)} aria-current={current ? "page" : undefined} onClick={follow} {...rest}>
      {children}
    </a>
  );
}
