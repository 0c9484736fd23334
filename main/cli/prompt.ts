import { once } from "node:events";
import { fstatSync } from "node:fs";
import { setImmediate as afterPolling, setTimeout as sleep } from "node:timers/promises";
import { decodeText } from "../editing/encoding.ts";
import { UsageError } from "../protocol/errors.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const PIPE_PATIENCE_MS = 3000;

/** The words given, followed by standard input. `-` among them means to wait for it however long it takes. */
export async function readPrompt(words: string[]): Promise<string> {
  const written = words.filter((word) => word !== "-").join(" ");
  const awaited = words.includes("-") || (words.length === 0 && !process.stdin.isTTY);
  const input = awaited || (await hasInput()) ? await readInput() : "";
  const prompt = [written, input].filter((text) => text.trim() !== "").join("\n\n");
  if (prompt === "") throw new UsageError("Give a prompt, as an argument or on standard input. See belay --help.");
  return prompt;
}

/** A parent process often leaves an input open that it will never write to, so this does not wait for ever. */
async function hasInput(): Promise<boolean> {
  const stats = fstatSync(0);
  if (!stats.isFIFO() && !stats.isSocket()) return stats.isFile();
  const readable = once(process.stdin, "readable");
  // On a busy machine a timer can fire before the input has been polled even once.
  const silence = sleep(stats.isFIFO() ? PIPE_PATIENCE_MS : 2).then(() => afterPolling(false));
  if (await Promise.race([readable.then(() => true), silence])) return true;
  const warn = () =>
    process.stderr.write("belay: standard input was not ready and is left out. Add - to wait for it.\n");
  if (stats.isFIFO()) warn();
  else readable.then(() => process.stdin.readableLength > 0 && warn(), warn);
  return false;
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_BYTES)
      throw new UsageError("Standard input is over 8 MiB. Save it as a file and name that in the prompt.");
    chunks.push(chunk);
  }
  const text = await decodeText(Buffer.concat(chunks));
  if (text === undefined)
    throw new UsageError("Standard input is not text. Save it as a file and name that in the prompt.");
  return text.trimEnd();
}
