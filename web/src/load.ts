import { useEffect, useRef, useState } from "preact/hooks";

export interface Load<T> {
  data?: T;
  error?: string;
  busy: boolean;
  reload: () => void;
}

/** The milliseconds that all requests have taken since the last wait for a poll began. */
let spent = 0;

const messageOf = (fault: unknown): string => (fault instanceof Error ? fault.message : String(fault));

/**
 * Fetches again whenever the key changes, and keeps the last data meanwhile. One request is
 * under way at a time, so that a dragged slider cannot pile work on the server. again gives the
 * milliseconds until the data is to be fetched anew; ten times what the page's requests
 * have taken is added to that, to spare a running study.
 */
export function useLoad<T>(
  key: unknown[],
  fetch: () => Promise<T>,
  again?: (data: T | undefined) => number | undefined,
): Load<T> {
  const [round, setRound] = useState(0);
  const wanted = JSON.stringify([key, round]);
  const [state, setState] = useState<{ key?: string; data?: T; error?: string }>({});
  const underWay = useRef(false);
  useEffect(() => {
    if (underWay.current || state.key === wanted) return;
    underWay.current = true;
    const start = performance.now();
    const settle = (result: { data?: T; error?: string }) => {
      underWay.current = false;
      spent += performance.now() - start;
      setState((last) => ({ data: last.data, ...result, key: wanted }));
    };
    fetch().then(
      (data) => settle({ data }),
      (fault) => settle({ error: messageOf(fault) }),
    );
  });
  const wait = state.key === wanted ? again?.(state.data) : undefined;
  useEffect(() => {
    if (wait === undefined) return;
    const timer = setTimeout(() => setRound((n) => n + 1), Math.min(wait + 10 * spent, 15_000));
    spent = 0;
    return () => clearTimeout(timer);
  }, [wait, state]);
  return { data: state.data, error: state.error, busy: state.key !== wanted, reload: () => setRound((n) => n + 1) };
}

export interface Action<T, Args extends unknown[]> {
  run: (...args: Args) => void;
  result?: T;
  error?: string;
  busy: boolean;
}

/** Something that the user sets off. */
export function useAction<T, Args extends unknown[]>(act: (...args: Args) => Promise<T>): Action<T, Args> {
  const [state, setState] = useState<Omit<Action<T, Args>, "run">>({ busy: false });
  const run = (...args: Args) => {
    setState({ busy: true });
    act(...args).then(
      (result) => setState({ result, busy: false }),
      (fault) => setState({ error: messageOf(fault), busy: false }),
    );
  };
  return { ...state, run };
}

/** A value, once it has stayed the same for a while. */
export function useSettled<T>(value: T, milliseconds: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
