import { useMemo, useState } from "preact/hooks";
import { isMap } from "yaml";
import { api, reply, upload } from "../api";
import { useAction, useLoad, useSettled } from "../load";
import { type TextFile, useTextFile } from "../textfile";
import { Tabs } from "../ui/controls";
import { NotSaved, Saving } from "../ui/saving";
import { Failure, Loaded } from "../ui/states";
import { Link, useUrl } from "../url";
import { changed, inline, parse } from "./document";
import { type Editing, Part } from "./form";
import { Launch } from "./launch";
import { Source } from "./source";

export function Editor({ path }: { path: string }) {
  const file = useTextFile(path);
  return <Loaded load={file}>{(text) => <Study path={path} file={file} text={text} />}</Loaded>;
}

function Study({ path, file, text }: { path: string; file: TextFile; text: string }) {
  const asYaml = useUrl().as === "yaml";
  const fields = useLoad([], () => reply(api.GET("/api/form")));
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const adding = useAction((added: File) => upload(folder + added.name, added));
  const settled = useSettled(text, 300);
  const verdict = useLoad([settled, adding.result], () => reply(api.POST("/api/check", { body: { path, text: settled } })));
  const document = useMemo(() => parse(text), [text]);
  const readable = document.errors.length === 0 && isMap(document.contents);
  const [refusal, setRefusal] = useState("");
  const edit: Editing["edit"] = (change) => {
    try {
      file.edit(changed(text, change));
      setRefusal("");
    } catch {
      setRefusal("Another part of the study shares this one, so change it as YAML.");
    }
  };
  const form: Editing = { document, edit, fault: verdict.data?.fault };
  return (
    <>
      <h1 dir="auto">{inline(document.get("name", true)) || path}</h1>
      <div class="split editor">
        <div class="stack">
          <div class="row">
            <Tabs
              small
              label="Edit as"
              tabs={[
                { name: "Form", to: { as: undefined }, current: !asYaml },
                { name: "YAML", to: { as: "yaml" }, current: asYaml },
              ]}
            />
            {folder && document.has("graph") && (
              <Link to={{ draft: folder.slice(0, -1) }} fresh>
                Graph and personas
              </Link>
            )}
            <Saving files={[file]} />
          </div>
          <NotSaved files={[file]} />
          <Failure message={refusal} />
          {asYaml || !readable ? (
            <Source text={text} edit={file.edit} fault={form.fault} />
          ) : (
            <Loaded load={fields}>
              {(field) => (
                <div class="card">
                  <Part form={form} field={field} path={[]} name="the study" />
                </div>
              )}
            </Loaded>
          )}
          <label class="drop">
            <input type="file" onChange={({ currentTarget: { files } }) => files?.[0] && adding.run(files[0])} />
            <span>
              {adding.result
                ? `Added. Name it in the study as ${adding.result.slice(folder.length)}`
                : "Drop a table, map or picture here, for the study to use"}
            </span>
          </label>
          <Failure message={adding.error} />
        </div>
        <Launch path={path} text={text} save={file.save} verdict={verdict} form={readable ? form : undefined} />
      </div>
    </>
  );
}
