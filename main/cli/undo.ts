import { parseArgs } from "node:util";
import { describePreview } from "../checkpoints/report.ts";
import { createHost, type Host } from "../host/index.ts";
import { printable } from "../protocol/text.ts";
import { projectPath } from "../storage/projects.ts";
import { EXIT, USAGE } from "./usage.ts";

const OPTIONS = {
  cwd: { type: "string", default: "." },
  yes: { type: "boolean", short: "y" },
  force: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

type Direction = "undo" | "redo";

export async function undo(direction: Direction, args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) {
    process.stdout.write(USAGE);
    return EXIT.finished;
  }
  const project = projectPath(values.cwd);
  const host = createHost({ environment: process.env, interactive: false });
  try {
    const id = (await host.request("undo.latest", { project, again: values.force }))[direction];
    const text = id ? await carryOut(host, direction, id, values) : `There is nothing to ${direction} in ${project}.`;
    process.stdout.write(printable(`${text}\n`));
    return EXIT.finished;
  } finally {
    await host.close();
  }
}

async function carryOut(host: Host, direction: Direction, id: string, { yes = false, force = false }): Promise<string> {
  const preview = await (direction === "undo"
    ? host.request("undo.preview", { id, again: force })
    : host.request("undo.previewRedo", { id }));
  const asked = preview.files.filter(({ question }) => question).map(({ path }) => path);
  const hint = asked.length > 0 && !force ? "\nWith --force, the files that are left alone change too." : "";
  if (!yes) {
    const files = preview.files.map((file) =>
      force ? { ...file, question: undefined, mixed: file.mixed && !file.question } : file,
    );
    return `${describePreview({ ...preview, files })}\n\nNothing has been changed. Add --yes to ${direction} it.${hint}`;
  }
  const decisions = { id, version: preview.version, include: force ? asked : [] };
  if (direction === "redo") return host.request("undo.redo", decisions);
  return (await host.request("undo.apply", { ...decisions, again: force })) + hint;
}
