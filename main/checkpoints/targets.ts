import { existsSync, globSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder, tryRealPath } from "../approval/paths.ts";
import { hasOption, parseArguments } from "../approval/shell/options.ts";
import { type Command, programOf, type Step, type Word } from "../approval/shell/syntax.ts";

/** The real paths that a line says it writes. A folder stands for all that is in it. */
export interface Targets {
  paths: string[];
  /** The commands that may write more than that. */
  vague: Step[];
}

const WRITES_NOTHING = /^(echo|printf|sleep|cat|true|false|test|\[|:|pwd|ls|wait|exit|grep|head|tail|wc|seq|date)$/;
const REMOVES = /^(rm|rmdir|unlink)$/;
const COPIES = /^(cp|mv|ln)$/;
const WRITES_OPERANDS = /^(touch|mkdir|tee|chmod|truncate)$/;
const INTERPRETS = /^(python[\d.]*|node|ruby|perl)$/;
const REWRITES = /^(sed|perl|ruby|clang-format) (.* )?-\w*i|^(gofmt|shfmt) (.* )?-w| --(in-place|write|fix)\b/;
const MOST_MATCHES = 2000;

export function targetsOf(steps: readonly Step[], cwd: string): Targets {
  const targets: Targets = { paths: [], vague: [] };
  let folder: string | undefined = cwd;
  for (const step of steps.toSorted((a, b) => a.start - b.start)) {
    if (step.kind === "command" && programOf(step) === "cd") {
      const [to] = parseArguments(step.words.slice(1)).operands;
      const next: string | undefined = folder && to?.known ? tryRealPath(folder, to.text) : undefined;
      folder = next && (isFolder(next) || targets.paths.includes(next)) ? next : undefined;
      continue;
    }
    const { paths, isAll } = writtenBy(step, folder);
    targets.paths.push(...paths);
    if (!isAll) targets.vague.push(step);
  }
  return targets;
}

function writtenBy(step: Step, folder: string | undefined): { paths: string[]; isAll: boolean } {
  const isHarmless = step.kind === "command" ? WRITES_NOTHING.test(programOf(step)) : "writes" in step && !step.writes;
  if (isHarmless || !folder) return { paths: [], isAll: isHarmless };
  if (step.kind === "command") return writtenByCommand(step, folder);
  const paths = step.kind === "redirect" ? expand(step.target, folder) : undefined;
  return { paths: paths?.flatMap(throughLink) ?? [], isAll: paths !== undefined };
}

function writtenByCommand(command: Command, folder: string) {
  const program = programOf(command);
  const parsed = parseArguments(command.words.slice(1));
  const expanded = parsed.operands.map((word) => expand(word, folder));
  const operands = expanded.flatMap((paths) => paths ?? []);
  const isAll = !expanded.includes(undefined);
  if (REMOVES.test(program)) return { paths: operands, isAll };
  if (COPIES.test(program)) {
    const isPlain = isAll && operands.length > 1 && !hasOption(parsed, "-t -T -b --target-directory --parents");
    // The rest of the line may write through a new link.
    return { paths: isPlain ? copiesOf(program, operands) : [], isAll: isPlain && program !== "ln" };
  }
  // A folder that is already there would claim whatever the user saves in it.
  const files = operands.filter((path) => !isFolder(path)).flatMap(throughLink);
  if (WRITES_OPERANDS.test(program))
    return { paths: files, isAll: isAll && (program === "mkdir" || !operands.some(isFolder)) };
  if (rewrites(command)) {
    const keepsNoBackup = parsed.options.every(({ name }) => /^-[iErne]$/.test(name));
    const existing = files.filter(existsSync);
    return { paths: existing, isAll: isAll && program === "sed" && keepsNoBackup && existing.length > 0 };
  }
  const code = INTERPRETS.test(program) ? [...command.words, command.input].map((word) => word?.text).join("\n") : "";
  return { paths: targetsInCode(code, folder), isAll: false };
}

export function rewrites(command: Command): boolean {
  return REWRITES.test([programOf(command), ...command.words.slice(1, 24).map(({ text }) => text)].join(" "));
}

function copiesOf(program: string, operands: string[]): string[] {
  const [sources, [to = ""]] = [operands.slice(0, -1), operands.slice(-1)];
  const copies = isFolder(to) ? sources.map((from) => join(tryRealPath(to, ".") ?? to, basename(from))) : [to];
  return [...copies.flatMap(throughLink), ...(program === "mv" ? sources : [])];
}

/** The quoted file names in statements that write. */
export function targetsInCode(code: string, folder: string): string[] {
  return code
    .split(/[\n;]/)
    .filter((statement) => /write|append|["'][wa]b?["']|unlink|remove|rename/.test(statement))
    .flatMap((statement) => [...statement.matchAll(/["']([\p{L}\p{N}_./-]{1,200}\.\w{1,8})["']/gu)])
    .flatMap(([, name = ""]) => tryRealPath(folder, name) ?? []);
}

/** Undefined where that cannot be told. The last name is not followed, since `rm` takes the link itself. */
function expand({ known, glob, text }: Word, folder: string): string[] | undefined {
  if (!known || /(^|\/)\.\.?\/?$/.test(text)) return undefined;
  const names = glob ? globSync(text.replace(/\*+/g, "*"), { cwd: folder }) : [text];
  // What matches nothing now may match what the line makes first.
  if (names.length === 0 || names.length > MOST_MATCHES) return undefined;
  return names.map((name) =>
    join(tryRealPath(folder, dirname(name)) ?? resolve(folder, dirname(name)), basename(name)),
  );
}

function throughLink(path: string): string[] {
  return [...new Set([path, tryRealPath(dirname(path), basename(path)) ?? path])];
}
