import type { Settings } from "../protocol/settings/index.ts";
import type { Model } from "../providers/provider.ts";
import type { KeyFilter } from "../storage/key-filter.ts";
import { compactNow } from "./compaction.ts";
import type { Authority } from "./gate.ts";
import { runLoop, type Step } from "./loop.ts";
import { prepareSetup } from "./setup.ts";
import type { Toolkit, TurnHandle } from "./toolkit.ts";
import type { Transcript } from "./transcript.ts";

/** The terms on which a subagent works. */
export interface Mandate {
  authority: Authority;
  instructions: string[];
  /** All of them, unless given. */
  tools?: string[];
}

export interface TurnServices {
  home: string;
  delegation?: Mandate;
  /** Throws when the settings or the model choice do not allow a turn. */
  model(): Promise<Model>;
  toolkits(): Toolkit[];
  settings(): Settings;
  limitOutput(text: string): string;
  keyFilter(): KeyFilter;
}

export interface Turn {
  transcript: Transcript;
  services: TurnServices;
  authority: Authority;
  model: Model;
  signal: AbortSignal;
  /** Appends what arrived during the last step, and says whether the user spoke. */
  deliverInbox(): boolean;
}

/** Gathers what the features offer, and lets the model work with it. */
export async function takeTurn({ transcript, services, authority, model, signal, deliverInbox }: Turn): Promise<void> {
  const { delegation, limitOutput, keyFilter } = services;
  let picks = picksIn(transcript);
  const toolkits = services.toolkits();
  const [offered, sections] = await Promise.all([
    Promise.all(toolkits.map((toolkit) => toolkit.tools(signal))),
    Promise.all(toolkits.map((toolkit) => toolkit.instructions?.(signal) ?? [])),
  ]);
  const tools = offered.flat().filter(({ name }) => delegation?.tools?.includes(name.toLowerCase()) ?? true);
  const instructions = [...sections.flat(), ...(delegation?.instructions ?? [])];
  const gate = {
    ...authority,
    transcript,
    signal,
    tools: new Map(tools.map((tool) => [tool.name, tool])),
    checkpoint: toolkits.find((toolkit) => toolkit.aroundCall)?.aroundCall,
    limitOutput,
    keyFilter,
  };
  const stepWith = async (model: Model): Promise<Step> => ({
    gate: { ...gate, takesImages: model.takesImages },
    setup: await prepareSetup(transcript, model, tools, instructions, services),
    compactor: { transcript, model, signal, settings: services.settings().compaction },
  });
  let step = await stepWith(model);
  async function prepareStep(): Promise<Step> {
    if (picks === picksIn(transcript)) return step;
    picks = picksIn(transcript);
    step = await stepWith(await services.model());
    return step;
  }

  const handle: TurnHandle = { signal, append: (entry) => void transcript.append(entry) };
  try {
    await Promise.all(toolkits.map((toolkit) => toolkit.beforeTurn?.(handle)));
    await runLoop({ transcript, signal, prepareStep, deliverInbox });
  } finally {
    await Promise.all(toolkits.map((toolkit) => toolkit.afterTurn?.(handle)));
  }
}

/** The user's choices that decide which model answers, and how. */
function picksIn({ state: { model, effort, planning } }: Transcript): string {
  return JSON.stringify([model, effort, planning]);
}

export async function compactionTurn({ transcript, services, model, signal }: Turn, focus: string): Promise<void> {
  const compacted = await compactNow({ transcript, model, signal, settings: services.settings().compaction }, focus);
  if (!compacted) transcript.showOnly("info", "There is nothing to compact yet.");
}
