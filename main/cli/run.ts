import { parseArgs } from "node:util";
import { createHost, type Host } from "../host/index.ts";
import type { ConversationState, TurnOutcome } from "../protocol/conversation.ts";
import { UsageError } from "../protocol/errors.ts";
import { approvalMode } from "../protocol/settings/approvals.ts";
import { printable } from "../protocol/text.ts";
import { projectPath } from "../storage/projects.ts";
import { keepHeapSmall } from "../system/v8-flags.ts";
import { jsonPrinter, type Printer, textPrinter } from "./printers.ts";
import { readPrompt } from "./prompt.ts";
import { EXIT, USAGE } from "./usage.ts";

const OPTIONS = {
  cwd: { type: "string", default: "." },
  model: { type: "string" },
  "approval-mode": { type: "string" },
  continue: { type: "boolean" },
  plan: { type: "boolean" },
  effort: { type: "string" },
  trust: { type: "boolean" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
} as const;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) {
    process.stdout.write(USAGE);
    return EXIT.finished;
  }
  const mode = approvalMode.optional().safeParse(values["approval-mode"]);
  if (!mode.success) throw new UsageError(`--approval-mode takes one of: ${approvalMode.options.join(", ")}.`);
  const project = projectPath(values.cwd);
  const prompt = await readPrompt(positionals);

  // Past a file-size limit a write should fail, not kill. Node sees to that only until a library has listened here.
  process.on("SIGXFSZ", () => {});
  const host = createHost({
    environment: process.env,
    interactive: false,
    trustedProject: values.trust ? project : undefined,
  });
  try {
    const notice = await host.request("settings.notice", {});
    if (notice) process.stderr.write(printable(`belay: ${notice}\n`));
    for (const { file, message, fatal } of await host.request("settings.problems", { project })) {
      if (!fatal) process.stderr.write(printable(`belay: ${file}, ${message}\n`));
    }
    const { id } = values.continue
      ? await host.request("history.latest", { project })
      : await host.request("conversations.create", { project });
    const { model, effort, plan: planning } = values;
    await host.request("conversations.configure", { id, model, effort, planning, approvalMode: mode.data });
    return EXIT[await runTurn(host, id, prompt, values.json ? jsonPrinter() : textPrinter())];
  } finally {
    await host.close();
  }
}

function runTurn(host: Host, id: string, text: string, printer: Printer): Promise<TurnOutcome> {
  return new Promise((resolve, reject) => {
    const stop = () => host.request("conversations.stop", { id }).catch(reject);
    // Once each: a second Ctrl+C ends the process the hard way.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, stop);
    for (const stream of [process.stdout, process.stderr]) stream.on("error", stop);
    host
      .subscribe("conversation", id, (update) => {
        if ("snapshot" in update) return printOpening(printer, update.snapshot);
        for (const event of update.events) {
          printer.event(event);
          // In a process this young, waiting for the flood itself is too late to have an effect.
          if (event.type === "call" && event.view.kind === "command") keepHeapSmall();
          if (event.type === "status" && event.status.outcome) resolve(event.status.outcome);
        }
      })
      .then(() => host.request("conversations.send", { id, text }))
      .then(({ report }) => {
        if (report === undefined) return;
        printer.report(report);
        resolve("finished");
      })
      .catch(reject);
  });
}

/** What came up as this run opened the conversation, such as damage to its log, is already in the snapshot. */
function printOpening(printer: Printer, state: ConversationState): void {
  printer.start(state);
  const news = state.entries.filter(({ type, at }) => type === "notice" && at >= performance.timeOrigin);
  for (const entry of news) printer.event({ type: "entry", entry });
}
