export function isContinuation(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

/** The longest start of `text` that fits in `limit` bytes without splitting a character. */
export function firstBytes(text: string, limit: number): string {
  const bytes = Buffer.from(text.slice(0, limit + 1));
  let end = limit;
  while (isContinuation(bytes[end])) end--;
  return bytes.toString("utf8", 0, end);
}

/** The longest end of `text` that fits in `limit` bytes without splitting a character. */
export function lastBytes(text: string, limit: number): string {
  const bytes = Buffer.from(text.slice(-limit - 1));
  let start = Math.max(0, bytes.length - limit);
  while (isContinuation(bytes[start])) start++;
  return bytes.toString("utf8", start);
}
