import { type Message, transcriptOf, withinTokens } from "../text.ts";

/** Splits a conversation into requests of about `tokens` each. `at` is the time of a stretch's last message. */
export function stretchesOf(messages: readonly Message[], tokens: number): { text: string; at: number }[] {
  const stretches: { text: string; at: number }[] = [];
  for (const message of messages) {
    const text = transcriptOf([{ ...message, text: shortened(message.text, tokens) }]);
    const last = stretches.at(-1);
    const joined = `${last?.text}\n\n${text}`;
    // Progress is kept as a time, so no cut may fall between two messages of one millisecond.
    if (last && (last.at === message.at || withinTokens(joined, tokens) === joined)) {
      Object.assign(last, { text: joined, at: message.at });
    } else {
      stretches.push({ text, at: message.at });
    }
  }
  return stretches;
}

/** What fills a request by itself is a pasted log or file; the words around it are at its ends. */
function shortened(text: string, tokens: number): string {
  if (withinTokens(text, tokens) === text) return text;
  const head = withinTokens(text, tokens / 2);
  return `${head}\n[…]\n${text.slice(-head.length)}`;
}
