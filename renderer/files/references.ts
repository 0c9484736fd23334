export interface FileSpot {
  path: string;
  line?: number;
  column?: number;
}

/** A place in a text that names a line of a file. */
export interface Reference extends FileSpot {
  start: number;
  end: number;
}

const LETTER = String.raw`[\p{L}\p{N}_@+~.-]`;
const NAME = String.raw`${LETTER}{0,120}\.\p{L}\w{0,11}|Makefile|Dockerfile`;
const FOLDERS = String.raw`(?:[A-Z]:\\|/)?(?:(?:${LETTER}{1,120}|\[[\w.]{1,40}\]|\(\w{1,40}\))[/\\]){0,24}`;
const NUMBER = String.raw`[1-9]\d{0,8}`;

/** `a.ts:3:7`, tsc's `a.ts(3,7)`, Python's `"a.py", line 3`, and the `[a.ts#TAG]` above numbered lines. */
const REFERENCE = new RegExp(
  [
    String.raw`(?<!${LETTER}|[/\\])(?<path>${FOLDERS}(?:${NAME}))(?::(?<line>${NUMBER})(?::(?<column>${NUMBER}))?|\((?<tscLine>${NUMBER}),\d+\))`,
    String.raw`(?<=File ")(?<quoted>[^"<\n]{1,400})", line (?<quotedLine>${NUMBER})`,
    String.raw`(?<=^\[)(?<tagged>[^\n]{1,400}?)(?=#[0-9A-F]{3,}\](?:\n\W?(?<firstLine>${NUMBER}))?)`,
  ].join("|"),
  "gmu",
);
const HOST_NAME = /^\/?[^/\\]*\.(com|org|net|io|dev|app|local|internal|test)$/i;
const LONGEST_TEXT = 200_000;

export function referencesIn(text: string): Reference[] {
  if (text.length > LONGEST_TEXT) return [];
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, index, groups = {} }) => {
    const path = groups.path ?? groups.quoted ?? groups.tagged ?? "";
    const line = Number(groups.line ?? groups.tscLine ?? groups.quotedLine ?? groups.firstLine) || undefined;
    const column = Number(groups.column) || undefined;
    return HOST_NAME.test(path) ? [] : { path, line, column, start: index, end: index + whole.length };
  });
}

/** A name typed in the finder or a link's address, with `:3`, `:3:7` or `#L3` after it or not. */
export function spotOf(text: string): FileSpot {
  const [ending = "", line, column] = /(?::|#L)(\d{1,9})(?::(\d{1,9})|-L?\d+)?$/.exec(text) ?? [];
  const path = text.slice(0, text.length - ending.length);
  return { path, line: Number(line) || undefined, column: Number(column) || undefined };
}
