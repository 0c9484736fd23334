import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { tempFolder } from "./folders.ts";
import { listenOnLoopback } from "./servers.ts";

export function makeKey(path: string, passphrase = "") {
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", passphrase, "-f", path]);
  return readFileSync(`${path}.pub`, "utf8");
}

/**
 * A real sshd on loopback, and a home folder whose config calls it `labbox`. Each connection gets an sshd of its own, as
 * under inetd, so that a test can count and cut them. Logins have `remoteHome` as their HOME.
 */
export async function startSshd({ passphrase = "", known = true, options = "" } = {}) {
  const folder = tempFolder();
  const remoteHome = tempFolder();
  const home = tempFolder({ ".ssh/known_hosts": "" });
  const hostKey = makeKey(join(folder, "host"));
  writeFileSync(join(folder, "authorized"), makeKey(join(home, ".ssh/lab key"), passphrase));
  const settings = { HostKey: join(folder, "host"), AuthorizedKeysFile: join(folder, "authorized") };
  const fixed = `StrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPermitUserRC no`;
  const lines = [...Object.entries(settings).map((pair) => pair.join(" ")), fixed, `SetEnv HOME=${remoteHome}`];
  // The usual key exchange takes a tenth of a second.
  writeFileSync(join(folder, "config"), `${lines.join("\n")}\nKexAlgorithms curve25519-sha256\n`);
  if (userInfo().uid === 0) mkdirSync("/run/sshd", { recursive: true });

  const sockets = [];
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.push(socket);
    const args = ["-i", "-e", "-f", join(folder, "config")];
    const sshd = spawn("/usr/sbin/sshd", args, { stdio: ["pipe", "pipe", "ignore"] });
    socket.pipe(sshd.stdin).on("error", () => {});
    sshd.stdout.pipe(socket).on("error", () => {});
    socket.on("close", () => sshd.stdin.end(() => sshd.stdout.resume()));
  });
  const port = await listenOnLoopback(server);

  const write = (path: string, text: string) => writeFileSync(join(home, ".ssh", path), text);
  const trust = (key: string) => write("known_hosts", `[127.0.0.1]:${port} ${key}`);
  const block = (name: string) =>
    `Host ${name}\n  HostName 127.0.0.1\n  Port ${port}\n  IdentityFile "~/.ssh/lab key"\n`;
  write("config", block("labbox") + options);
  if (known) trust(hostKey);
  const cut = () => sockets.map((socket) => socket.destroy());
  return {
    ...{ home, remoteHome, port, write, trust, block, cut },
    connections: () => sockets.length,
    openConnections: () => sockets.filter((socket) => !socket.destroyed).length,
    /** The link stays up and carries nothing more. */
    freeze: () => sockets.map((socket) => socket.unpipe()),
    close: () => void (cut() && server.close()),
  };
}
