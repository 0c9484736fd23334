import { statSync } from "node:fs";
import { isNode, LineCounter, parseDocument, visit } from "yaml";
import { messageOf } from "../protocol/errors.ts";
import type { SettingsProblem } from "../protocol/methods/settings.ts";
import { isToolName } from "../protocol/settings/approvals.ts";
import { type Settings, settingsSchema } from "../protocol/settings/index.ts";
import { readIfPresent } from "./files.ts";

const MAX_BYTES = 1024 * 1024;

export interface ParsedSettings {
  /** As written, without defaults. Empty when a problem is fatal. */
  written: Record<string, unknown>;
  /** Absent when a problem is fatal. */
  settings?: Settings;
  problems: SettingsProblem[];
}

export function parseSettings(file: string, text: string): ParsedSettings {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number, message: string, fatal: boolean) => ({
    file,
    message: `line ${lines.linePos(offset).line}: ${message}`,
    fatal,
  });
  const about = (path: readonly PropertyKey[], message: string, fatal: boolean) => {
    const nodes = path.map((_, depth) => document.getIn(path.slice(0, depth + 1), true));
    const offset = nodes.findLast(isNode)?.range?.[0] ?? 0;
    return at(offset, `${path.join(".") || "the file"}: ${message}`, fatal);
  };
  const [syntax] = document.errors;
  if (syntax) {
    // An unclosed quote is noticed at the end of the file, far from where it opened.
    const unclosed = syntax.code === "MISSING_CHAR" ? lastScalarStart(text, syntax.pos[0]) : undefined;
    return { written: {}, problems: [at(unclosed ?? syntax.pos[0], syntax.message, true)] };
  }
  const written = withoutNulls(document.toJS() ?? {});
  const checked = settingsSchema.safeParse(written);
  if (!checked.success) {
    return { written: {}, problems: checked.error.issues.map((issue) => about(issue.path, issue.message, true)) };
  }
  const unknown = unknownKeys(written, checked.data).map((path) => about(path, "unknown key, ignored", false));
  const misnamed = unknownTools(checked.data).map((path) => about(path, "no tool has this name, ignored", false));
  return { written: written as Record<string, unknown>, settings: checked.data, problems: [...unknown, ...misnamed] };
}

function unknownTools({ tools, projects }: Settings): string[][] {
  const under = (path: string[], approval: object) =>
    Object.keys(approval).flatMap((key) => (isToolName(key) ? [] : [[...path, "tools", "approval", key]]));
  const saved = Object.entries(projects).flatMap(([path, own]) => under(["projects", path], own.tools.approval));
  return [...under([], tools.approval), ...saved];
}

function lastScalarStart(text: string, before: number): number | undefined {
  let start: number | undefined;
  visit(parseDocument(text), {
    Scalar(_, { range, type }) {
      if (range && type?.startsWith("QUOTE") && range[0] < before && range[1] >= before) start = range[0];
    },
  });
  return start;
}

/** A key with nothing after it, as when its children are commented out, counts as absent. */
function withoutNulls(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withoutNulls);
  if (!isObject(data)) return data;
  const present = Object.entries(data).filter(([, value]) => value !== null);
  return Object.fromEntries(present.map(([key, value]) => [key, withoutNulls(value)]));
}

function unknownKeys(written: unknown, known: unknown, path: string[] = []): string[][] {
  if (!isObject(written) || !isObject(known)) return [];
  return Object.entries(written).flatMap(([key, value]) =>
    key in known ? unknownKeys(value, known[key], [...path, key]) : [[...path, key]],
  );
}

function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null;
}

/** One config.yml, parsed again only when it has changed. */
export class SettingsFile {
  #stamp: string | undefined;
  #parsed: ParsedSettings = { written: {}, problems: [] };

  constructor(readonly path: string) {}

  read(): ParsedSettings {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      const stamp = stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "absent";
      if (stamp === this.#stamp) return this.#parsed;
      if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) throw new Error("it must be a file of at most 1 MiB");
      this.#parsed = parseSettings(this.path, this.text());
      this.#stamp = stamp;
      return this.#parsed;
    } catch (error) {
      return { written: {}, problems: [{ file: this.path, message: messageOf(error), fatal: true }] };
    }
  }

  text(): string {
    return readIfPresent(this.path)?.toString() ?? "";
  }
}
