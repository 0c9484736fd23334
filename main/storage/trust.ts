import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { configuredGitHelpers } from "../approval/shell/git-helpers.ts";
import type { Configured, TrustStatus } from "../protocol/methods/projects.ts";
import { HIDDEN } from "../protocol/methods/settings.ts";
import { VIRTUAL_ENVIRONMENTS } from "../protocol/settings/eval.ts";
import { hashOf } from "../system/hash.ts";
import { ReplaceableJsonFile } from "./json-file.ts";
import { projectOf } from "./worktrees.ts";

const MAX_SHOWN_BYTES = 1024 * 1024;
/** Only one plain word is hidden, and only in its place, so that no command can hide behind a key's name. */
const WRITTEN_KEY =
  /((?:key|token|secret|password|authorization)(?:"\s*[:,]\s*"|=)(?:Bearer |Basic )?)[\w+=.-]{8,}(?=["&])/gi;

/** By project: the user's answer, and the configuration that it was given for. */
const answers = z.record(z.string(), z.object({ fingerprint: z.string(), trusted: z.boolean() }));

/** Which folders may run the programs that they name. An answer lapses when what they name changes. */
export class TrustStore {
  readonly #file: ReplaceableJsonFile<z.infer<typeof answers>>;
  readonly #listeners = new Set<(project: string) => void>();

  /** `forThisRun` is trusted without being remembered. */
  constructor(
    private readonly home: string,
    private readonly forThisRun?: string,
  ) {
    this.#file = new ReplaceableJsonFile(join(home, "trust.json"), 1, answers, {});
  }

  isTrusted(project: string): boolean {
    if (project === this.forThisRun || this.#inherits(project)) return true;
    return this.#file.read()[project]?.trusted === true && this.status(project).state === "trusted";
  }

  status(project: string): TrustStatus {
    const configured = configuredIn(project);
    const fingerprint = hashOf(JSON.stringify(configured));
    const answer = this.#file.read()[project];
    const stands = answer?.trusted ? "trusted" : "declined";
    const lapsed = answer?.trusted ? "changed" : "unasked";
    const isGiven = project === this.forThisRun || this.#inherits(project);
    const state = isGiven ? "trusted" : answer?.fingerprint === fingerprint ? stands : lapsed;
    const shown = configured.map((each) => ({ ...each, detail: each.detail.replace(WRITTEN_KEY, `$1${HIDDEN}`) }));
    return { state, configured: shown, fingerprint };
  }

  /** `fingerprint` is that of what the user was shown, so a change in the meantime is asked about anew. */
  async answer(project: string, fingerprint: string, trusted: boolean): Promise<void> {
    await this.#file.update((all) => ({ ...all, [project]: { fingerprint, trusted } }));
    this.changed(project);
  }

  onChange(listener: (project: string) => void): void {
    this.#listeners.add(listener);
  }

  changed(project: string): void {
    for (const listener of this.#listeners) listener(project);
  }

  /** A worktree is trusted along with its project, for as long as it configures nothing that the project does not. */
  #inherits(folder: string): boolean {
    const project = projectOf(this.home, folder);
    if (project === folder || this.#file.read()[folder]?.trusted === false || !this.isTrusted(project)) return false;
    const trusted = configuredIn(project);
    return configuredIn(folder).every((one) => trusted.some((other) => isDeepStrictEqual(one, other)));
  }
}

function configuredIn(project: string): Configured[] {
  const gitHelpers = configuredGitHelpers(project);
  const file = (what: string, path: string) => {
    const detail = contentsOf(join(project, path));
    return detail === undefined ? [] : [{ what, path, detail }];
  };
  return [
    ...file("MCP servers", ".mcp.json"),
    ...VIRTUAL_ENVIRONMENTS.flatMap((name) => file("a Python interpreter", `${name}/pyvenv.cfg`)),
    ...(gitHelpers.length > 0 ? [{ what: "git helpers", path: ".git", detail: gitHelpers.join("\n") }] : []),
    ...file("git submodules", ".gitmodules"),
  ];
}

function contentsOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const stats = statSync(path);
  if (stats.isFile() && stats.size <= MAX_SHOWN_BYTES) return readFileSync(path, "utf8");
  return `(too large or not a file; changed ${stats.ctime.toISOString()})`;
}
