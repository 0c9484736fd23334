import { existsSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { SshHost } from "../../protocol/methods/ssh.ts";
import { expandHome } from "../../system/real-path.ts";
import { type ConfigLine, userConfigPath } from "./config.ts";

/** All that decides how ssh reaches a host. A connection is reused only while this stays the same. */
export interface Route {
  host: SshHost;
  home: string;
  config: ConfigLine[];
  /** Whether someone can answer ssh's questions. */
  attended: boolean;
}

// ssh runs in the connection's folder and gets these relative, since a socket's path may be only 104 bytes long,
// and since it hands the config's path to a jump host's ssh without quotes.
const CONFIG = "config";
export const SOCKET = "./socket";

const DEFAULT_KEYS = ["id_rsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk"];
const PATH_KEYWORDS = new Set(["identityfile", "certificatefile", "identityagent", "userknownhostsfile"]);
/** What a config may set up for a person's login, and a command must not get. */
const COMMAND_ONLY = ["RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no", "EscapeChar=none"];

/** The arguments of every ssh on this route, up to and including the destination. */
export function sshArguments({ host, home }: Route, flags: string[]): string[] {
  const { name, host: address = name, username, port, keyPath } = host;
  const options = [
    ...COMMAND_ONLY,
    ...(username ? [`User=${username}`] : []),
    ...(port ? [`Port=${port}`] : []),
    ...(keyPath ? [`IdentityFile=${quoted(expandHome(keyPath, home).replaceAll("%", "%%"))}`] : []),
  ];
  return ["-F", CONFIG, ...flags, ...options.flatMap((option) => ["-o", option]), "--", address];
}

/** Wraps the user's config in a file, because options on the command line do not reach a jump host. First value wins. */
export function writeConfig(folder: string, route: Route): void {
  const { home, attended } = route;
  const moved = home !== userInfo().homedir;
  const lines = [
    `BatchMode ${attended ? "no" : "yes"}`,
    // A quieter level would hide why a login failed, and the warning of a changed key.
    "LogLevel INFO",
    include(moved ? copyForHome(route.config, home, join(folder, "user")) : userConfigPath(home)),
    ...(moved ? defaultsForHome(home) : []),
    "Include /etc/ssh/ssh_config",
    "ServerAliveInterval 10",
  ];
  save(join(folder, CONFIG), lines);
}

/** OpenSSH takes `~` from the passwd entry, so where HOME says otherwise it reads a copy with the paths spelled out. */
function copyForHome(config: ConfigLine[], home: string, path: string): string {
  const spellOut = (value: string) => quoted(expandHome(value.replace(/^%d/, "~"), home));
  const lines = config.flatMap(({ text, keyword, values, included }, line) => {
    if (keyword === "include")
      return included.map((file, n) => include(copyForHome(file, home, `${path}-${line}.${n}`)));
    return PATH_KEYWORDS.has(keyword) ? `${keyword} ${values.map(spellOut).join(" ")}` : text;
  });
  save(path, lines);
  return path;
}

function defaultsForHome(home: string): string[] {
  const inHome = (name: string) => join(home, ".ssh", name);
  const keys = DEFAULT_KEYS.map(inHome).filter((path) => existsSync(path));
  return [
    `UserKnownHostsFile ${quoted(inHome("known_hosts"))}`,
    ...(keys.length > 0 ? keys.map((path) => `IdentityFile ${quoted(path)}`) : ["IdentityFile none"]),
  ];
}

function include(path: string): string {
  return `Include ${quoted(path)}`;
}

function quoted(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&")}"`;
}

function save(path: string, lines: string[]): void {
  writeFileSync(path, `${lines.join("\n")}\n`, { mode: 0o600 });
}
