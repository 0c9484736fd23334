import { type Document, isMap, isNode, isScalar, LineCounter, type Node, parseDocument, visit } from "yaml";
import { UsageError } from "../protocol/errors.ts";
import type { SettingsProblem } from "../protocol/methods/settings.ts";
import { isToolName } from "../protocol/settings/approvals.ts";
import { isObject } from "../protocol/settings/fields.ts";
import { type Settings, settingsRoot, settingsSchema } from "../protocol/settings/index.ts";
import { pathAsWritten, respell, withoutLegacyKeys } from "./spelling.ts";

/** Warnings are off because they would print part of the file. Repeated keys are found by `brokenReference`. */
export const YAML_OPTIONS = { merge: true, uniqueKeys: false, logLevel: "error" } as const;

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
const MOST_ALIASES = 100;

/** No message quotes a value, since it may be a key. */
export function parseSettings(file: string, text: string): ParsedSettings {
  const lines = new LineCounter();
  const document = parseDocument(text, { ...YAML_OPTIONS, lineCounter: lines, prettyErrors: false });
  const at = (offset: number, message: string, fatal: boolean) => ({
    file,
    message: `line ${lines.linePos(offset).line}: ${message}`,
    fatal,
  });
  const syntax = syntaxError(document);
  if (syntax) return { written: {}, problems: [at(...(noBreakSpace(text) ?? syntax), true)] };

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

type Fault = [offset: number, message: string];

function syntaxError(document: Document): Fault | undefined {
  const [error] = document.errors;
  if (!error) return brokenReference(document);
  let [offset] = error.pos;
  // An unclosed quote is noticed where the text runs out, far from where it opened.
  if (error.code === "MISSING_CHAR") {
    visit(document, {
      Scalar(_, { range, type }) {
        if (range && type?.startsWith("QUOTE") && range[0] < offset && range[1] >= offset) offset = range[0];
      },
    });
  }
  return [offset, error.message.replace(/: ["'].*/s, "")];
}

/** They come with text copied from a web page, and the parser's own message would not point to them. */
function noBreakSpace(text: string): Fault | undefined {
  const offset = text.search(/^ *\u00a0|(?<=^ *[\w.-]+:)\u00a0/m);
  return offset === -1 ? undefined : [offset, "A no-break space stands where YAML needs a plain space"];
}

/** The parser's own checks for repeated keys and unknown aliases take quadratic time. */
function brokenReference(document: Document): Fault | undefined {
  const faults: Fault[] = [];
  const anchors = new Set<string>();
  let aliases = 0;
  const fault = (node: Node, message: string) => faults.push([node.range?.[0] ?? 0, message]);
  visit(document, {
    Alias(_, alias) {
      if (!anchors.has(alias.source)) fault(alias, "Put quotes around a value that starts with *");
      if (++aliases === MOST_ALIASES) fault(alias, `A file takes fewer than ${MOST_ALIASES} aliases`);
    },
    Value(_, node) {
      if (node.anchor) anchors.add(node.anchor);
      const seen = new Set<string>();
      for (const key of isMap(node) ? node.items.map((pair) => pair.key).filter(isScalar) : []) {
        if (seen.has(String(key))) fault(key, `${nameOf([String(key)])} is written twice`);
        seen.add(String(key));
      }
    },
  });
  return faults[0];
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
