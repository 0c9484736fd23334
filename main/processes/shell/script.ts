import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { foldersOnPath, isProgram } from "../../system/programs.ts";
import type { Variables } from "../environment.ts";

const ON_WINDOWS = process.platform === "win32";

/** Starts each message from the shell to Belay, which is `TOKEN WORD NUMBER` and a bell. Terminals ignore it. */
export const MESSAGE_START = "\x1b]7770;";

/** Keeps programs from opening a pager or an editor by themselves. `true` accepts the text that git proposes. */
export const UNATTENDED: Variables = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  PSQL_PAGER: "cat",
  SYSTEMD_PAGER: "cat",
  BAT_PAGER: "cat",
  AWS_PAGER: "",
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
};

/** For when they are called by name: without a terminal, pagers print everything and editors give up. */
const WITHOUT_TERMINAL = { less: "", more: "", vi: "</dev/null", vim: "</dev/null", nano: "</dev/null" };

export function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The shell command that sends Belay a message. */
export function tell(token: string, message: string): string {
  return `printf '\\033]7770;${token} %s\\007' "${message}"`;
}

/**
 * The program of the shell that stays in the PTY. On each line of input it runs the request file in a subshell, so
 * that no command can wedge or redefine it, and it outlives the output, of which node-pty would lose the end.
 * It is one line, so that bash's messages count lines from the start of the command.
 */
export function shellScript(token: string, files: { request: string; state: string }, lockLimit: number): string {
  const request = quote(files.request);
  const state = quote(files.state);
  const save = `builtin pwd ${ON_WINDOWS ? "-W" : ""}; builtin printf '\\0'; builtin export -p`;
  const command = [
    `. ${request}`,
    tell(token, "start $BASHPID"),
    "exec 2>&1",
    'cd -- "$__belay_cwd" || exit',
    "unset OLDPWD; export OLDPWD",
    'eval "$__belay_setup" 2>/dev/null',
    // The trap serves a command that exits, and the call below one that sets its own trap.
    "trap '{ __belay_save; } 2>/dev/null' EXIT",
    'eval "$__belay_command"',
    "{ __belay_status=$?; set +x; __belay_save; } 2>/dev/null",
    'builtin exit "$__belay_status"',
  ].join("; ");
  return [
    "set +p",
    "trap : INT QUIT",
    // Turning each line end into two characters halves the speed of a PTY.
    "command -p stty -opost",
    "exec 2>/dev/null",
    `ulimit -S -x ${lockLimit}`,
    ...Object.entries(WITHOUT_TERMINAL).map(
      ([name, input]) =>
        `type -P ${name} >/dev/null && ${name}() { command ${name} "$@" ${input} 2>&1 | cat; return $((PIPESTATUS[0])); }`,
    ),
    `__belay_save() { [[ -e ${state} ]] || { ${save}; } >${state} || :; }`,
    "__belay_save",
    tell(token, "ready 0"),
    `while read -r _; do [[ -e ${request} ]] || continue; (${command}); ${tell(token, "end $?")}; done`,
    tell(token, "spent 0"),
    // Exiting would hang up on whatever the last command left running.
    "PATH=$PATH:/usr/bin:/bin exec sleep 2147483647",
  ].join("; ");
}

export function findBash(variables: Variables): string {
  const path = foldersOnPath(variables);
  const candidates = ON_WINDOWS
    ? gitBashCandidates(path, variables)
    : [...path, "/bin"].map((folder) => join(folder, "bash"));
  const found = candidates.find((candidate) => isAbsolute(candidate) && isProgram(candidate));
  if (!found) throw new Error(`bash was not found. Install ${ON_WINDOWS ? "Git for Windows" : "it"} to run commands.`);
  return found;
}

/** Beside git, because the bash.exe on a Windows PATH is usually WSL's, which sees another file system. */
function gitBashCandidates(path: string[], variables: Variables): string[] {
  const besideGit = path.filter((folder) => existsSync(join(folder, "git.exe"))).map((folder) => join(folder, ".."));
  const usual = join(variables.ProgramFiles ?? "C:\\Program Files", "Git");
  return [...besideGit, usual].map((folder) => join(folder, "bin", "bash.exe"));
}
