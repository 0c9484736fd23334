import { detectEncoding } from "../editing/encoding.ts";
import { TextFile } from "../editing/text-file.ts";

/** A text file cut into lines that still hold their exact bytes, one character a byte. */
export interface Lines {
  file: TextFile;
  bom: Buffer;
  raw: string[];
}

/** Undefined for a binary file. */
export async function linesOf(bytes: Buffer): Promise<Lines | undefined> {
  const encoding = await detectEncoding(bytes);
  if (!encoding) return undefined;
  const file = new TextFile(bytes, encoding);
  const raw = Array.from({ length: file.lineCount }, (_, index) => file.slice(index, index + 1).toString("latin1"));
  return { file, bom: encoding.bom, raw };
}

export function bytesOf(bom: Buffer, raw: readonly string[]): Buffer {
  return Buffer.concat([bom, Buffer.from(raw.join(""), "latin1")]);
}
