import type { Encoding } from "./encoding.ts";
import type { Range } from "./ranges.ts";
import type { TextFile } from "./text-file.ts";

const INVALID = "\uFFFD";

/** Encodes text that takes the place of these lines, or refuses where that would change what the model only retyped. */
export function encoderFor(file: TextFile, { start, end }: Range, name: string): (text: string) => Buffer {
  const { encoding } = file;
  const old = file.slice(start, end);
  if (encoding.encode(encoding.decode(old)).equals(old)) return (text) => encodeExactly(encoding, text, name);

  const spellings = spellingsIn(old, encoding);
  const near = `Near line ${start + 1}, ${name}`;
  const spell = (character: string) => {
    const [spelling, other] = spellings.get(character) ?? [];
    if (other) throw new Error(`${near} stores "${character}" as different bytes that look alike. Use a command.`);
    return spelling ? Buffer.from(spelling, "hex") : encodeExactly(encoding, character, name);
  };
  return (text) => {
    if (text.includes(INVALID)) {
      throw new Error(
        `${near} has bytes that are not valid ${encoding.name}. They show as U+FFFD, and ` +
          "writing that back would destroy them. Leave the line alone, or replace them with the real characters.",
      );
    }
    return Buffer.concat(Array.from(text, spell));
  };
}

/** The bytes, in hex, behind each character. Shift JIS and Big5 have more than one code for some. */
function spellingsIn(bytes: Buffer, encoding: Encoding): Map<string, Set<string>> {
  const spellings = new Map<string, Set<string>>();
  const decoder = encoding.decoder();
  let start = 0;
  for (let end = 1; end <= bytes.length; end++) {
    const text = decoder.write(bytes.subarray(end - 1, end));
    if (text === "") continue;
    spellings.set(text, (spellings.get(text) ?? new Set<string>()).add(bytes.toString("hex", start, end)));
    start = end;
  }
  return spellings;
}

function encodeExactly({ encode, decode, name: encodingName }: Encoding, text: string, name: string): Buffer {
  const bytes = encode(text);
  if (decode(bytes) === text) return bytes;
  const misfit = [...text].find((character) => decode(encode(character)) !== character) ?? text;
  throw new Error(
    `${name} is in ${encodingName}, which cannot hold ${JSON.stringify(misfit)}. Use an escape or other text.`,
  );
}
