import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

export interface Encoding {
  name: string;
  /** The byte-order mark that the file starts with, or nothing. */
  bom: Buffer;
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
  decoder(): { write(bytes: Buffer): string };
}

const NO_BOM = Buffer.alloc(0);
const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);

export const UTF8: Encoding = {
  name: "UTF-8",
  bom: NO_BOM,
  encode: (text) => Buffer.from(text),
  decode: (bytes) => bytes.toString(),
  decoder: () => new StringDecoder(),
};

/** Git's rule: a NUL this early means binary. */
const BINARY_PROBE_BYTES = 8000;
const SAMPLE_BYTES = 4096;
/** Below this, chardet is choosing among equals, and the commonest code page is the better bet. */
const MIN_CONFIDENCE = 25;
/** With fewer bytes outside ASCII it is confidently wrong: it takes "a=é" for Russian. */
const MIN_TELLING_BYTES = 8;

/** Undefined for binary data. A wrong guess shows wrong letters, but edits splice bytes and so damage nothing. */
export async function detectEncoding(bytes: Buffer): Promise<Encoding | undefined> {
  const hasNul = bytes.subarray(0, BINARY_PROBE_BYTES).includes(0);
  if (!hasNul && (startsWith(bytes, UTF8_BOM) || isUtf8(bytes))) return utf8Of(bytes);

  const [{ default: iconv }, { default: chardet }] = await Promise.all([import("iconv-lite"), import("chardet")]);
  const codec = (name: string, bom: Buffer): Encoding => ({
    name,
    bom,
    encode: (text) => Buffer.from(iconv.encode(text, name)),
    decode: (part) => iconv.decode(part, name, { stripBOM: false }),
    decoder: () => iconv.getDecoder(name, { stripBOM: false }),
  });
  for (const name of ["UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"]) {
    const bom = Buffer.from(iconv.encode("\uFEFF", name));
    if (startsWith(bytes, bom)) return codec(name, bom);
  }
  if (hasNul) {
    const probe = bytes.subarray(0, Math.min(bytes.length & ~1, BINARY_PROBE_BYTES));
    const name = ["UTF-16LE", "UTF-16BE"].find((each) => isLatinText(iconv.decode(probe, each)));
    return name ? codec(name, NO_BOM) : undefined;
  }
  const sample = sampleOf(bytes);
  const guesses = sample.filter((byte) => byte > 0x7f).length < MIN_TELLING_BYTES ? [] : chardet.analyse(sample);
  const guess = guesses.find(({ name, confidence }) => confidence >= MIN_CONFIDENCE && iconv.encodingExists(name));
  return guess?.name === UTF8.name ? UTF8 : codec(guess?.name ?? "windows-1252", NO_BOM);
}

/** For text that is only read, never written back. Undefined for binary data. */
export async function decodeText(bytes: Buffer): Promise<string | undefined> {
  const encoding = await detectEncoding(bytes);
  return encoding && decodeWhole(encoding, bytes);
}

/** The text of a whole file, without its byte-order mark. */
export function decodeWhole(encoding: Encoding, bytes: Buffer): string {
  return encoding.decode(bytes.subarray(encoding.bom.length));
}

/** UTF-8, with a BOM if these bytes have one. */
export function utf8Of(bytes: Buffer): Encoding {
  return startsWith(bytes, UTF8_BOM) ? { ...UTF8, bom: UTF8_BOM } : UTF8;
}

/** What tells UTF-16 without a BOM from binary data: lines that are mostly ASCII, and no control character. */
function isLatinText(text: string): boolean {
  const isMostlyAscii = text.replace(/[\s -~]/g, "").length < text.length / 4;
  return isMostlyAscii && text.includes("\n") && !/[^\P{Cc}\t\r\n]/u.test(text);
}

function startsWith(bytes: Buffer, prefix: Buffer): boolean {
  return bytes.subarray(0, prefix.length).equals(prefix);
}

/** chardet is slow, and only the stretch where ASCII ends tells it anything. */
function sampleOf(bytes: Buffer): Buffer {
  const start = Math.max(0, bytes.toString("latin1").search(/[\x80-\xff]/) - 64);
  return bytes.subarray(start, start + SAMPLE_BYTES);
}
