import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { delimiter } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import type { Ledger } from "./ledger.ts";

export type Variables = Record<string, string>;

interface Options {
  inherited: NodeJS.ProcessEnv;
  /** Whether to ask the login shell. A launch from the desktop has none of the user's profile. */
  probe: boolean;
  /** The variables that hold the keys of Belay's providers. */
  keyVariables: () => string[];
  ledger: Ledger;
  timeoutMs?: number;
}

const PROBE_TIMEOUT_MS = 10_000;
const MAX_LISTING = 2 ** 21;
/** Mirrors and caches are the user's settings for installing Electron, not Electron's own doing. */
const ELECTRON_VARIABLE = /^(ELECTRON_(?!.*(MIRROR|CACHE))|CHROME_DESKTOP$|ORIGINAL_XDG_CURRENT_DESKTOP$)/;
const PROBE_OWN_VARIABLE = /^(_|PWD|OLDPWD|SHLVL|BELAY_CHILD_.*)$/;

/** The environment that the user would have in a terminal. */
export class Environment {
  /** Why the profile could not be read, once `login` has settled. */
  notice: string | undefined;
  readonly #login: Promise<Variables>;
  #profile: Variables = {};

  constructor(private readonly options: Options) {
    const inherited = filterVariables(options.inherited, () => true);
    this.#login = options.probe && process.platform !== "win32" ? this.#probe(inherited) : Promise.resolve(inherited);
  }

  /** With provider keys, so for Belay's own use only. Never rejects. */
  login(): Promise<Variables> {
    return this.#login;
  }

  /** What a command, terminal, kernel or server starts with. */
  async forChildren(): Promise<Variables> {
    const login = await this.#login;
    const keys = new Set(this.options.keyVariables());
    return filterVariables(login, (name) => !keys.has(name) && !ELECTRON_VARIABLE.test(name));
  }

  /** The values of the variables that children do not get, as far as they are known. */
  keys(): string[] {
    const { keyVariables, inherited } = this.options;
    const values = keyVariables().flatMap((name) => [inherited[name], this.#profile[name]]);
    return values.flatMap((value) => value?.trim() ?? []);
  }

  async #probe(inherited: Variables): Promise<Variables> {
    // Starting a process takes a few milliseconds, which the window should have first.
    await new Promise(setImmediate);
    try {
      const profile = await askLoginShell(inherited, this.options);
      this.#profile = profile;
      return { ...inherited, ...profile, PATH: mergePaths(inherited.PATH, profile.PATH) };
    } catch (error) {
      this.notice = `Your shell profile could not be read (${messageOf(error)}), so commands may not find your tools. Check the profile, then restart Belay.`;
      return inherited;
    }
  }
}

/** As under cron or launchd, where no profile has been read. */
export function hasBarePath({ PATH = "" }: NodeJS.ProcessEnv): boolean {
  return PATH.split(delimiter).every((folder) => /^((\/usr)?\/s?bin)?$/.test(folder));
}

/** Some profiles set PATH afresh. What the launcher put in front, such as a virtual environment, stays in front. */
function mergePaths(inherited = "", profile = ""): string {
  const launcher = inherited.split(delimiter);
  const login = profile.split(delimiter);
  const firstShared = launcher.findIndex((folder) => login.includes(folder));
  const folders = [...launcher.slice(0, Math.max(0, firstShared)), ...login, ...launcher];
  return [...new Set(folders.filter(Boolean))].join(delimiter);
}

function filterVariables(variables: NodeJS.ProcessEnv, keep: (name: string) => boolean): Variables {
  const kept: Variables = {};
  for (const [name, value] of Object.entries(variables)) if (value !== undefined && keep(name)) kept[name] = value;
  return kept;
}

async function askLoginShell(inherited: Variables, { ledger, timeoutMs = PROBE_TIMEOUT_MS }: Options) {
  const shell = inherited.SHELL || userInfo().shell || "/bin/sh";
  const fence = randomUUID();
  // The sleep keeps the shell on the ledger until we have decided what becomes of its children.
  const script = `echo ${fence}; /usr/bin/env -0; echo ${fence}; exec /bin/sleep 10`;
  const tracked = ledger.track((mark) =>
    spawn(shell, ["-i", "-l", "-c", script], {
      env: { ...filterVariables(inherited, (name) => !ELECTRON_VARIABLE.test(name)), ...mark },
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    }),
  );
  const { child } = tracked;
  let timer: NodeJS.Timeout | undefined;
  try {
    const listing = await new Promise<string>((resolve, reject) => {
      let output = "";
      timer = setTimeout(() => reject(new Error(`${shell} timed out after ${timeoutMs / 1000} s`)), timeoutMs);
      child.on("error", reject).on("exit", () => reject(new Error(`${shell} exited early`)));
      child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
        output = (output + chunk).slice(-MAX_LISTING);
        const [, fenced, after] = output.split(`${fence}\n`);
        if (fenced !== undefined && after !== undefined) resolve(fenced);
      });
    });
    // An agent that the profile started, such as ssh-agent, is the user's and may be shared with their terminals.
    tracked.release();
    child.kill("SIGKILL");
    return parseListing(listing);
  } finally {
    clearTimeout(timer);
    child.stdout.destroy();
    void tracked.end();
  }
}

function parseListing(listing: string): Variables {
  const pairs = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
  return filterVariables(Object.fromEntries(pairs), (name) => !PROBE_OWN_VARIABLE.test(name));
}
