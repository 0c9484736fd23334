import type { BoundedText } from "../../output/cutter.ts";
import type { OutputSink } from "../../output/sink.ts";
import { unlessAborted, within } from "../../system/waiting.ts";
import type { Environment } from "../environment.ts";
import type { Ledger } from "../ledger.ts";
import { type Execution, STOP_ANSWER_MS } from "../shell/execution.ts";
import { awaitForeground, type Ending } from "../shell/foreground.ts";
import type { Terminals } from "../terminals/terminals.ts";
import { CAN_SHARE, Connection } from "./connection.ts";
import { CHANGED_KEY, explainFailure } from "./failures.ts";
import type { Route } from "./launch.ts";
import { type RemoteCommand, RemoteScript } from "./remote-script.ts";

export interface SshCall extends RemoteCommand {
  route: Route;
  timeoutMs: number;
  signal: AbortSignal;
  newSink(): OutputSink;
  /** The terminal in which ssh asks its questions, and then the one of the command. */
  show(live: { terminalId?: string; waitingForInput?: boolean }): void;
}

type RemoteEnding = { kind: "exited"; exitCode: number } | { kind: "stopped" | "timed-out" | "unknown" };

export type SshOutcome =
  { kind: "not-run"; reason: string } | (RemoteEnding & { output: BoundedText; terminalId?: string });

const LOGIN_TIMEOUT_MS = 30_000;

/** Runs commands through the system's OpenSSH, and keeps the connections for the next ones. */
export class SshClient {
  readonly #connections = new Set<Connection>();
  readonly #byRoute = new Map<string, Connection>();

  constructor(
    private readonly ledger: Ledger,
    private readonly environment: Environment,
    private readonly terminals: Terminals,
  ) {}

  async run(call: SshCall): Promise<SshOutcome> {
    const { route } = call;
    const key = JSON.stringify(route);
    const kept = this.#byRoute.get(key);
    if (kept?.isOpen) {
      const outcome = await runOn(kept, call);
      // The link may have died while it was idle. Only a command that is known not to have started gets another try.
      if (outcome.kind !== "not-run" || call.signal.aborted) return outcome;
    }
    if (kept && !kept.isOpen) await this.#drop(kept);

    const variables = await unlessAborted(this.environment.forChildren(), call.signal);
    if (!variables) return { kind: "not-run", reason: "It was stopped." };
    const connection = new Connection(route, variables, this.ledger, route.attended ? this.terminals : undefined);
    this.#connections.add(connection);
    const failure = CAN_SHARE && (await logIn(connection, call));
    if (failure) {
      void this.#drop(connection);
      return failure;
    }
    this.#byRoute.set(key, connection);
    return runOn(connection, call);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections].map((connection) => this.#drop(connection)));
  }

  #drop(connection: Connection): Promise<void> {
    this.#connections.delete(connection);
    return connection.close();
  }
}

/** Undefined when it has logged in. */
async function logIn(connection: Connection, call: SshCall): Promise<SshOutcome | undefined> {
  const execution = await connection.logIn(call.newSink());
  const ending = await awaitLogin(execution, call);
  // Under `StrictHostKeyChecking no`, ssh only warns of a changed key.
  const accepted = ending.kind === "exited" && ending.exitCode === 0 && !CHANGED_KEY.test(execution.sink.recent);
  if (!accepted) return giveUp(execution, ending, call);
  execution.close(0);
  execution.takeOutput();
  return undefined;
}

async function runOn(connection: Connection, call: SshCall): Promise<SshOutcome> {
  const script = new RemoteScript(call, call.route.attended);
  let waiting = true;
  const sink = call.newSink();
  const started = Promise.withResolvers<void>();
  const execution = await connection.run(script.line, sink, (output, shell) =>
    script.listen({
      output,
      // A late answer must not start a command that has been reported as not run.
      mayStart: () => waiting && !call.signal.aborted && !CHANGED_KEY.test(sink.recent),
      answer: (text) => shell.answer(text),
      onStart() {
        // Banners and what the profile printed are not the command's output.
        sink.take();
        started.resolve();
      },
    }),
  );
  let ending = await awaitLogin(execution, call, started.promise);
  waiting = false;
  if (script.group === undefined) return giveUp(execution, ending, call);
  if (ending.kind === "released") ending = await watch(execution, call, { unattended: !call.route.attended });

  if (ending.kind === "exited" && script.exitCode !== undefined) connection.recycle(execution, script.exitCode);
  else hangUp(execution);
  const result = await settle(connection, script, ending);
  return { ...result, output: execution.takeOutput(), terminalId: execution.terminalId };
}

async function settle(
  connection: Connection,
  { group, exitCode }: RemoteScript,
  ending: Ending,
): Promise<RemoteEnding> {
  if (exitCode !== undefined) return { kind: "exited", exitCode };
  if (ending.kind === "exited" || !group) return { kind: "unknown" };
  const reached = connection.kill(group);
  if (ending.kind === "timed-out") return { kind: (await reached) ? "timed-out" : "unknown" };
  await within(STOP_ANSWER_MS, reached);
  return { kind: "stopped" };
}

/** The time that the user takes over ssh's questions does not count. */
async function awaitLogin(execution: Execution, call: SshCall, released?: Promise<void>): Promise<Ending> {
  for (;;) {
    let asked = false;
    const show: SshCall["show"] = (live) => {
      asked ||= call.route.attended && live.waitingForInput === true;
      call.show(live);
    };
    const timeoutMs = Math.min(call.timeoutMs, LOGIN_TIMEOUT_MS);
    const ending = await watch(execution, { ...call, timeoutMs, show }, { released, unattended: false });
    if (ending.kind !== "timed-out" || !asked) return ending;
  }
}

function watch(execution: Execution, call: SshCall, options: { released?: Promise<void>; unattended: boolean }) {
  const { terminalId } = execution;
  const { signal, timeoutMs, show } = call;
  show({ terminalId });
  const onWaitingForInput = (waitingForInput: boolean) => show({ terminalId, waitingForInput });
  return awaitForeground(execution, { ...options, signal, timeoutMs, onWaitingForInput });
}

function hangUp(execution: Execution): void {
  execution.close();
  void execution.shell.end();
}

function giveUp(execution: Execution, ending: Ending, { route }: SshCall): SshOutcome {
  hangUp(execution);
  const printed = execution.takeOutput().text + (ending.kind === "timed-out" ? "It did not answer in time." : "");
  return { kind: "not-run", reason: explainFailure(printed, route.host.name, route.attended) };
}
