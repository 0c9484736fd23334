import { type Document, isAlias, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { UsageError } from "../protocol/errors.ts";
import type { SettingsProblem } from "../protocol/methods/settings.ts";
import { isToolName } from "../protocol/settings/approvals.ts";
import { isObject } from "../protocol/settings/fields.ts";
import { type Settings, settingsRoot, settingsSchema } from "../protocol/settings/index.ts";
import { pathAsWritten, respell, withoutLegacyKeys } from "./settings-spelling.ts";

export interface ParsedSettings {
  /** The YAML's data, untouched. Absent when it is not YAML. */
  raw?: unknown;
  /** The same in the schema's spelling, without defaults. */
  written: Record<string, unknown>;
  /** Absent when a problem is fatal. */
  settings?: Settings;
  problems: SettingsProblem[];
}

const MOST_PROBLEMS = 20;

/** No message quotes a value, since it may be a key. */
export function parseSettings(file: string, text: string): ParsedSettings {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: "error" });
  const at = (offset: number, message: string, fatal: boolean) => ({
    file,
    message: `line ${lines.linePos(offset).line}: ${message}`,
    fatal,
  });
  const syntax = syntaxError(document);
  if (syntax) return { written: {}, problems: [at(...syntax, true)] };

  const raw = document.toJS() ?? {};
  const asWritten = (path: readonly PropertyKey[]) => pathAsWritten(settingsRoot, raw, path.map(String));
  const about = (path: readonly PropertyKey[], message: string, fatal: boolean) =>
    at(offsetOf(document, asWritten(path)), `${nameOf(path)}: ${message}`, fatal);
  const sourceAt = (path: string[]) => {
    const node = document.getIn(asWritten(path), true);
    return isScalar(node) ? node.source : undefined;
  };
  const written = withoutLegacyKeys(respell(settingsRoot, raw, sourceAt)) as ParsedSettings["written"];
  const { data: settings, error } = settingsSchema.safeParse(written);
  const findings = settings ? ignoredKeys(written, settings) : error.issues;
  const problems = findings.slice(0, MOST_PROBLEMS).map(({ path, message }) => about(path, message, !settings));
  return { raw, written, settings, problems };
}

function syntaxError(document: Document): [offset: number, message: string] | undefined {
  const [error] = document.errors;
  let found: [number, string] | undefined = error && [error.pos[0], error.message.replace(/: ["'].*/s, "")];
  visit(document, (_, node) => {
    if (!isNode(node) || !node.range) return;
    const [start, end] = node.range;
    if (!found && isAlias(node) && !node.resolve(document))
      found = [start, "Put quotes around a value that starts with *"];
    // An unclosed quote is noticed where the text runs out, far from where it opened.
    const isQuoted = isScalar(node) && node.type?.startsWith("QUOTE");
    if (found && error?.code === "MISSING_CHAR" && isQuoted && start < found[0] && end >= found[0]) found[0] = start;
  });
  return found;
}

/** Where the deepest part of the path that exists is written. */
function offsetOf(document: Document, path: string[]): number {
  const nodes = path.map((key, depth) => {
    const parent = document.getIn(path.slice(0, depth), true);
    if (!isMap(parent)) return document.getIn(path.slice(0, depth + 1), true);
    return parent.items.find((pair) => String(pair.key) === key)?.key;
  });
  return nodes.findLast(isNode)?.range?.[0] ?? 0;
}

/** Without a space after its colon, `{apiKey:sk-…}` is all one key. */
function nameOf(path: readonly PropertyKey[]): string {
  return path.map((key) => String(key).replace(/^(\w\w+[:= ]).+/s, "$1…")).join(".") || "the file";
}

function ignoredKeys(written: unknown, settings: Settings) {
  const unknown = unknownKeys(written, settings).map((path) => ({
    path,
    message: `unknown key, ignored${path.at(-1)?.includes(".") ? ". Nest its parts, each on a line of its own" : ""}`,
  }));
  return [...unknown, ...unknownTools(settings).map((path) => ({ path, message: "no tool has this name, ignored" }))];
}

function unknownKeys(written: unknown, known: unknown, path: string[] = []): string[][] {
  if (!isObject(written) || !isObject(known)) return [];
  return Object.entries(written).flatMap(([key, value]) =>
    Object.hasOwn(known, key) ? unknownKeys(value, known[key], [...path, key]) : [[...path, key]],
  );
}

function unknownTools({ tools, projects }: Settings): string[][] {
  const under = (path: string[], approval: object) =>
    Object.keys(approval).flatMap((key) => (isToolName(key) ? [] : [[...path, "tools", "approval", key]]));
  const saved = Object.entries(projects).flatMap(([path, own]) => under(["projects", path], own.tools.approval));
  return [...under([], tools.approval), ...saved];
}

export function refuseFatal(problems: SettingsProblem[]): void {
  const fatal = problems.filter((problem) => problem.fatal);
  if (fatal.length > 0) throw new UsageError(fatal.map(({ file, message }) => `${file}, ${message}`).join("\n"));
}
