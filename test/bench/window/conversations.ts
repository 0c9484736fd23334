import { join } from "node:path";
import { saveSummary } from "../../../main/storage/conversations/summary.ts";
import { placeAt } from "../../../main/storage/places.ts";
import { ran, replied, said, seedConversation } from "../../support/history.ts";

export interface Size {
  name: string;
  messages: number;
  /** How many of them are outputs of 100 kB. */
  large: number;
}

const MESSAGES_A_TURN = 4;
const TURNS_BETWEEN_COMPACTIONS = 60;

export const prose = (n: number) => `The **parser** in \`src/parse${n}.ts\` dropped the last field of a line:

- it split on \`,\` before it looked at quotes
- an empty field at the end was trimmed away

\`\`\`ts
export function fields${n}(line: string): string[] {
  return [...line.matchAll(FIELD)].map(([, quoted, plain]) => quoted ?? plain);
}
\`\`\`

Both cases have a test now, and the rest of the suite still passes.

`;

const output = (bytes: number, n: number) => "".padEnd(bytes, `✓ test/case${n}.test.ts passes with a quoted field\n`);

/** Turns of a question, a command, its output and an answer. Returns the id, and the words that it ends in. */
export function seed(home: string, project: string, { name, messages, large }: Size) {
  const turns = messages / MESSAGES_A_TURN;
  const holdsLarge = (n: number) => Math.floor(((n + 1) * large) / turns) > Math.floor((n * large) / turns);
  const drafts = Array.from({ length: turns }, (_, n) => [
    ...(n % TURNS_BETWEEN_COMPACTIONS === 1
      ? [{ type: "compaction", notes: prose(n), quotes: [], firstKeptId: null }]
      : []),
    said(n === 0 ? name : `Why does case ${n} fail? Find out and mend it.`),
    ...ran(`npm test -- case${n}`, output(holdsLarge(n) ? 100_000 : 1000, n)),
    replied(prose(n)),
  ]);
  const ending = `That is all for ${name}.`;
  const id = seedConversation(home, project, [...drafts.flat(), replied(ending)]);
  // Belay saves one with the first message. Without it, the sidebar would read every log at launch.
  saveSummary(join(home, "conversations", id), { ...placeAt(project), at: Date.now() }, [said(name)]);
  return { id, ending };
}
