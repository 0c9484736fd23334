import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { RemoteScript } from "../../main/processes/ssh/remote-script.ts";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";
import { eventually, isAlive, pidIn, STUBBORN } from "../support/shell-checks.ts";
import { makeKey, startSshd } from "../support/sshd.ts";

async function open({ interactive = false, hosts = (_lab) => ({}), variables = {}, ...options } = {}) {
  const lab = await startSshd(options);
  onTestFinished(lab.close);
  const settings = { ssh: { hosts: hosts(lab) }, tools: { approvalMode: "auto" } };
  const started = await startConversation({ interactive, settings, environment: { HOME: lab.home, ...variables } });
  const { model, conversation, host } = started;
  async function ssh(command: string, more = {}) {
    model.push({ calls: [{ name: "ssh", input: { host: "labbox", command, ...more } }] }, "Done.");
    await conversation.turn("Go");
    return conversation.results().at(-1);
  }
  /** Types `line` once the live card's terminal shows `question`. */
  async function reply(question: string, line: string) {
    const waiting = () => Object.values(conversation.state.liveCalls).find((view) => view.waitingForInput)?.terminalId;
    const screen = async () => {
      let shown = "";
      const id = waiting();
      if (id) (await host.subscribe("terminal", id, ({ snapshot }) => (shown ||= snapshot?.screen)))();
      return shown;
    };
    await eventually(screen).toContain(question);
    await host.request("terminals.write", { id: waiting(), data: `${line}\r` });
  }
  const remote = (path: string) => join(lab.remoteHome, path);
  return { ...started, lab, ssh, reply, remote };
}

describe("running", () => {
  test("commands run in a terminal over one connection, which ends with Belay", async () => {
    const { ssh, lab, host } = await open({ options: "  RemoteCommand tmux\n  RequestTTY no\n" });
    expect(await ssh("test -t 1 && printf '\\e[1mé\\e[0m\\n'; echo err >&2")).toMatchObject({
      status: "ok",
      text: "é\nerr\n",
      view: { host: "labbox", exitCode: 0 },
    });
    expect((await ssh("exit 255")).text).toBe("[Exit code 255]");
    expect((await ssh("cat; read -r w </dev/tty; echo no input")).text).toBe("no input\n");
    expect((await ssh("seq 1 200000")).text).toMatch(/^1\n2\n.*elided.*artifact:\/\/0.*\n199999\n200000\n$/s);
    expect((await ssh(`: ${"x".repeat(130_000)}`)).text).toContain("too long for ssh");
    expect(lab.connections()).toBe(1);
    await host.close();
    await eventually(lab.openConnections).toBe(0);
  });

  test("the folder and the host stay text", async () => {
    const { ssh, lab, remote } = await open();
    const odd = "-a b'; touch made; $(touch made) `touch made` \"\\ %s é";
    mkdirSync(remote(odd));
    for (const cwd of [odd, `~/${odd}`, remote(odd)]) expect((await ssh("pwd", { cwd })).text).toBe(`${remote(odd)}\n`);
    expect(await ssh("touch made", { cwd: "missing" })).toMatchObject({ status: "error" });
    for (const host of ["-V", "labbox extra", "labbox;true", "__proto__"])
      expect((await ssh("touch made", { host })).text).toContain("There is no host");
    expect([...readdirSync(lab.remoteHome), ...readdirSync(remote(odd))]).toEqual([odd]);
  });

  test.each([{ host: "-V" }, { host: "a b" }, { username: "$(id)" }, { keyPath: "/a\nb" }, { port: 0 }])(
    "the settings refuse %j",
    (box) => expect(settingsSchema.safeParse({ ssh: { hosts: { box } } }).success).toBe(false),
  );

  test("any text reaches the far end's bash unchanged", async () => {
    const pieces = fc.constantFrom(..."'\"\\$`%!\n\r\t 0é😀*#;", "\\047", "\x1b");
    await fc.assert(
      fc.property(fc.string({ unit: pieces, size: "medium" }), (text) => {
        const { line } = new RemoteScript({ command: `cat <<'END'\n<${text}>\nEND`, cwd: "/" }, false);
        expect(line).not.toMatch(/[\n!]|\\\\/);
        const input = `${/7770;(\w+)/.exec(line)[1]}\n`;
        expect(execFileSync("sh", ["-c", line], { input, encoding: "utf8", stdio: "pipe" })).toContain(`<${text}>`);
      }),
      { seed: 4, numRuns: 40 },
    );
  });

  test("Stop and a timeout end the command at the far end, and spare what an earlier one left running", async () => {
    const { ssh, lab, conversation, remote } = await open();
    await ssh("mkdir left stopped late; sleep 60 & echo $! >left/child.pid");
    const left = await pidIn(remote("left"));
    onTestFinished(() => void process.kill(left));

    expect((await ssh(STUBBORN, { cwd: "late", timeout: 2 })).text).toMatch(/^\[Timed out after 2 s/);
    const result = ssh(STUBBORN, { cwd: "stopped" });
    const pids = [await pidIn(remote("late")), await pidIn(remote("stopped"))];
    await conversation.stop();
    expect((await result).status).toBe("interrupted");
    await eventually(() => pids.map(isAlive)).toEqual([false, false]);
    expect([isAlive(left), lab.connections()]).toEqual([true, 1]);
  });

  test("a dropped link is an unknown outcome, and is never replayed", async () => {
    const { ssh, lab, remote } = await open();
    const result = ssh("echo ran >>count; echo $$ >child.pid; sleep 60");
    await pidIn(lab.remoteHome);
    lab.cut();
    expect(await result).toMatchObject({ status: "error", text: expect.stringContaining("outcome unknown") });
    expect(lab.connections()).toBe(1);
    expect((await ssh("cat count")).text).toBe("ran\n");
    expect(readFileSync(remote("count"), "utf8")).toBe("ran\n");
  });

  test("a link that died while idle is replaced, and the command runs once", async () => {
    const { ssh, lab } = await open();
    await ssh("true");
    lab.freeze();
    expect((await ssh("echo ran >>count; cat count", { timeout: 3 })).text).toBe("ran\n");
  });

  test("a host that is down says so", async () => {
    const { ssh, lab } = await open();
    lab.close();
    expect((await ssh("true")).text).toMatch(/^Not run\. Could not connect to labbox\.\n.*Connection refused/);
  });
});

describe("hosts", () => {
  const offered = (model) => model.requests.at(-1).body.tools.find((tool) => tool.function.name === "ssh")?.function;

  test("the tool is offered only when there is a host, and names those of every included file", async () => {
    const { lab, model, conversation, ssh } = await open();
    lab.write("config", "Host * !private *.lab\n  Compression no\n");
    model.push("Hello.");
    await conversation.turn("Hi");
    expect(offered(model)).toBeUndefined();

    mkdirSync(join(lab.home, ".ssh/my hosts"));
    lab.write("config", 'INCLUDE "my hosts/*.conf" missing\r\nhost=one "two" # three\r\n');
    lab.write("my hosts/a.conf", "Include ~/.ssh/deeper\n");
    lab.write("deeper", lab.block("labbox").replaceAll("\n", "\r\n"));
    expect((await ssh("echo there")).text).toBe("there\n");
    expect(offered(model).description).toMatch(/Hosts: labbox, one, two$/);
  });

  test("a host in the settings works without a config, and so does a key under its usual name", async () => {
    const hosts = ({ port }) => ({
      build: { host: "127.0.0.1", port, keyPath: "~/.ssh/lab key", description: "CI" },
      plain: { host: "127.0.0.1", port },
    });
    const { ssh, lab, model } = await open({ hosts });
    renameSync(join(lab.home, ".ssh/config"), join(lab.home, "config"));
    expect((await ssh("echo there", { host: "build" })).text).toBe("there\n");
    expect(offered(model).description).toMatch(/Hosts: build \(CI\), plain$/);
    renameSync(join(lab.home, ".ssh/lab key"), join(lab.home, ".ssh/id_ed25519"));
    expect((await ssh("echo there", { host: "plain" })).text).toBe("there\n");
  });

  test("a jump host is used, and with nobody there its unknown key is no wait either", async () => {
    const { ssh, lab } = await open();
    const viaGate = `${lab.block("labbox")}  ProxyJump gate\n${lab.block("gate")}`;
    lab.write("config", viaGate);
    expect((await ssh("echo there")).text).toBe("there\n");
    expect(lab.connections()).toBe(2);
    lab.write("config", `${viaGate}  HostKeyAlias stranger\n`);
    expect((await ssh("echo there")).text).toContain("The host key is new");
  });

  test("the command line reaches the alias again after a restart, and leaves no connection", async () => {
    const { lab, model, home, project } = await open();
    for (const more of [[], ["--continue"]]) {
      model.push({ calls: [{ name: "ssh", input: { host: "labbox", command: "echo x >>log; cat log" } }] }, "Done.");
      const run = await runCli(["run", "Go", "--cwd", project, ...more], { home, environment: { HOME: lab.home } });
      expect(run.status).toBe(0);
      await eventually(lab.openConnections).toBe(0);
    }
    const results = model.requests.at(-1).messages.filter(({ role }) => role === "tool");
    expect(results.map(({ text }) => text)).toEqual(["x\n", "x\nx\n"]);
  });
});

describe("keys", () => {
  test("a new host key and a passphrase go to the user, and to nobody else", async () => {
    const { ssh, reply, lab, model, conversation } = await open({
      interactive: true,
      known: false,
      passphrase: "plumtree",
    });
    const result = ssh("read -rsp 'Vault word: ' w; echo ${#w}");
    await reply("fingerprint", "yes");
    await reply("passphrase", "plumtree");
    await reply("Vault word", "plumtree");
    expect((await result).text).toBe("Vault word: 8\n");
    expect(readFileSync(join(lab.home, ".ssh/known_hosts"), "utf8")).toContain("ssh-ed25519");
    expect(JSON.stringify([model.requests, conversation.events])).not.toContain("plumtree");
  });

  test("the user's agent is used", async () => {
    const SSH_AUTH_SOCK = join(tempFolder(), "agent");
    const agent = spawn("ssh-agent", ["-D", "-a", SSH_AUTH_SOCK], { stdio: "ignore" });
    onTestFinished(() => void agent.kill());
    const { ssh, lab } = await open({ variables: { SSH_AUTH_SOCK } });
    const key = join(lab.home, ".ssh/lab key");
    await eventually(() => existsSync(SSH_AUTH_SOCK)).toBe(true);
    execFileSync("ssh-add", ["-q", key], { env: { PATH: process.env.PATH, SSH_AUTH_SOCK } });
    rmSync(key);
    expect((await ssh("echo there")).text).toBe("there\n");
  });

  test("the user can interrupt a command, which is then no lost link", async () => {
    const { ssh, reply } = await open({ interactive: true });
    const result = ssh("read -rp 'Go on? '");
    await reply("Go on?", "\x03");
    expect((await result).view.exitCode).toBe(130);
  });

  test.each([
    [{ known: false }, "The host key is new"],
    [{ passphrase: "plumtree" }, "Nobody is here to type a passphrase"],
  ])("with nobody there, %j fails and says why", async (options, advice) => {
    const { ssh, remote } = await open(options);
    expect(await ssh("touch made")).toMatchObject({ status: "error", text: expect.stringContaining(advice) });
    expect(existsSync(remote("made"))).toBe(false);
  });

  test.each(["ask", "no"])("a changed key is refused under StrictHostKeyChecking %s", async (level) => {
    const { ssh, lab, remote } = await open({
      interactive: true,
      options: `StrictHostKeyChecking ${level}\nLogLevel QUIET\n`,
    });
    lab.trust(makeKey(join(tempFolder(), "other")));
    expect((await ssh("touch made")).text).toMatch(/^Not run\. .* has changed, .*known_hosts:1/);
    expect(existsSync(remote("made"))).toBe(false);
    await eventually(lab.openConnections).toBe(0);
  });
});
