import { isUtf8 } from "node:buffer";
import { UsageError } from "../protocol/errors.ts";

/** The text of a settings file, and how to turn an edit of it back into bytes of the same kind. */
export interface SettingsText {
  text: string;
  encode(edited: string): Promise<Buffer>;
}

const BOM = "\uFEFF";

/** Settings are read synchronously and at start-up, so this cannot wait for the libraries in editing/encoding.ts. */
export function decodeSettings(bytes: Buffer): SettingsText {
  const encoding = encodingOf(bytes);
  const decode = (input: Buffer) => new TextDecoder(encoding, { ignoreBOM: true }).decode(input);
  const whole = decode(bytes);
  const bom = whole.startsWith(BOM) ? BOM : "";
  // The parser ends no line at a lone CR, and would take the whole file for its first comment.
  const newline = whole.includes("\r") && !whole.includes("\n") ? "\r" : "\n";
  return {
    text: whole.slice(bom.length).replaceAll(newline, "\n"),
    async encode(edited) {
      const wanted = bom + edited.replaceAll("\n", newline);
      if (encoding === "utf-8") return Buffer.from(wanted);
      const { default: iconv } = await import("iconv-lite");
      const encoded = Buffer.from(iconv.encode(wanted, encoding));
      if (decode(encoded) === wanted && bytes.equals(iconv.encode(whole, encoding))) return encoded;
      throw new UsageError(`config.yml is in ${encoding}, which cannot hold this text. Save the file as UTF-8.`);
    },
  };
}

/** By YAML's rule, a file starts with a byte-order mark or an ASCII character. */
function encodingOf(bytes: Buffer): string {
  if (bytes[0] === 0xff || bytes[1] === 0) return "utf-16le";
  if (bytes[0] === 0xfe || bytes[0] === 0) return "utf-16be";
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}
