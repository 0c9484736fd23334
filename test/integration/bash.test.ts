import { existsSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually, openShellForTest as open } from "../support/shell-checks.ts";

describe("running", () => {
  test("gives clean text from a real terminal", async () => {
    const { bash } = open();
    const result = await bash(String.raw`test -t 1 && printf '\e[31mred\e[0m\n10%%\r99%%\rdone\n'; echo é >&2`);
    expect(result).toMatchObject({ text: "red\ndone\né\n", status: "ok", view: { exitCode: 0 } });
    expect((await bash("true")).text).toBe("(no output)");
  });

  test.each([
    ["echo a; exit 3", "a\n[Exit code 3]"],
    ["set -e; false; echo never", "[Exit code 1]"],
    ["true\nnope", "bash: line 2: nope: command not found\n[Exit code 127]"],
    ["if then", /syntax error.*\[Exit code 2\]/s],
    ["echo 'open", /unexpected EOF/],
    ["cat <<'E'\n$x 'y' \\\n\t!z\nE", "$x 'y' \\\n\t!z\n"],
    ["cat <<E\nunended", /unended/],
    ["exec echo replaced", "replaced\n"],
    ["exec >/dev/null 2>&1; echo hidden", "(no output)"],
    ["trap 'echo bye >&2' EXIT; echo hi", "hi\nbye\n"],
    ["set -x; true", "++ true\n"],
    ["set -Ceuo pipefail; echo strict", "strict\n"],
    ["kill -9 $$", /Exit code 137/],
    ["kill -9 $BASHPID", "[Exit code 137]"],
    ["stty raw -echo </dev/tty; echo raw", "raw\n"],
    ["bash -ic 'echo nested' </dev/tty", /nested/],
    ["echo piped | tee >(cat >/dev/null)", "piped\n"],
  ])("%j does not wedge it", async (command, expected) => {
    const { bash } = open();
    const { text } = await bash(command);
    if (typeof expected === "string") expect(text).toBe(expected);
    else expect(text).toMatch(expected);
    expect((await bash("echo next")).text).toBe("next\n");
  });

  test("runs a megabyte-long command", async () => {
    const { bash } = open();
    expect((await bash(`printf %s '${"x".repeat(2 ** 20)}' | wc -c`)).text.trim()).toBe("1048576");
  });

  test("loses no byte in 1,000 runs of seq 1 20000", async () => {
    const { bash } = open({ settings: { tools: { artifactSpillThreshold: 200 } } });
    const expected = Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`).join("");
    let short = 0;
    for (let run = 0; run < 1000; run++) if ((await bash("seq 1 20000")).text !== expected) short++;
    expect(short).toBe(0);
  });

  test("waits for no pager or editor", async () => {
    const { bash } = open({ interactive: true, variables: { PAGER: "sleep 600", EDITOR: "sleep 600" } });
    await bash("git init -q . && git config user.name T && git config user.email t@example.invalid");
    await bash("git config core.pager 'sleep 600' && git config core.editor 'sleep 600' && seq 500 >f && git add f");
    expect((await bash("git diff --cached")).text).toContain("+500");
    expect((await bash("git commit")).text).toContain("empty commit message");
    expect((await bash("more f")).text).toMatch(/500\n$/);
  });

  test("gives head, tail and true counts of a flood, and caps its artifact", async () => {
    const { bash, artifacts } = open();
    const { text, view } = await bash("echo FIRST; yes row | head -c 700000000; echo LAST");
    expect(text).toMatch(/^FIRST\nrow\n.*\nrow\nLAST\n$/s);
    expect(text).toContain("artifact://0 is capped");
    const shown = text.replace(/\[….*\]\n/, "");
    expect(view.elided.bytes + shown.length).toBe(700_000_011);
    expect(view.elided.lines + shown.split("\n").length - 1).toBe(175_000_002);
    expect(statSync(artifacts.resolve("artifact://0")).size).toBeLessThan(16 * 2 ** 20 + 100);
  });

  test("shows both ends of one huge line", async () => {
    const { text } = await open().bash("printf START; head -c 50000000 /dev/zero | tr '\\0' x; printf END");
    expect(text).toMatch(/^STARTx+…\n\[… .* elided.*\]\n…x+END\n/);
    expect(text.length).toBeLessThan(2000);
  });

  test("Stop ends a flood and keeps what came", async () => {
    const { begin, bash, home } = open();
    const call = begin("bash", { command: "echo FIRST; yes" });
    await eventually(() => existsSync(join(home, "artifacts/0.log"))).toBe(true);
    call.stop();
    expect(await call.result).toMatchObject({ status: "interrupted", text: expect.stringMatching(/^FIRST\ny\n/) });
    expect((await bash("echo next")).text).toBe("next\n");
  });
});

describe("what carries over", () => {
  test("the folder and exported variables do, even past exit or a trap", async () => {
    const { bash, project } = open({ files: { "a b/é'/f": "" }, variables: { GONE: "1" } });
    const first = await bash(String.raw`cd "a b"; export A=$'1\n"$x" \\ \x60é' RAW=$'\xff'; unset GONE; exit 1`);
    expect(first.text).toBe(`[Exit code 1]\n[Working directory: ${project}/a b]`);
    await bash(`trap : EXIT; cd "é'"; export B='declare -x C="$(echo no)"'`);
    const { text } = await bash('pwd; echo "$A|$B|${C-}|${GONE-}"; printf %s "$RAW" | od -An -tx1; cd - >/dev/null');
    expect(text).toBe(
      `${project}/a b/é'\n1\n"$x" \\ \`é|declare -x C="$(echo no)"||\n ff\n[Working directory: ${project}/a b]`,
    );
  });

  test("functions, aliases, traps, hashes and options do not", async () => {
    const { bash } = open();
    await bash(
      "date() { echo fake; }; export -f date; shopt -s expand_aliases; alias date='echo fake'; hash -p /bin/false date;" +
        "plain=1; trap 'echo trapped' DEBUG; set -fu; export SHELLOPTS",
    );
    expect((await bash('date -ud @0 +%Y; echo "$plain" /bin/bas[h]')).text).toBe("1970\n /bin/bash\n");
  });

  test("the plan names the real folder, and cwd is for one call", async () => {
    const { bash, plan, project } = open({ files: { "real/f": "", "other/f": "" } });
    symlinkSync("real", join(project, "link"));
    await bash("cd link");
    expect((await bash("pwd", { cwd: "other" })).text).toBe(`${project}/other\n`);
    const planned = await plan("bash", { command: "pwd" });
    expect(planned.effects).toEqual([{ kind: "command", command: "pwd", cwd: `${project}/real` }]);
    expect(await planned.isCurrent()).toBe(true);
    rmSync(join(project, "link"));
    symlinkSync("other", join(project, "link"));
    expect(await planned.isCurrent()).toBe(false);
    await expect(bash("pwd", { cwd: "missing" })).rejects.toThrow("There is no folder");
  });

  test("a command never runs unannounced in another folder", async () => {
    const { bash, project, reopen } = open({ files: { "sub/f": "" } });
    await bash("cd sub");
    await reopen();
    expect((await bash("pwd")).text).toBe(`${project}/sub\n`);
    rmSync(join(project, "sub"), { recursive: true });
    await expect(bash("pwd")).rejects.toThrow("is gone");
    expect((await bash("pwd")).text).toBe(`${project}\n`);
  });

  test("a failure outside the project's own folder says where it ran", async () => {
    const { bash, project } = open({ files: { "src/a": "" } });
    expect((await bash("false")).text).not.toContain("Working directory");
    await bash("cd src");
    expect((await bash("true")).text).not.toContain("Working directory");
    expect((await bash("false")).text).toContain(`Working directory: ${project}/src`);
  });

  test("variables that steer commands taint the plan until they are put back", async () => {
    const { bash, plan } = open();
    const taint = async () => (await plan("bash", { command: "git status" })).effects[0].tainted;
    await bash("export GREETING=hi NODE_ENV=test; cd /");
    expect(await taint()).toBeUndefined();
    await bash("export PATH=/nowhere GIT_DIR=x");
    expect(await taint()).toBe("PATH, GIT_DIR");
    await bash("export PATH=/usr/local/bin:/usr/bin:/bin; unset GIT_DIR");
    expect(await taint()).toBeUndefined();
  });
});

describe("input", () => {
  const PASSWORD = "read -rsp 'Vault word: ' w </dev/tty; echo ${#w}";

  test("the user can answer a password prompt, and the word goes nowhere else", async () => {
    const { begin, terminals } = open({ interactive: true });
    const call = begin("bash", { command: PASSWORD });
    await eventually(() => call.views.at(-1)?.waitingForInput).toBe(true);
    const terminal = terminals.get(call.views[0].terminalId);
    terminal.write("plumtree\r");
    const result = await call.result;
    expect(result.text).toBe("Vault word: 8\n");
    expect(JSON.stringify([result, call.views, terminal.watch(() => {}).snapshot])).not.toContain("plumtree");
  });

  test("what one command left unread never reaches the next", async () => {
    const { begin, bash, terminals } = open({ interactive: true });
    const call = begin("bash", { command: "read -rsp 'Word: ' w" });
    await eventually(() => call.views.at(-1)?.waitingForInput).toBe(true);
    terminals.get(call.views[0].terminalId).write("one\rsecret");
    await call.result;
    expect((await bash('read -rn6 -t0.1 w; echo "[$w]"')).text).toBe("[]\n");
  });

  test("Ctrl+C interrupts the command", async () => {
    const { begin, terminals } = open({ interactive: true });
    const call = begin("bash", { command: "printf 'Go on? '; sleep 600" });
    await eventually(() => call.views.at(-1)?.waitingForInput).toBe(true);
    terminals.get(call.views[0].terminalId).write("\x03");
    expect((await call.result).view.exitCode).toBe(130);
  });

  test.runIf(process.platform === "linux")("a silent read counts as waiting", async () => {
    const call = open({ interactive: true }).begin("bash", { command: "cat" });
    await eventually(() => call.views.at(-1)?.waitingForInput).toBe(true);
    call.stop();
    await call.result;
  });

  test("with nobody there, input ends at once", async () => {
    const { bash } = open();
    expect((await bash("cat; echo after")).text).toBe("after\n");
    expect((await bash(PASSWORD)).text).toBe("Vault word: 0\n");
  });
});

describe("environment", () => {
  const PROFILE = `echo Welcome; printf 'no newline'\nexport PATH="$HOME/kit/bin:$PATH" KIT_HOME="$HOME/kit" MULTI=$'a\\nB=c' MY_KEY=sk-1\n`;

  test("a desktop launch has the profile, without provider keys or Electron's variables", async () => {
    const shell = open({
      interactive: true,
      homeFiles: { ".bash_profile": PROFILE, "kit/bin/kit": "echo kit works" },
      variables: { ELECTRON_RUN_AS_NODE: "1" },
    });
    expect((await shell.bash("echo $MY_KEY")).text).toBe("sk-1\n");
    shell.keyVariables.push("MY_KEY");
    const { text } = await shell.bash('. kit; echo "$KIT_HOME|$MULTI|$MY_KEY|$ELECTRON_RUN_AS_NODE"');
    expect(text).toBe(`kit works\n${shell.home}/kit|a\nB=c||\n`);
    expect((await shell.processes.environment.login()).MY_KEY).toBe("sk-1");
  });

  test("a headless run with a bare PATH has the profile too", async () => {
    const homeFiles = { ".bash_profile": "export KIT_HOME=/kit" };
    const { bash } = open({ homeFiles, variables: { PATH: "/usr/bin:/bin" } });
    expect((await bash("echo $KIT_HOME")).text).toBe("/kit\n");
  });

  test("what the launcher put first in PATH stays first", async () => {
    const homeFiles = { ".bash_profile": "PATH=/kit:/usr/bin:/bin" };
    const { bash } = open({ interactive: true, homeFiles, variables: { PATH: "/venv:/usr/bin:/bin:/games" } });
    expect((await bash("echo $PATH")).text).toBe("/venv:/kit:/usr/bin:/bin:/games\n");
  });

  test("a headless run from a terminal leaves the profile alone", async () => {
    const { bash } = open({ homeFiles: { ".bash_profile": PROFILE } });
    expect((await bash('echo "[$KIT_HOME]"')).text).toBe("[]\n");
  });

  test("a slow profile does not hold up Stop, and times out with a notice", async () => {
    const { begin, bash, notices, project } = open({ interactive: true, homeFiles: { ".bash_profile": "sleep 60" } });
    const call = begin("bash", { command: "touch ran" });
    call.stop();
    expect((await call.result).status).toBe("interrupted");
    expect(notices).toEqual([]);
    expect((await bash("echo works")).text).toBe("works\n");
    expect(notices).toEqual([expect.stringContaining("timed out")]);
    expect(existsSync(join(project, "ran"))).toBe(false);
  });
});

describe("interceptor", () => {
  test.each([
    ["ls", 'read tool to list a folder: path "."'],
    ["ls -a 'a b'", 'path "a b"'],
    ["find src -type f -name '*.ts'", 'pattern "**/*.ts", path "src"'],
  ])("turns back %j", async (command, pointer) => {
    await expect(open().plan("bash", { command })).rejects.toThrow(pointer);
  });

  test("lets through what the tools cannot do", async () => {
    const { plan } = open();
    const commands = ["ls | wc -l", "ls -la", "ls *.ts", "ls a b", 'ls "$HOME"', "ls >f", "ls\npwd", "lsof"];
    for (const command of [...commands, "find . -mtime -1", "find . -type d", "find . -name x -print0"]) {
      expect((await plan("bash", { command })).effects).toHaveLength(1);
    }
  });

  test("can be switched off", async () => {
    const { bash } = open({ files: { only: "x" }, settings: { bashInterceptor: { enabled: false } } });
    expect((await bash("ls")).text).toBe("only\n");
  });
});
