import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFileToolkit } from "../../main/host/files.ts";
import { Artifacts } from "../../main/output/artifacts.ts";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { tempFolder } from "./folders.ts";

/** Bytes written as in printf: each character is one byte. */
export const bytes = (text: string) => Buffer.from(text, "latin1");

/** The first `[PATH#TAG]` in a result. */
export const headerOf = (text: string) => /^\[.+#\w+\]$/m.exec(text)?.[0];

/** The real file tools on a real folder, without the gate. Given the same `home` again, it resumes. */
export function fileTools(files = {}, { project = tempFolder(files), home = tempFolder(), settings = {} } = {}) {
  const parsed = settingsSchema.parse(settings);
  const artifacts = new Artifacts(join(home, "artifacts"));
  const notices = [];
  const notify = (_, text) => notices.push(text);
  const tools = createFileToolkit(
    { project, directory: home, artifacts, settings: () => parsed, notify },
    home,
  ).tools();
  const { signal } = new AbortController();
  const plan = (name, input) => tools.find((tool) => tool.name === name).plan(input, { signal, takesImages: true });
  const run = (planned, rejectedHunks = []) => planned.run({ signal, rejectedHunks });
  /** The text of the result. Rejects with it when the call fails. */
  async function call(name, input) {
    const { text, status } = await run(await plan(name, input));
    if (status === "error") throw new Error(text);
    return text;
  }
  const read = (path) => call("read", { path });
  const edit = (...lines) => call("edit", { input: lines.join("\n") });
  return {
    ...{ project, home, artifacts, notices, tools, plan, run, call, read, edit },
    open: async (path) => headerOf(await read(path)),
    path: (name) => join(project, name),
    /** As `bytes` takes them. */
    onDisk: (name) => readFileSync(join(project, name), "latin1"),
    save: (name, content) => writeFileSync(join(project, name), content),
  };
}
