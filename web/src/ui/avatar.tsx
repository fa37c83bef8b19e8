import { palette } from "./figure";

export function Avatar({ name, id }: { name: string; id: number }) {
  const initials = name
    .replace(/^user(?=\d)/, "")
    .split(/\s+/, 2)
    .map((word) => (/^\d+$/.test(word) ? word.slice(-2) : [...word][0]));
  return (
    <span class="avatar" aria-hidden="true" style={{ "--tint": palette[id % palette.length] }}>
      {initials}
    </span>
  );
}
