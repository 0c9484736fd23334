import { parseArgs } from "node:util";
import type { Finding } from "../host/doctor/finding.ts";
import { createHost } from "../host/index.ts";
import { count, printable } from "../protocol/text.ts";
import { projectPath } from "../storage/projects.ts";
import { EXIT } from "./usage.ts";

const MARKS = { ok: "ok  ", note: "note", fail: "FAIL" };

export async function doctor(args: string[]): Promise<number> {
  const project = projectPath(parseArgs({ args, options: { cwd: { type: "string", default: "." } } }).values.cwd);
  const host = createHost({ environment: process.env, interactive: false });
  // The report is made to be pasted into a request for help.
  const print = async (text: string) => process.stdout.write(printable(await host.redact(text)));
  let failures = 0;
  try {
    const notice = await host.request("settings.notice", {});
    if (notice) await print(`${notice}\n\n`);
    for (const [topic, pending] of Object.entries(await host.diagnose(project))) {
      const findings = await pending;
      failures += findings.filter(({ level }) => level === "fail").length;
      await print(`${topic}\n${findings.map(lineOf).join("")}\n`);
    }
  } finally {
    await host.close();
  }
  process.stdout.write(failures > 0 ? `${count(failures, "check", "checks")} failed.\n` : "No check failed.\n");
  return failures > 0 ? EXIT.failed : EXIT.finished;
}

function lineOf({ level, subject, text }: Finding): string {
  return `  ${MARKS[level]}  ${subject}: ${text.trim().replaceAll("\n", "\n        ")}\n`;
}
