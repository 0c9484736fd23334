import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Terminals } from "../processes/terminals/terminals.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { sshMethods } from "../protocol/methods/ssh.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";
import type { Processes } from "./shell.ts";
import type { SshHosts } from "./ssh-hosts.ts";

/** Loads nothing of ssh until there may be a host, or the hosts screen asks. */
export function createSsh(context: HostContext, processes: Processes, terminals: Terminals) {
  const userHome = context.environment.HOME || homedir();
  let loading: Promise<SshHosts> | undefined;
  function load(): Promise<SshHosts> {
    loading ??= import("./ssh-hosts.ts").then(({ SshHosts }) => new SshHosts(context, userHome, processes, terminals));
    return loading;
  }

  const methods: Handlers<keyof typeof sshMethods> = {
    "ssh.hosts": async () => (await load()).withTests(),
    "ssh.test": async ({ name }) => (await load()).test(name),
    "ssh.cancelTest": async ({ name }) => (await load()).cancelTest(name),
  };

  function toolkit(scope: ToolScope): Toolkit {
    const mayHaveHosts = () =>
      Object.keys(scope.settings().ssh.hosts).length > 0 || existsSync(join(userHome, ".ssh", "config"));
    return { tools: async () => (mayHaveHosts() ? (await load()).tools(scope) : []) };
  }

  return { methods, toolkit, close: async () => (await loading)?.close() };
}
