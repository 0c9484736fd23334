import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { OutputSink } from "../../output/sink.ts";
import type { Variables } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import { Execution, type OutputFilter } from "../shell/execution.ts";
import { PtyShell } from "../shell/pty-shell.ts";
import { quote } from "../shell/script.ts";
import type { Terminals } from "../terminals/terminals.ts";
import { type Route, SOCKET, sshArguments, writeConfig } from "./launch.ts";
import { killScript } from "./remote-script.ts";

/** OpenSSH for Windows cannot share a connection, so there each command logs in by itself. */
export const CAN_SHARE = process.platform !== "win32";

const KILL_TIMEOUT_MS = 2000;
/** Without the failing proxy, an ssh that finds the shared connection gone would quietly log in again. */
const SHARED = CAN_SHARE
  ? ["-S", SOCKET, "-o", "ControlMaster=no", "-o", "ProxyCommand=false", "-o", "LogLevel=ERROR"]
  : [];

/** One login to a host, which commands share. Its ssh lives in a shell on the ledger, so it ends with Belay. */
export class Connection {
  readonly #folder: string;
  #holder: PtyShell | undefined;
  #idle: PtyShell | undefined;
  #kills: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly route: Route,
    private readonly variables: Variables,
    private readonly ledger: Ledger,
    private readonly terminals: Terminals | undefined,
  ) {
    this.#folder = ledger.scratchFolder();
    writeConfig(this.#folder, route);
  }

  get isOpen(): boolean {
    return existsSync(join(this.#folder, SOCKET));
  }

  /** The execution ends with status 0 once it has logged in. */
  async logIn(sink: OutputSink): Promise<Execution> {
    // With ControlPersist, ssh would discard what a jump host's ssh says, its warning of a changed key included.
    const flags = ["-N", "-f", "-S", SOCKET, "-o", "ControlMaster=yes", "-o", "ControlPersist=no"];
    const execution = await this.#start(sshArguments(this.route, flags), sink);
    this.#holder = execution.shell;
    return execution;
  }

  run(line: string, sink: OutputSink, filter: OutputFilter): Promise<Execution> {
    return this.#start([...sshArguments(this.route, ["-tt", ...SHARED]), line], sink, filter);
  }

  /** Keeps the shell of a command that has ended for the next one. */
  recycle(execution: Execution, exitCode: number): void {
    execution.close(exitCode);
    void this.#idle?.end();
    this.#idle = execution.shell;
  }

  /** Hanging up is not enough for a command that ignores SIGHUP. Resolves to whether the far end was reached. */
  kill(group: number): Promise<boolean> {
    const args = [...sshArguments(this.route, ["-T", "-o", "BatchMode=yes", ...SHARED]), killScript(group)];
    const options = { cwd: this.#folder, stdio: "ignore", timeout: KILL_TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    const { child } = this.ledger.track((mark) =>
      spawn("ssh", args, { ...options, detached: CAN_SHARE, env: { ...this.variables, ...mark } }),
    );
    const reached = once(child, "exit").then(
      ([code]) => code === 0,
      () => false,
    );
    this.#kills = Promise.all([this.#kills, reached]);
    return reached;
  }

  async close(): Promise<void> {
    await this.#kills;
    await Promise.all([this.#holder?.end(), this.#idle?.end()]);
  }

  async #start(args: string[], sink: OutputSink, filter?: OutputFilter): Promise<Execution> {
    const idle = this.#idle;
    this.#idle = undefined;
    if (!idle?.reusable) void idle?.end();
    const shell = idle?.reusable ? idle : await PtyShell.open(this.ledger, this.variables);
    const command = `exec ssh ${args.map(quote).join(" ")}`;
    const request = { command, cwd: this.#folder, exports: new Map(), takesInput: true };
    const execution = await Execution.start(shell, request, sink, this.terminals, filter);
    if (!execution) throw new Error("The shell ended before it could start ssh.");
    return execution;
  }
}
