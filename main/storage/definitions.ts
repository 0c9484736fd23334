import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { codeOf, messageOf } from "../protocol/errors.ts";

/** A Markdown file with optional YAML front matter, as agents, commands and skills are written. */
export type Definition<Fields> = Fields & { name: string; body: string };

export interface Definitions<Fields> {
  found: Definition<Fields>[];
  /** Why a file was left out. */
  problems: { name: string; text: string }[];
}

const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*(?:\n|$)/ms;

export function parseDefinition<Fields>(name: string, text: string, schema: z.ZodType<Fields>): Definition<Fields> {
  const match = text.startsWith("---") ? FRONT_MATTER.exec(text) : null;
  const checked = schema.safeParse(parse(withProseQuoted(match?.[1] ?? "")) ?? {});
  if (!checked.success) throw new Error(z.prettifyError(checked.error));
  return { name, ...checked.data, body: text.slice(match?.[0].length).trim() };
}

/** People write `description: Fix: all of it` and `argument-hint: [a] [b]`, which are not YAML as they stand. */
function withProseQuoted(frontMatter: string): string {
  const prose = /^(description|argument-hint):[^\S\n]+([^\s"'|>].*)$(?!\n[ \t]+\S)/gm;
  return frontMatter.replace(prose, (_, key, value) => `${key}: ${JSON.stringify(value.trim())}`);
}

/** The first line of a body, for one that has no description. */
export function headlineOf(body: string): string {
  return /^#*\s*(.*)/.exec(body)?.[1] ?? "";
}

/** Each `NAME.md` in a folder, which need not exist. */
export async function loadDefinitions<Fields>(
  folder: string,
  schema: z.ZodType<Fields>,
  read: (path: string) => Promise<string>,
): Promise<Definitions<Fields>> {
  const loaded: Definitions<Fields> = { found: [], problems: [] };
  const files = await readdir(folder).catch((error) => {
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") {
      loaded.problems.push({ name: basename(folder), text: messageOf(error) });
    }
    return [];
  });
  for (const file of files.filter((name) => /\.md$/i.test(name)).sort()) {
    const path = join(folder, file);
    const name = file.slice(0, -".md".length);
    try {
      loaded.found.push(parseDefinition(name, await read(path), schema));
    } catch (error) {
      loaded.problems.push({ name, text: `${path} was not loaded: ${messageOf(error)}` });
    }
  }
  return loaded;
}
