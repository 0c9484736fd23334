import type { Tool } from "../agent/tool.ts";
import { Artifacts } from "../output/artifacts.ts";
import { outputLimits } from "../output/limits.ts";
import { OutputSink } from "../output/sink.ts";
import { SshClient, type SshOutcome } from "../processes/ssh/client.ts";
import { listHosts, readConfig } from "../processes/ssh/config.ts";
import type { Route } from "../processes/ssh/launch.ts";
import type { Terminals } from "../processes/terminals/terminals.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { ConnectionTest, SshHost } from "../protocol/methods/ssh.ts";
import { sshTool } from "../tools/ssh.ts";
import type { HostContext, ToolScope } from "./feature.ts";
import type { Processes } from "./shell.ts";

const TEST_COMMAND = { command: 'echo "$(id -un) on $(uname -n), $(uname -sm)"', cwd: "~", timeoutMs: 30_000 };

/** The user's hosts, for the ssh tool and the hosts screen. */
export class SshHosts {
  readonly #client: SshClient;
  /** By the whole host, so that an edit drops the result. */
  readonly #tests = new Map<string, ConnectionTest | undefined>();
  readonly #running = new Map<string, AbortController>();

  constructor(
    private readonly context: HostContext,
    private readonly userHome: string,
    private readonly processes: Processes,
    private readonly terminals: Terminals,
  ) {
    this.#client = this.#newClient();
  }

  tools(scope: ToolScope): Tool[] {
    const hosts = this.#list();
    const newSink = () => new OutputSink(outputLimits(scope.settings().tools), scope.artifacts);
    const routeTo = (name: string) => this.#routeTo(name);
    return hosts.length > 0 ? [sshTool(hosts, { client: this.#client, routeTo, newSink })] : [];
  }

  withTests() {
    return this.#list().map((host) => ({ ...host, test: this.#tests.get(JSON.stringify(host)) }));
  }

  /** On a connection of its own, since one that is already open would prove nothing about keys. */
  async test(name: string): Promise<void> {
    const route = this.#routeTo(name);
    this.cancelTest(name);
    const controller = new AbortController();
    const { signal } = controller;
    this.#running.set(name, controller);
    const report = (test: ConnectionTest) => signal.aborted || this.#setTest(route.host, test);
    const artifacts = new Artifacts(this.processes.ledger.scratchFolder());
    const newSink = () => new OutputSink(outputLimits(this.context.settings.get().tools), artifacts);
    const client = this.#newClient();
    report({ state: "running" });
    await client
      .run({ ...TEST_COMMAND, route, signal, newSink, show: (live) => report({ state: "running", ...live }) })
      .then(verdictOn, (error): ConnectionTest => ({ state: "failed", text: messageOf(error) }))
      .then(report);
    await client.close();
  }

  cancelTest(name: string): void {
    this.#running.get(name)?.abort();
    this.#setTest(this.#routeTo(name).host, undefined);
  }

  close(): Promise<void> {
    for (const controller of this.#running.values()) controller.abort();
    return this.#client.close();
  }

  #list(config = readConfig(this.userHome)): SshHost[] {
    return listHosts(this.context.settings.get().ssh.hosts, config);
  }

  #routeTo(name: string): Route {
    const config = readConfig(this.userHome);
    const host = this.#list(config).find((candidate) => candidate.name === name);
    if (!host) throw new UsageError(`There is no host ${JSON.stringify(name)} in ssh.hosts or ~/.ssh/config.`);
    return { host, config, home: this.userHome, attended: this.context.interactive };
  }

  #newClient(): SshClient {
    return new SshClient(this.processes.ledger, this.processes.environment, this.terminals);
  }

  #setTest(host: SshHost, test: ConnectionTest | undefined): void {
    this.#tests.set(JSON.stringify(host), test);
    this.context.announce({ type: "stale", method: "ssh.hosts" });
  }
}

function verdictOn(outcome: SshOutcome): ConnectionTest {
  if (outcome.kind === "not-run") return { state: "failed", text: outcome.reason };
  const printed = outcome.output.text.trim();
  return outcome.kind === "exited" && outcome.exitCode === 0
    ? { state: "passed", text: `Connected as ${printed}` }
    : { state: "failed", text: `Logged in, but a command did not finish. ${printed}` };
}
