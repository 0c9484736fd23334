import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Environment } from "../../processes/environment.ts";
import { isOffered, requireInterpreter } from "../../processes/kernels/interpreters.ts";
import { PtyShell } from "../../processes/shell/pty-shell.ts";
import { findBash } from "../../processes/shell/script.ts";
import { codeOf } from "../../protocol/errors.ts";
import { LANGUAGE_NAMES, type Language, language } from "../../protocol/views/eval.ts";
import { isInside } from "../../system/real-path.ts";
import type { HostContext } from "../feature.ts";
import type { Processes } from "../shell.ts";
import { check } from "./finding.ts";

const PROGRAM_TIMEOUT_MS = 15_000;

/** Each program runs in an empty folder, where no file of the project can steer it. */
export function checkPrograms(context: HostContext, { ledger, environment }: Processes, project: string) {
  async function versionOf(program: string): Promise<string> {
    const options = { cwd: ledger.scratchFolder(), env: await environment.forChildren(), timeout: PROGRAM_TIMEOUT_MS };
    const { stdout, stderr } = await promisify(execFile)(program, ["--version"], options);
    return (stdout || stderr).trim().split("\n")[0] ?? "";
  }

  async function shell(): Promise<string> {
    const variables = await environment.forChildren();
    const bash = findBash(variables);
    await (await PtyShell.open(ledger, variables)).end();
    return `${bash} starts in a terminal`;
  }

  async function profile(): Promise<string> {
    const asInWindow = new Environment({ inherited: context.environment, probe: true, keyVariables: () => [], ledger });
    await asInWindow.login();
    if (asInWindow.notice) throw new Error(asInWindow.notice);
    return "The window can read your shell profile";
  }

  async function interpreter(each: Language) {
    const surroundings = { project, settings: context.settings.get(project), variables: await environment.login() };
    if (!surroundings.settings.eval[each]) return { note: "Switched off in the settings" };
    if (!isOffered(each, surroundings)) return { note: "Not on the PATH, so it is not offered to the model" };
    if (each === "js") return `Node ${process.version}, built in`;
    const { path } = requireInterpreter(each, surroundings);
    const isForeign = isInside(project, path) && !context.trust.isTrusted(project);
    return isForeign
      ? { note: `${path} was not started, as this folder is not trusted` }
      : `${await versionOf(path)}, ${path}`;
  }

  const git = () =>
    versionOf("git").catch((error) => {
      if (codeOf(error) !== "ENOENT") throw error;
      return { note: "Not found. Branches, worktrees and commits need it" };
    });
  return {
    Shell: [check("bash", shell), check("profile", profile), check("git", git)],
    Interpreters: language.options.map((each) => check(LANGUAGE_NAMES[each], () => interpreter(each))),
  };
}
