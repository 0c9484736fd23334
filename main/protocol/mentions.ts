/** An `@` that opens a word, which that of an e-mail address does not. */
const MENTION = /(?<=^|[\s([{,，、。：])@(?:"((?:[^"\\\n]|\\.){1,1024})"|([^\s"，、。]{1,1024}))/gu;
const UNFINISHED = /(?<=^|[\s([{,，、。：])@(?:"([^"\n]*)|([^\s"]*))$/u;
/** Only a fence as long as the opening one ends it, so quoted text cannot break out. */
const CODE_BLOCK = /^ {0,3}(`{3,}).*?(?:^ {0,3}\1|(?!.))/gms;
const LONGEST_QUERY = 200;
const CLOSING_MARKS = ".,;:!?)]}'";

/** For each mention, the paths that it may mean: as written, then without each mark that could end its sentence. */
export function mentionsIn(text: string): string[][] {
  return [...text.replace(CODE_BLOCK, "").matchAll(MENTION)].map(([, quoted, bare = ""]) =>
    quoted ? [quoted.replace(/\\(["\\])/g, "$1")] : readingsOf(bare),
  );
}

function readingsOf(word: string): string[] {
  const readings = [word];
  for (let end = word.length - 1; end > 0 && readings.length < 5 && CLOSING_MARKS.includes(word.charAt(end)); end--) {
    readings.push(word.slice(0, end));
  }
  return readings;
}

export function mentionOf(path: string): string {
  return /[\s"，、。]/.test(path) ? `@"${path.replace(/["\\]/g, "\\$&")}"` : `@${path}`;
}

/** The mention that is being typed at the end of `text`. */
export function unfinishedMention(text: string): { start: number; query: string } | undefined {
  const [typed, quoted, bare] = UNFINISHED.exec(text.slice(-LONGEST_QUERY)) ?? [];
  return typed ? { start: text.length - typed.length, query: quoted ?? bare ?? "" } : undefined;
}
