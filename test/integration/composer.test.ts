import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { LOG_FILE } from "../../main/storage/conversations/log.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { PIXEL } from "../support/pixel.ts";

const call = (name: string, input: object) => ({ calls: [{ name, input }] });
const sentText = (request) => request.messages.map(({ text }) => text).join("\n");
const warnings = (conversation) => conversation.until(() => conversation.entries("notice")[0]?.text);
const PNG = Buffer.from(PIXEL, "base64");

function put(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

describe("mentions", () => {
  test("a mentioned file can be edited without a read", async () => {
    const edit = (request) => {
      const [header] = /\[my notes\.txt#\w+\]/.exec(request.lastUserText);
      return call("edit", { input: `${header}\n2:\n+TWO` });
    };
    const files = { "my notes.txt": "one\r\ntwo\r\n" };
    const { conversation, project } = await startConversation({ script: [edit, "Done."], files, approvalMode: "auto" });
    await conversation.turn('Shout in @"my notes.txt", please');
    expect(readFileSync(join(project, "my notes.txt"), "utf8")).toBe("one\r\nTWO\r\n");
  });

  test("folders, line ranges and names before punctuation attach; addresses and decorators do not", async () => {
    const files = { "src/a.ts": "alpha\n", "b.txt": "l1\nl2\nl3\n", "example.com": "host\n", cache: "cached\n" };
    const { conversation, model } = await startConversation({ script: ["Ok."], files });
    await conversation.turn("See @src/ (@src/a.ts), @b.txt:2-2. Mail me@example.com on @Override @.\n```\n@cache\n```");
    const names = conversation.entries("user")[0].content.flatMap(({ name }) => name ?? []);
    expect(names).toEqual(["src/", "src/a.ts", "b.txt:2-2"]);
    expect(model.requests[0].lastUserText).toMatch(/alpha.*l2/s);
    expect(model.requests[0].lastUserText).not.toMatch(/l3|cached|host/);
    expect(conversation.entries("notice")).toEqual([]);
  });

  test.each([
    ["a secret", ".env", {}, /may hold secrets/],
    ["a link out of the project", "link.txt", {}, /outside the project/],
    ["a denied read", "plain.txt", { tools: { approval: { read: "deny" } } }, /deny the read tool/],
    ["a binary file", "blob.bin", {}, /binary/],
  ])("%s is left out, and the user is told", async (_, path, settings, reason) => {
    const files = { ".env": "HUSH=1", "plain.txt": "HUSH", "blob.bin": "HUSH\0" };
    const { conversation, model, project } = await startConversation({ script: ["Ok."], files, settings });
    symlinkSync(join(tempFolder({ far: "HUSH" }), "far"), join(project, "link.txt"));
    await conversation.turn(`Look at @${path}`);
    expect(await warnings(conversation)).toMatch(reason);
    expect(model.requests[0].raw).not.toContain("HUSH");
  });

  test("large files stay within the output limits, one by one and together", async () => {
    const files = Object.fromEntries(
      ["a", "b", "c", "d", "e", "f"].map((name) => [name, `${"x".repeat(300)}\n`.repeat(5000)]),
    );
    const { conversation, model } = await startConversation({ script: ["Ok."], files });
    await conversation.turn("@a @b @c @d @e @f");
    expect(model.requests[0].lastUserText).toContain("For more, read a:");
    expect(model.requests[0].lastUserText.length).toBeLessThan(210 * 1024);
    expect(await warnings(conversation)).toContain("no room left for e, f");
  });

  test("an edited message keeps its paste, and its files are read anew", async () => {
    const { conversation, model, host, write } = await startConversation({ script: ["1", "2"], files: { a: "old" } });
    const { id } = conversation;
    const paste = await host.request("attachments.add", {
      name: "Paste",
      bytes: Buffer.from("pasted @a"),
      pasted: true,
    });
    await host.request("conversations.send", { id, text: "@a", attachments: [paste] });
    await conversation.ended();
    write("a", "new");
    await host.request("conversations.resend", { id, entryId: conversation.entries("user")[0].id, text: "Again @a" });
    await conversation.until(() => model.requests.length === 2);
    expect(model.requests[1].lastUserText).toMatch(/^Again @a\s+pasted @a\s+<attached>\n\[a#\w+\]\n1:new/);
    expect(model.requests[1].raw).not.toContain("1:old");
  });
});

describe("the user's own shell command", () => {
  const run = ({ host, conversation }, command: string) =>
    host.request("conversations.shell", { id: conversation.id, command });

  test.each(["openai-chat", "openai-responses", "anthropic"])(
    "shares the agent's shell, and %s reads it next",
    async (api) => {
      const script = [call("bash", { command: "pwd" }), "Ok."];
      const setup = await startConversation({ api, script, files: { "sub/a": "" }, approvalMode: "auto" });
      await run(setup, "cd sub; seq 200000; false");
      await setup.conversation.ended();
      expect(setup.model.requests).toEqual([]);
      await setup.conversation.turn("Why?");
      const sent = sentText(setup.model.requests[0]);
      expect(sent).toMatch(/<user-command>\n\$ cd sub; seq 200000; false\n1\n.*200000\n\[Exit code 1\].*Why\?/s);
      expect(sent.length).toBeLessThan(60 * 1024);
      expect(setup.model.requests[1].lastResult).toContain("/sub");
    },
  );

  test("needs no model and no approval, and Stop keeps its output", async () => {
    const host = startHost(tempHome({ tools: { approvalMode: "prompt" } }));
    const project = tempFolder();
    const conversation = await follow(host, (await host.request("conversations.create", { project })).id);
    await run({ host, conversation }, "echo begun; touch mark; sleep 600");
    await conversation.until(() => readdirSync(project).includes("mark"));
    await conversation.stop();
    expect(await conversation.until(() => conversation.results()[0])).toMatchObject({
      status: "interrupted",
      text: expect.stringContaining("begun"),
    });
    expect(await host.request("conversations.list", { project })).toHaveLength(1);
  });

  test("is never started by a message, a template, a mentioned file or standard input", async () => {
    const files = { ".belay/commands/go.md": "!touch made\n!`touch made`", "note.txt": "!touch made" };
    const { conversation, model, project, home } = await startConversation({ script: ["1", "2", "3", "4"], files });
    for (const text of ["!touch made", "/go", "@note.txt"]) await conversation.turn(text);
    const { status } = await runCli(["run", "-"], { home, cwd: project, input: "!touch made" });
    expect([status, model.requests.length]).toEqual([0, 4]);
    expect(readdirSync(project)).not.toContain("made");
  });
});

describe("commands in Markdown", () => {
  const REVIEW =
    "---\ndescription: Review: closely\nargument-hint: [file] [focus]\n---\nCheck $1 for $2 ($ARGUMENTS), $10\n";

  test.each([
    ["as UTF-8", "review.md", Buffer.from(REVIEW)],
    ["with a BOM and CRLF", "Review.MD", Buffer.from(`\uFEFF${REVIEW.replaceAll("\n", "\r\n")}`)],
    ["with a no-break space", "review.md", Buffer.from(REVIEW.replace(": ", ":\u00A0"))],
    ["as UTF-16", "review.md", Buffer.from(`\uFEFF${REVIEW}`, "utf16le")],
  ])("take arguments when saved %s", async (_, name, bytes) => {
    const { conversation, model, home, host, project } = await startConversation({ script: ["Ok."] });
    put(home, { [`commands/${name}`]: bytes });
    expect((await host.request("commands.list", { project })).at(-1)).toMatchObject({
      description: "Review: closely",
      argumentHint: "[file] [focus]",
    });
    await conversation.turn('/review "a $2" $&');
    expect(model.requests[0].lastUserText).toBe('Check a $2 for $& ("a $2" $&), $10');
  });

  test("a project's cannot replace Belay's or the user's, or link to a secret; a broken one names its fault", async () => {
    const files = { ".env": "HUSH", ".belay/commands/help.md": "x", ".belay/commands/my fix.md": "Theirs" };
    const { conversation, model, home, project } = await startConversation({ script: ["Ok."], files });
    put(home, { "commands/my fix.md": "Mine", "commands/bad.md": "---\nmodel: [\n---\nx" });
    symlinkSync("../../.env", join(project, ".belay/commands/leak.md"));
    expect((await conversation.send("/help")).report).toMatch(/`\/jobs`.*`\/my-fix` Mine.*`\/resume`/s);
    await expect(conversation.send("/leak")).rejects.toThrow("links to a secret");
    await expect(conversation.send("/bad now")).rejects.toThrow("bad.md was not loaded");
    await conversation.turn("/my-fix the bug");
    expect(model.requests.map(({ lastUserText }) => lastUserText)).toEqual(["Mine\n\nthe bug"]);
  });
});

describe("skills", () => {
  test("add nothing to the prompt when there are none", async () => {
    const { conversation, model } = await startConversation({ script: ["Ok."] });
    await conversation.turn("Hello");
    expect(model.requests[0].raw).not.toMatch(/skill/i);
  });

  test("are listed, and read without an approval, but not beyond their folder", async () => {
    const paths = ["", "/ref/more.md", "/out", "/../../config.yml", "/.env"].map((rest) => `skill://release${rest}`);
    const { conversation, model, home } = await startConversation({
      script: [{ calls: paths.map((path) => ({ name: "read", input: { path } })) }, "Ok."],
      files: { ".belay/skills/lint/skill.md": "# Lint the tree\nSteps" },
      interactive: false,
    });
    put(join(home, "skills/release"), {
      "SKILL.md": "\uFEFF---\r\nname: release\r\ndescription: >\r\n  Cut a\r\n  release\r\n---\r\nTag it first",
      "ref/more.md": "Then push",
      ".env": "HUSH",
    });
    symlinkSync(join(tempFolder({ far: "HUSH" }), "far"), join(home, "skills/release/out"));
    await conversation.turn("Release");
    expect(model.requests[0].system).toContain("- release: Cut a release\n- lint: Lint the tree");
    expect(model.requests[0].system).not.toContain("Tag it first");
    expect(model.requests[1].results).toEqual(
      ["Tag it first", "Then push", "leads out", "leads out", "needs approval"].map((text) =>
        expect.stringContaining(text),
      ),
    );
  });
});

describe("attachments", () => {
  test("outlive the host with their draft, reach the model and are then cleared away", async () => {
    const { conversation, model, host, home } = await startConversation({ script: ["Ok."] });
    const attachments = [
      await host.request("attachments.add", { name: "shot.png", bytes: PNG }),
      await host.request("attachments.add", { name: "app.log", bytes: Buffer.from("\uFEFFé failed", "utf16le") }),
    ];
    await host.request("drafts.save", { key: "k", draft: { text: "", attachments } });
    const later = startHost(home);
    const draft = await later.request("drafts.get", { key: "k" });
    await host.request("conversations.send", { id: conversation.id, ...draft });
    await conversation.ended();
    expect(model.requests[0].raw).toContain(PIXEL);
    expect(model.requests[0].lastUserText).toContain("(app.log)\né failed");
    await later.request("drafts.save", { key: "k", draft: { text: "", attachments: [] } });
    expect(readdirSync(join(home, "drafts"))).toEqual(["locks"]);
  });

  test("that the model cannot take are refused with the cause", async () => {
    const provider = { models: { scripted: { images: false } } };
    const { conversation, host } = await startConversation({ provider });
    const add = (name: string, bytes: Buffer) => host.request("attachments.add", { name, bytes });
    await expect(add("a.zip", Buffer.from("PK\0\0"))).rejects.toThrow("a.zip is neither text nor an image");
    await expect(add("big.log", Buffer.alloc(9 * 2 ** 20, "x"))).rejects.toThrow("big.log is over 8 MiB");
    const attachments = [await add("shot.png", PNG)];
    const sending = host.request("conversations.send", { id: conversation.id, text: "See", attachments });
    await expect(sending).rejects.toThrow("cannot see images. Remove shot.png");
    expect(await host.request("attachments.read", { id: attachments[0].id })).toHaveProperty("image");
  });
});

test("a command that a crash cut short is marked, and not run again", async () => {
  const { conversation, host, home, project } = await startConversation();
  await host.request("conversations.shell", { id: conversation.id, command: "echo x >> runs; touch mark; sleep 600" });
  await conversation.until(() => readdirSync(project).includes("mark"));
  const copy = tempHome({});
  const log = join("conversations", conversation.id, LOG_FILE);
  put(copy, { [log]: readFileSync(join(home, log)) });
  const reopened = await follow(startHost(copy), conversation.id);
  expect(reopened.results()).toMatchObject([{ status: "interrupted", byUser: true }]);
  expect(readFileSync(join(project, "runs"), "utf8")).toBe("x\n");
});

test("prompts are recalled by project, newest first, until their conversation is deleted", async () => {
  const { conversation, host, project } = await startConversation({ script: ["Ok."] });
  await conversation.turn("one");
  const { id } = conversation;
  for (const sent of [
    { text: "one" },
    { text: "two", id: "other" },
    { text: "far", project: "/far" },
    { text: "one" },
  ]) {
    await host.request("prompts.add", { project, id, ...sent });
  }
  expect(await host.request("prompts.list", { project })).toEqual(["one", "two"]);
  await host.request("drafts.save", { key: id, draft: { text: "unsent", attachments: [] } });
  await host.request("history.delete", { id });
  expect((await host.request("drafts.get", { key: id })).text).toBe("");
  expect(await host.request("prompts.list", { project })).toEqual(["two"]);
});
