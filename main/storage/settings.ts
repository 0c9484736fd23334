import { join } from "node:path";
import { UsageError } from "../protocol/errors.ts";
import type { SettingsProblem } from "../protocol/methods/settings.ts";
import { valueAt } from "../protocol/settings/fields.ts";
import { type Settings, settingsSchema } from "../protocol/settings/index.ts";
import { saveAtomically } from "./files.ts";
import { withLock } from "./lock.ts";
import { ignoredProjectKeys, withProjectFile, withSavedRules } from "./project-settings.ts";
import { type Override, overridesIn, withOverrides } from "./settings-environment.ts";
import { type ParsedSettings, parseSettings, SettingsFile } from "./settings-file.ts";
import { setYamlKey } from "./yaml-edit.ts";

interface Resolved {
  user: ParsedSettings;
  own: ParsedSettings | undefined;
  settings: Settings;
}

/** The user's config.yml and each project's own. Every read sees the files as they are now. */
export class SettingsStore {
  readonly #user: SettingsFile;
  readonly #projectFiles = new Map<string, SettingsFile>();
  readonly #resolved = new Map<string | undefined, Resolved>();

  readonly overrides: Override[];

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

  /** While a file is broken, what was last read stays in force, so that a typo drops no rule. */
  get(project?: string): Settings {
    const user = this.#user.read();
    const own = this.#projectFile(project)?.read();
    const last = this.#resolved.get(project);
    if (last?.user === user && last.own === own) return last.settings;
    if (!user.settings || (own && !own.settings)) return last?.settings ?? user.settings ?? settingsSchema.parse({});
    let settings = project === undefined ? user.settings : withSavedRules(user.settings, project);
    if (own?.settings) settings = withProjectFile(settings, own.settings, own.written);
    settings = withOverrides(settings, this.overrides);
    this.#resolved.set(project, { user, own, settings });
    return settings;
  }

  problems(project?: string): SettingsProblem[] {
    const file = this.#projectFile(project);
    if (!file) return this.#user.read().problems;
    const own = file.read();
    const ignored = (own.settings ? ignoredProjectKeys(own.settings, own.written) : []).map((key) => ({
      file: file.path,
      message: `${key}: ignored, because only your own config.yml may set this`,
      fatal: false,
    }));
    return [...this.#user.read().problems, ...own.problems, ...ignored];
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
    return withLock(join(this.home, "locks", "config.yml"), async () => {
      const text = this.#user.text();
      const before = parseSettings(this.path, text);
      refuseFatal(before.problems);
      const edited = setYamlKey(text, path, change(valueAt(before.written, path)));
      refuseFatal(parseSettings(this.path, edited).problems);
      if (edited !== text) await saveAtomically(this.path, edited);
    });
  }

  #projectFile(project: string | undefined): SettingsFile | undefined {
    if (project === undefined) return undefined;
    const path = join(project, ".belay", "config.yml");
    // The home folder, opened as a project.
    if (path === this.path) return undefined;
    if (!this.#projectFiles.has(project)) this.#projectFiles.set(project, new SettingsFile(path));
    return this.#projectFiles.get(project);
  }
}

function refuseFatal(problems: SettingsProblem[]): void {
  const fatal = problems.filter((problem) => problem.fatal);
  if (fatal.length > 0) throw new UsageError(fatal.map(({ file, message }) => `${file}, ${message}`).join("\n"));
}
