import { isDeepStrictEqual } from "node:util";
import systemPrompt from "../../resources/prompts/system.md?raw";
import type { Entry, EntryOf } from "../protocol/entries.ts";
import type { Model } from "../providers/provider.ts";
import type { KeyFilter } from "../storage/key-filter.ts";
import { specOf } from "./arguments.ts";
import { loadInstructions } from "./instructions.ts";
import type { Tool } from "./tool.ts";
import type { Transcript } from "./transcript.ts";

const SYSTEMS: Record<string, string> = { darwin: "macOS", win32: "Windows", linux: "Linux" };

/** Returns the setup for the coming turn. It is logged anew only if it changed, for that costs the provider's cache. */
export async function prepareSetup(
  transcript: Transcript,
  model: Model,
  tools: readonly Tool[],
  featureSections: readonly string[],
  { home, keyFilter }: { home: string; keyFilter(): KeyFilter },
): Promise<EntryOf<"setup">> {
  const { project } = transcript.state;
  const { files, problems } = await loadInstructions(project, home);
  const sections = [
    systemPrompt.trim(),
    `Project folder: ${project}\nSystem: ${SYSTEMS[process.platform] ?? process.platform}`,
    ...featureSections.map((section) => section.trim()),
    ...files.map(
      ({ path, text }) => `Follow these instructions from ${path}:\n<instructions>\n${text}\n</instructions>`,
    ),
  ];
  const wanted = {
    type: "setup" as const,
    model: model.ref,
    project,
    takesImages: model.takesImages,
    ...(model.contextWindow && { contextWindow: model.contextWindow }),
    ...(model.ref !== transcript.state.model && { planning: true }),
    system: keyFilter().hide(sections.join("\n\n")).toWellFormed(),
    tools: tools.map(specOf),
    instructionFiles: files.map(({ path }) => path),
    gaps: gapsIn(transcript.state.entries),
  };
  for (const text of problems) {
    const told = transcript.state.entries.some((entry) => entry.type === "notice" && entry.text === text);
    if (!told) transcript.append({ type: "notice", level: "warning", text });
  }
  const current = lastSetup(transcript.state.entries);
  if (current?.project && current.project !== project) {
    const text = `The project moved from ${current.project} to ${project}. Earlier paths under the old folder now lie under the new one. Read a file again before editing it.`;
    transcript.append({ type: "notice", level: "info", text, forModel: true });
  }
  if (current && isDeepStrictEqual(current, { ...current, ...wanted })) return current;
  return transcript.append(wanted);
}

function gapsIn(branch: readonly Entry[]): number {
  const ids = new Set(branch.map(({ id }) => id));
  return branch.filter(({ parentId }) => parentId !== null && !ids.has(parentId)).length;
}

export function lastSetup(branch: readonly Entry[]): EntryOf<"setup"> | undefined {
  return branch.findLast((entry) => entry.type === "setup");
}
