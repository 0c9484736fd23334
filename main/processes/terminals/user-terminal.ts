import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { type IPty, spawn } from "node-pty";
import type { TerminalSize } from "../../protocol/terminals.ts";
import type { Variables } from "../environment.ts";
import type { Ledger, Tracked } from "../ledger.ts";
import { Screen } from "./screen.ts";
import type { Emit, Watchable } from "./viewers.ts";

const END_COMMAND = 7770;

/**
 * node-pty drops the last output of a process that exits. So the shell runs under a keeper, which reports the end
 * in the output itself and holds the PTY open until that has been read.
 */
const KEEPER = `trap : INT QUIT; token=$1; shift; "$@"; printf '\\033]${END_COMMAND};%s;%d\\007' "$token" $?; exec /bin/cat >/dev/null`;

interface Options {
  cwd: string;
  variables: Variables;
  ledger: Ledger;
  onExit(exitCode: number): void;
}

/** The user's own shell in a PTY. */
export class UserTerminal implements Watchable {
  readonly id = randomUUID();
  readonly shell: string;
  exitCode: number | undefined;
  readonly #screen: Screen;
  readonly #process: Tracked<IPty>;
  #running = true;

  constructor(private readonly options: Options) {
    const { cwd, variables, ledger } = options;
    const token = randomUUID();
    this.shell = process.platform === "win32" ? "powershell.exe" : variables.SHELL || userInfo().shell || "/bin/sh";
    this.#screen = new Screen({
      pause: () => this.#pty?.pause(),
      resume: () => this.#pty?.resume(),
      write: (data) => this.write(data),
    });
    const [file, args] = commandLine(this.shell, token);
    this.#process = ledger.track((mark) => {
      const env = { ...variables, ...mark, COLORTERM: "truecolor", TERM_PROGRAM: "Belay" };
      return spawn(file, args, { name: "xterm-256color", cwd, env, ...this.#screen.size });
    });
    this.#process.child.onData((data) => this.#running && this.#screen.push(data));
    this.#process.child.onExit(({ exitCode, signal }) => this.#end(signal ? 128 + signal : exitCode));
    this.#screen.onCommand(END_COMMAND, (text) => {
      const [given, exitCode] = text.split(";");
      if (given === token) this.#end(Number(exitCode));
    });
  }

  get #pty(): IPty | undefined {
    return this.#running ? this.#process.child : undefined;
  }

  watch(emit: Emit) {
    const { snapshot, close } = this.#screen.watch(emit);
    return { snapshot: { ...snapshot, exitCode: this.exitCode }, close };
  }

  write(data: string): void {
    this.#pty?.write(data);
  }

  acknowledge(viewer: number, characters: number): void {
    this.#screen.acknowledge(viewer, characters);
  }

  resize(size: TerminalSize): void {
    this.#screen.resize(size);
    this.#pty?.resize(size.cols, size.rows);
  }

  /** Ends the shell and all that it started. */
  async close(): Promise<void> {
    this.#screen.dispose();
    await this.#hangUp();
  }

  #end(exitCode: number): void {
    if (!this.#running) return;
    this.exitCode = exitCode;
    this.#screen.finish({ type: "exit", exitCode });
    void this.#hangUp();
    this.options.onExit(exitCode);
  }

  #hangUp(): Promise<void> {
    // A shell blocked on a full PTY could not act on the signal.
    this.#pty?.resume();
    // An interactive shell ignores SIGTERM. On the hang-up that this causes, it saves its history and leaves.
    this.#pty?.kill();
    this.#running = false;
    return this.#process.end();
  }
}

function commandLine(shell: string, token: string): [file: string, args: string[]] {
  if (process.platform === "win32") return [shell, ["-NoLogo"]];
  // Each platform's own terminal does the same: only on macOS is every tab a login shell.
  const flags = process.platform === "darwin" ? ["-l"] : [];
  return ["/bin/sh", ["-c", KEEPER, "belay", token, shell, ...flags]];
}
