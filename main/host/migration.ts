import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { fieldAt, valueAt } from "../protocol/settings/fields.ts";
import { settingsRoot } from "../protocol/settings/index.ts";
import { SettingsFile } from "../settings/file.ts";
import { LEGACY_MEMORY_SWITCH, MEMORY_BACKEND } from "../settings/spelling.ts";
import type { Change } from "../settings/writer.ts";
import { JsonFile } from "../storage/json-file.ts";
import { withLock } from "../system/lock.ts";
import type { HostContext } from "./feature.ts";

/** The later file wins, as it is the one that omp reads today. */
const OMP_FILES = [".omp/config.yml", ".omp/agent/config.yml"];

/** Brings older settings up to date, and resolves to what the user should be told. Undefined when there are none. */
export function migrate(context: HostContext): Promise<string | undefined> | undefined {
  const { home, settings, environment } = context;
  const { raw, written, settings: usable } = settings.parsed();
  if (!usable) return undefined;
  const done = new JsonFile(join(home, "migrations.json"), 1, z.array(z.string()), []);
  const found = OMP_FILES.map((file) => join(environment.HOME ?? homedir(), file)).filter(existsSync);
  const awaitsOmp = () => found.length > 0 && !done.read().includes("omp");
  const hasSwitch =
    valueAt(raw, LEGACY_MEMORY_SWITCH) !== undefined && valueAt(written, LEGACY_MEMORY_SWITCH) === undefined;
  if (!hasSwitch && !awaitsOmp()) return undefined;

  return withLock(join(home, "locks", "migration"), async () => {
    if (hasSwitch) await settings.edit(replaceMemorySwitch);
    if (!awaitsOmp()) return undefined;
    const notice = Object.keys(settings.parsed().raw ?? {}).length === 0 ? await importOmp(context, found) : undefined;
    await done.update((names) => [...names, "omp"]);
    return notice;
  });
}

/** `written` already has the backend that the old switch stands for. */
function replaceMemorySwitch(written: unknown): Change[] {
  return [
    [MEMORY_BACKEND, valueAt(written, MEMORY_BACKEND)],
    [LEGACY_MEMORY_SWITCH, undefined],
  ];
}

async function importOmp({ settings, secrets }: HostContext, files: string[]): Promise<string | undefined> {
  const { importFromOmp } = await import("../settings/omp-import.ts");
  const imports = files.map((file) => {
    const { raw, written, problems } = new SettingsFile(file).read();
    if (raw === undefined) throw new Error(`${file}, ${problems[0]?.message}`);
    return importFromOmp(written);
  });
  const taken = new Map(imports.flatMap((each) => each.taken).map((change) => [change[0].join("."), change]));
  const plain: Change[] = [];
  for (const [name, [path, value]] of taken) {
    if (fieldAt(settingsRoot, path)?.secret && !String(value).includes("${")) await secrets.set(name, String(value));
    else plain.push([path, value]);
  }
  await settings.edit(() => plain);
  const refused = imports.flatMap((each) => each.refused).filter((name) => !taken.has(name));
  const sentences = [
    ...(taken.size > 0 ? [`Imported from ${files.join(" and ")}: ${[...taken.keys()].join(", ")}.`] : []),
    ...(refused.length > 0
      ? [`Not imported from omp, because Belay does not take the value: ${refused.join(", ")}.`]
      : []),
  ];
  return sentences.join(" ") || undefined;
}
