import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { attempt } from "../../protocol/errors.ts";

// After a restart the model still believes that it is where it last went. Variables are not saved: they may be secret.
const FILE = "shell.json";

const saved = z.object({ version: z.literal(1), cwd: z.string().min(1) });

export function loadCwd(directory: string): string | undefined {
  return attempt(() => saved.parse(JSON.parse(readFileSync(join(directory, FILE), "utf8"))).cwd);
}

export function saveCwd(directory: string, cwd: string): void {
  try {
    writeFileSync(join(directory, FILE), JSON.stringify({ version: 1, cwd }));
  } catch {
    // The command has run, and its result matters more.
  }
}
