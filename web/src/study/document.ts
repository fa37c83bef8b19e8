import { type Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";

export type Path = (string | number)[];

/** Every value stays text, as it does for Throng, so that an edit leaves the others as they were written. */
export const parse = (text: string): Document => parseDocument(text, { schema: "failsafe" });

const style = { lineWidth: 0, flowCollectionPadding: false };

/** A YAML text after a change. Its comments are kept. */
export function changed(text: string, change: (document: Document) => void): string {
  const document = parse(text);
  change(document);
  return document.toString(style);
}

/** Sets a value. A key on the way that has none, or a blank one, becomes a mapping. */
export function put(document: Document, path: Path, value: unknown): void {
  for (let depth = 1; depth < path.length; depth++) {
    const parent = path.slice(0, depth);
    if (!isCollection(document.getIn(parent))) document.setIn(parent, document.createNode({}, { flow: true }));
  }
  document.setIn(path, typeof value === "object" && !isNode(value) ? document.createNode(value, { flow: true }) : value);
}

export const keysOf = (node: unknown): string[] => (isMap(node) ? node.items.map(({ key }) => String(key)) : []);

/** A node on one line. */
export function inline(node: unknown): string {
  if (isScalar(node)) return String(node.value);
  if (!isMap(node) && !isSeq(node)) return "";
  const document = parse("");
  return Object.assign(document, { contents: document.createNode(node.toJSON(), { flow: true }) })
    .toString(style)
    .trim();
}

/** The list or mapping that a line spells, or else the line as text. */
export function fromInline(line: string): unknown {
  const document = parse(line);
  return /^\s*[[{]/.test(line) && document.errors.length === 0 ? document.contents : line;
}
