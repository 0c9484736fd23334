import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder, tempRepository } from "../../support/folders.ts";
import { peerModules } from "./agents.ts";

export const STEPS = 100;
const SOURCE_FILES = 2400;
const FLOOD_LINES = 2_000_000;

const range = (length: number) => Array.from({ length }, (_, index) => index);
export const lastLineOf = (file: number) => `end of ${file}.`;
export const needle = (step: number) => `plantedName${step}x`;
export const editedLine = (line: number, version: string) => `setting ${line} is ${version} here`;
export const EDITED = "fixtures/edited.txt";
export const unedited = range(200)
  .map((index) => `${editedLine(index + 1, "old")}\n`)
  .join("");

/** A git repository of real TypeScript, omp's own, with 2,000-line files to read and names to search for. */
export function createProject() {
  const root = join(peerModules, "@oh-my-pi");
  const sources = readdirSync(root, { recursive: true })
    .filter((path) => /\/src\/.*(?<!\.d)\.ts$/.test(path) && !path.includes("node_modules"))
    .sort()
    .slice(0, SOURCE_FILES);
  const files = Object.fromEntries(sources.map((path) => [path, readFileSync(join(root, path), "utf8")]));
  for (const step of range(STEPS)) {
    const lines = range(1999).map((line) => `file ${step} row ${line}`);
    files[`fixtures/read-${step}.txt`] = `${[...lines, lastLineOf(step)].join("\n")}\n`;
    for (const hit of range(4 + (step % 17)))
      files[sources[(step * 97 + hit * 131) % sources.length]] += `${needle(step)}();\n`;
  }
  return tempRepository({ ...files, [EDITED]: unedited });
}

/** 200 MB, outside the project. */
export function createFlood() {
  const path = join(tempFolder(), "flood.txt");
  writeFileSync(path, `${`${"0123456789".repeat(10).slice(1)}\n`.repeat(FLOOD_LINES)}the very end\n`);
  return path;
}
