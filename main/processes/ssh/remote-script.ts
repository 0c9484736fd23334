import { randomBytes } from "node:crypto";
import { splitMessages } from "../shell/messages.ts";
import { quote, tell, UNATTENDED } from "../shell/script.ts";

export interface RemoteCommand {
  command: string;
  /** Absolute, or relative to the home folder. */
  cwd: string;
}

interface Client {
  output(text: string): void;
  mayStart(): boolean;
  /** Types into the far end's terminal. */
  answer(text: string): void;
  onStart(): void;
}

/** Linux takes at most 128 KiB in one argument. */
const MAX_LINE_BYTES = 120 * 1024;

/**
 * One command's exchange with the far end. The command starts only once Belay has answered "ready", and "end" brings
 * its status. So whatever becomes of the link, it is known to have not run, to have ended, or to be in doubt.
 */
export class RemoteScript {
  readonly #token = randomBytes(8).toString("hex");
  /** For the login shell at the far end. */
  readonly line: string;
  /** The command's process group, once the command may have started. */
  group: number | undefined;
  exitCode: number | undefined;

  constructor({ command, cwd }: RemoteCommand, attended: boolean) {
    const token = this.#token;
    const job = [
      tell(token, "ready $$"),
      `while read -r answer || exit; [ "$answer" != ${token} ]; do :; done`,
      tell(token, "start 0"),
      'cd 2>/dev/null; cd "$1" || exit',
      // Were the job itself to die of Ctrl+C, the shell around it would give up before it told the status.
      "trap : INT",
      `"$(command -v bash || echo sh)" -c "$2" bash ${attended ? "" : "</dev/null"}`,
      "exit",
    ].join("; ");
    const folder = cwd.startsWith("/") ? cwd : `./${cwd.replace(/^~(\/|$)/, "")}`;
    const variables = Object.entries(UNATTENDED).map(([name, value]) => `${name}=${value}`);
    // Job control gives the command a group of its own: one to kill, and one that a normal end does not hang up on.
    const run = `set -m; ${variables.join(" ")} sh -c ${[job, "sh", folder, command].map(quote).join(" ")}`;
    this.line = forAnyShell(`${run}; ${tell(token, "end $?")}`);
    if (Buffer.byteLength(this.line) > MAX_LINE_BYTES)
      throw new Error("The command is too long for ssh, which takes about 100 KiB. Send it in pieces.");
  }

  /** Passes on what comes before and during the command. */
  listen(client: Client): (chunk: string) => void {
    let passing = true;
    return splitMessages(this.#token, {
      output: (text) => passing && client.output(text),
      message: (word, value) => {
        passing = word === "start";
        if (word === "start") client.onStart();
        if (word === "end") this.exitCode = value;
        if (word !== "ready" || !client.mayStart()) return;
        this.group = value;
        client.answer(`\n${this.#token}\n`);
      },
    });
  }
}

/** Asks a process group to stop, and a moment later kills it. */
export function killScript(group: number): string {
  return forAnyShell(`kill -TERM -${group}; (sleep 1; kill -KILL -${group}) >/dev/null 2>&1 &`);
}

/** The login shell may be fish or csh, which quote differently, so it sees none of the characters that matter. */
function forAnyShell(script: string): string {
  const octal = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `exec sh -c 'eval "$(printf "${script.replace(/['"\\$`%!]|[^ -~\x80-\uffff]/g, octal)}")"'`;
}
