import { useEffect, useRef, useState } from "preact/hooks";
import { api, query, reply } from "./api";
import { type Load, useAction, useLoad } from "./load";

export interface TextFile extends Load<string> {
  edit: (text: string) => void;
  /** Resolves once the file holds the latest edit. */
  save: () => Promise<void>;
  unsaved: boolean;
  saveError?: string;
  /** Saves over whatever the file has become. */
  overwrite: () => void;
}

/** A file in the served folder, which is saved soon after each edit, and on leaving. */
export function useTextFile(path: string): TextFile {
  const load = useLoad([path], () => reply(api.GET("/api/text", query({ path }))));
  const [text, setText] = useState<string>();
  const [saved, setSaved] = useState<string>();
  const { current: file } = useRef({ text, version: "", saved, queue: Promise.resolve() });
  file.version ||= load.data?.version ?? "";

  const write = async () => {
    const { text, version } = file;
    if (text === file.saved || text === undefined) return;
    file.version = (await reply(api.PUT("/api/text", { ...query({ path }), body: { text, version } }))).version;
    setSaved((file.saved = text));
  };
  const save = () => (file.queue = file.queue.then(write, write));
  const saving = useAction(async (overwrite: boolean = false) => {
    if (overwrite) file.version = (await reply(api.GET("/api/text", query({ path })))).version;
    await save();
  });
  useEffect(() => {
    if (!saving.error) return;
    const ask = (event: Event) =>
      confirm(`Your changes to ${path} are not saved. Leave, and lose them?`) || event.preventDefault();
    addEventListener("leaving", ask);
    return () => removeEventListener("leaving", ask);
  }, [saving.error, path]);
  const { current: saveSoon } = useRef(saving.run);
  const unsaved = text !== saved;
  useEffect(() => {
    if (!unsaved) return;
    const timer = setTimeout(saveSoon, 500);
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      clearTimeout(timer);
      removeEventListener("beforeunload", warn);
    };
  }, [text, unsaved, saveSoon]);
  useEffect(() => saveSoon, [saveSoon]);
  return {
    ...load,
    data: text ?? load.data?.text,
    edit: (text) => setText((file.text = text)),
    save,
    unsaved,
    saveError: saving.error,
    overwrite: () => saving.run(true),
  };
}
