import { open } from "node:fs/promises";
import { isContinuation } from "./utf8.ts";

const PAGE_BYTES = 256 * 1024;

/** One page of a text file for the window. It ends after a line, or within a long line between two characters. */
export async function readPage(path: string, offset: number) {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer, bytesRead } = await file.read(Buffer.alloc(PAGE_BYTES + 4), 0, PAGE_BYTES + 4, offset);
    let end = Math.min(bytesRead, PAGE_BYTES);
    const lineEnd = buffer.lastIndexOf("\n", end - 1) + 1;
    if (end < bytesRead && lineEnd > end / 2) end = lineEnd;
    while (end < bytesRead && isContinuation(buffer[end])) end++;
    return { text: buffer.toString("utf8", 0, end), nextOffset: offset + end < size ? offset + end : null, size };
  } finally {
    await file.close();
  }
}
