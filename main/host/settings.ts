import { isDeepStrictEqual } from "node:util";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { Handlers, MethodName } from "../protocol/methods/index.ts";
import { HIDDEN, type SettingsView, type settingsMethods } from "../protocol/methods/settings.ts";
import { type Field, fieldAt, mapScalars } from "../protocol/settings/fields.ts";
import { type Settings, settingsRoot } from "../protocol/settings/index.ts";
import { hideKeysInAddress } from "../storage/key-filter.ts";
import type { HostContext } from "./feature.ts";
import { migrate } from "./migration.ts";

const FROM_SETTINGS: MethodName[] = [
  "settings.get",
  "settings.secretPlace",
  "settings.problems",
  "providers.list",
  "memory.status",
  "memory.list",
  "ssh.hosts",
  "conversations.defaults",
];
const REFERENCE = /^\$\{\w+\}$/;

export function createSettings(context: HostContext, onChange: () => void) {
  const { settings, secrets, interactive, announce } = context;
  let notice: string | undefined;

  async function runMigrations(): Promise<void> {
    try {
      const migration = migrate(context);
      if (!migration) return;
      notice = await migration;
      changed();
    } catch (error) {
      notice = `Older settings could not be taken over, and will be tried again at the next start: ${messageOf(error)}`;
    }
  }

  function changed(): void {
    for (const method of FROM_SETTINGS) announce({ type: "stale", method });
    onChange();
  }

  function view(): SettingsView {
    const overrides = settings.overrides.map(({ path, variable }) => [path.join("."), variable]);
    const values = mapScalars(settingsRoot, settings.get(), hideSecret) as Settings;
    return { file: settings.path, values, overrides: Object.fromEntries(overrides) };
  }

  const methods: Handlers<keyof typeof settingsMethods> = {
    "settings.get": view,
    "settings.problems": ({ project }) => settings.problems(project),
    "settings.notice": () => notice ?? null,
    "settings.dismissNotice"() {
      notice = undefined;
      announce({ type: "stale", method: "settings.notice" });
    },
    async "settings.set"({ path, value }) {
      mapScalars(knownField(path), value, refuseHidden);
      await settings.set(path, value);
      changed();
    },
    async "settings.changeList"({ path, remove, add }) {
      mapScalars(knownField(path), [add], refuseHidden);
      await settings.update(path, (written) => changedList(Array.isArray(written) ? written : [], remove, add));
      changed();
    },
    "settings.secretPlace": ({ path }) => secrets.placeOf(secretName(path)) ?? null,
    async "settings.setSecret"({ path, value }) {
      const name = secretName(path);
      const isReference = REFERENCE.test(value ?? "");
      settings.assertUsable();
      await (value && !isReference ? secrets.set(name, value) : secrets.delete(name));
      await settings.set(path, isReference ? value : undefined);
      changed();
    },
  };

  const ready = runMigrations();
  const stopWatching = interactive ? settings.watch(changed) : undefined;
  async function close(): Promise<void> {
    stopWatching?.();
    await ready;
  }
  return { methods, ready, close };
}

function changedList(items: unknown[], remove: unknown, add: unknown): unknown[] | undefined {
  const indexOf = (wanted: unknown) => items.findIndex((item) => isDeepStrictEqual(item, wanted));
  const at = indexOf(remove);
  if (remove !== undefined && at === -1)
    throw new UsageError("That item is no longer in config.yml as it is shown here.");
  const added = add === undefined || (indexOf(add) !== -1 && indexOf(add) !== at) ? [] : [add];
  const changed = at === -1 ? [...items, ...added] : items.toSpliced(at, 1, ...added);
  return changed.length > 0 ? changed : undefined;
}

function knownField(path: string[]): Field {
  const field = fieldAt(settingsRoot, path);
  if (!field) throw new UsageError(`There is no setting ${path.join(".")}.`);
  return field;
}

function secretName(path: string[]): string {
  if (!knownField(path).secret) throw new UsageError(`${path.join(".")} does not hold a secret.`);
  return path.join(".");
}

function hideSecret(value: unknown, { secret, path }: Field): unknown {
  if (typeof value === "string" && path.at(-1)?.endsWith("Url")) return hideKeysInAddress(value);
  return secret && value && !REFERENCE.test(String(value)) ? HIDDEN : value;
}

/** A form that saved back what it was shown would replace a key with dots. */
function refuseHidden(value: unknown, { path }: Field): void {
  if (String(value).includes(HIDDEN))
    throw new UsageError(`${path.join(".")} is hidden. Type it again, or leave it out.`);
}
