import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import type { SettingsProblem } from "../protocol/methods/settings.ts";
import { valueAt } from "../protocol/settings/fields.ts";
import { type Settings, settingsSchema } from "../protocol/settings/index.ts";
import { projectOf } from "../storage/worktrees.ts";
import { withLock } from "../system/lock.ts";
import { type Override, overridesIn, withOverrides } from "./environment.ts";
import { SettingsFile, type UsableSettings } from "./file.ts";
import { type ParsedSettings, refuseFatal } from "./parse.ts";
import { ignoredProjectKeys, withProjectFile, withSavedRules } from "./project.ts";
import type { Changes } from "./writer.ts";

interface Resolved {
  user: UsableSettings | undefined;
  own: UsableSettings | undefined;
  settings: Settings;
}

const POLL_MS = 500;

/** The user's config.yml and each project's own. Every read sees the files as they are now. */
export class SettingsStore {
  readonly overrides: Override[];
  readonly #user: SettingsFile;
  readonly #projectFiles = new Map<string, SettingsFile>();
  readonly #resolved = new Map<string | undefined, Resolved>();
  #onEdit: (() => void) | undefined;

  constructor(
    private readonly home: string,
    environment: NodeJS.ProcessEnv,
  ) {
    this.overrides = overridesIn(environment);
    this.#user = new SettingsFile(join(home, "config.yml"));
  }

  get path(): string {
    return this.#user.path;
  }

  /** The same object for as long as nothing has changed. A worktree has its project's. */
  get(folder?: string): Settings {
    const project = folder && projectOf(this.home, folder);
    const user = this.#user.usable();
    const own = this.#projectFile(project)?.usable();
    const last = this.#resolved.get(project);
    if (last && last.user === user && last.own === own) return last.settings;
    // A file that has been broken from the start may hold any rule, so nothing is taken as allowed.
    let settings = user?.settings ?? settingsSchema.parse({ tools: { approvalMode: "prompt" } });
    if (project !== undefined) settings = withSavedRules(settings, project);
    if (own) settings = withProjectFile(settings, own.settings, own.written);
    settings = withOverrides(settings, this.overrides);
    this.#resolved.set(project, { user, own, settings });
    return settings;
  }

  /** The user's file as it is now, broken or not. */
  parsed(): ParsedSettings {
    return this.#user.read();
  }

  problems(folder?: string): SettingsProblem[] {
    const file = this.#projectFile(folder && projectOf(this.home, folder));
    if (!file) return this.parsed().problems;
    const own = file.read();
    const ignored = (own.settings ? ignoredProjectKeys(own.settings, own.written) : []).map((key) => ({
      file: file.path,
      message: `${key}: ignored, because only your own config.yml may set this`,
      fatal: false,
    }));
    return [...this.parsed().problems, ...own.problems, ...ignored];
  }

  assertUsable(project?: string): void {
    refuseFatal(this.problems(project));
  }

  /** Saves one key of the user's file; undefined deletes it. */
  set(path: readonly string[], value: unknown): Promise<void> {
    return this.update(path, () => value);
  }

  /** Like `set`, with a value that depends on what the file holds at that moment. */
  update(path: readonly string[], change: (written: unknown) => unknown): Promise<void> {
    return this.edit((written) => [[path, change(valueAt(written, path))]]);
  }

  /** Saves several keys at once. */
  edit(changes: Changes): Promise<void> {
    return withLock(join(this.home, "locks", "config.yml"), async () => {
      const { saveChanges } = await import("./writer.ts");
      await saveChanges(this.#user, changes);
    });
  }

  /** Tells of edits to the user's file and to that of any project in use. Returns the function that stops it. */
  watch(onEdit: () => void): () => void {
    const files = () => [this.#user, ...this.#projectFiles.values()];
    this.#onEdit = onEdit;
    for (const file of files()) this.#poll(file);
    return () => {
      this.#onEdit = undefined;
      for (const file of files()) unwatchFile(file.path, onEdit);
    };
  }

  /** Polling sees through links, and through editors that save by renaming. */
  #poll(file: SettingsFile): void {
    if (this.#onEdit) watchFile(file.path, { interval: POLL_MS, persistent: false }, this.#onEdit);
  }

  #projectFile(project: string | undefined): SettingsFile | undefined {
    if (project === undefined) return undefined;
    const path = join(project, ".belay", "config.yml");
    // The home folder, opened as a project.
    if (path === this.path) return undefined;
    const known = this.#projectFiles.get(project);
    if (known) return known;
    const file = new SettingsFile(path);
    this.#projectFiles.set(project, file);
    this.#poll(file);
    return file;
  }
}
