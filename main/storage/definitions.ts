import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { codeOf, messageOf } from "../protocol/errors.ts";

/** A Markdown file with optional YAML front matter, as agents, commands and skills are written. */
export type Definition<Fields> = Fields & { name: string; body: string };

export interface Definitions<Fields> {
  found: Definition<Fields>[];
  /** Why a file was left out. */
  problems: string[];
}

const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*(?:\n|$)/ms;

export function parseDefinition<Fields>(name: string, text: string, schema: z.ZodType<Fields>): Definition<Fields> {
  const match = text.startsWith("---") ? FRONT_MATTER.exec(text) : null;
  const checked = schema.safeParse(parse(match?.[1] ?? "") ?? {});
  if (!checked.success) throw new Error(z.prettifyError(checked.error));
  return { name, ...checked.data, body: text.slice(match?.[0].length).trim() };
}

/** Each `NAME.md` in a folder, which need not exist. */
export async function loadDefinitions<Fields>(
  folder: string,
  schema: z.ZodType<Fields>,
  read: (path: string) => Promise<string>,
): Promise<Definitions<Fields>> {
  const loaded: Definitions<Fields> = { found: [], problems: [] };
  const files = await readdir(folder).catch((error) => {
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") loaded.problems.push(messageOf(error));
    return [];
  });
  for (const file of files.filter((name) => /\.md$/i.test(name)).sort()) {
    const path = join(folder, file);
    try {
      loaded.found.push(parseDefinition(file.slice(0, -".md".length), await read(path), schema));
    } catch (error) {
      loaded.problems.push(`${path} was not loaded: ${messageOf(error)}`);
    }
  }
  return loaded;
}
