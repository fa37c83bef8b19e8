import type { TextFile } from "../textfile";

export function Saving({ files }: { files: TextFile[] }) {
  const state = files.some((file) => file.saveError) ? "Not saved" : files.some((file) => file.unsaved) ? "Saving…" : "Saved";
  return (
    <span class="aside end" role="status">
      {state}
    </span>
  );
}

export function NotSaved({ files }: { files: TextFile[] }) {
  const failed = files.find((file) => file.saveError);
  if (!failed) return null;
  return (
    <div class="callout failure" role="alert">
      <p>{failed.saveError}</p>
      <button onClick={failed.overwrite}>Save mine over it</button>
    </div>
  );
}
