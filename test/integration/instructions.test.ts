import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { tempFolder, tempRepository } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";

async function firstTurn(options) {
  const { conversation, model } = await startConversation({ script: ["Hello."], interactive: false, ...options });
  expect(await conversation.turn("Hi")).toBe("finished");
  return { system: model.requests[0].system, notices: conversation.entries("notice").map(({ text }) => text) };
}

const FRENCH = "Écrivez les réponses en français.\nNe modifiez jamais le cœur déjà testé.";
const RUSSIAN = "Всегда запускайте тесты после изменения кода.\nНикогда не меняйте сгенерированные файлы вручную.";
const JAPANESE = "コードを変更したら、必ずテストを実行してください。\n生成されたファイルは編集しないでください。";

test.each([
  ["AGENTS.md", "utf8", true, FRENCH],
  ["agents.md", "utf16le", true, FRENCH],
  ["Agents.MD", "utf16be", true, JAPANESE],
  ["CLAUDE.md", "windows-1252", false, FRENCH],
  ["AGENTS.md", "windows-1251", false, RUSSIAN],
  ["AGENTS.md", "shift_jis", false, JAPANESE],
])("%s saved as %s with CRLF reads like a clean one", async (name, encoding, addBOM, text) => {
  const { system } = await firstTurn({
    files: { [name]: iconv.encode(text.replace("\n", "\r\n"), encoding, { addBOM }) },
  });
  expect(system).toContain(`\n${text}\n`);
});

test("each folder down from the repository's root gives its AGENTS.md, or else its CLAUDE.md", async () => {
  const root = tempRepository({
    "AGENTS.md": "Root rule",
    "CLAUDE.md": "Unused",
    "app/CLAUDE.md": "App rule",
    "lib/AGENTS.md": "Unused",
  });
  const { system } = await firstTurn({ project: join(root, "app") });
  expect(system).toMatch(/Root rule.*App rule/s);
  expect(system).not.toContain("Unused");
});

test.each([
  [Buffer.from([1, 0, 2, 0x89]), "not text"],
  ["x".repeat(200_000), "larger than"],
])("a file that cannot serve is left out with the reason (%#)", async (content, reason) => {
  expect((await firstTurn({ files: { "AGENTS.md": content } })).notices).toEqual([expect.stringContaining(reason)]);
});

test("a link out of the project is not sent", async () => {
  const project = tempFolder();
  symlinkSync(join(tempFolder({ diary: "Dear diary" }), "diary"), join(project, "AGENTS.md"));
  const { system, notices } = await firstTurn({ project });
  expect(system).not.toContain("Dear diary");
  expect(notices).toEqual([expect.stringContaining("links outside")]);
});

test("the model is told of the project's own Python, if it has one", async () => {
  const { conversation, model, project } = await startConversation({ script: ["Hi.", "Hi."] });
  await conversation.turn("Hello");
  mkdirSync(join(project, ".venv/bin"), { recursive: true });
  writeFileSync(join(project, ".venv/bin/python"), "", { mode: 0o755 });
  await conversation.turn("Hello");
  expect(model.requests[0].system).not.toContain(".venv");
  expect(model.requests[1].system).toContain("`.venv/bin/python -m MODULE`");
});
