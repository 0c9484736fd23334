import { MESSAGE_START } from "./script.ts";

interface Listener {
  output(text: string): void;
  message(word: string, value: number): void;
}

/** Separates the shell's messages from the output around them, wherever the chunks happen to end. */
export function splitMessages(token: string, listener: Listener): (chunk: string) => void {
  const opening = `${MESSAGE_START}${token} `;
  let held = "";
  return (chunk) => {
    let text = held + chunk;
    let start = text.indexOf(opening);
    for (; start !== -1; start = text.indexOf(opening)) {
      const end = text.indexOf("\x07", start);
      if (end === -1) break;
      const [word = "", value] = text.slice(start + opening.length, end).split(" ");
      listener.output(text.slice(0, start));
      listener.message(word, Number(value));
      text = text.slice(end + 1);
    }
    const undecided = start === -1 ? startOfPartial(text, opening) : start;
    held = text.slice(undecided);
    listener.output(text.slice(0, undecided));
  };
}

/** Where the end of `text` could turn out to be `opening`; its length if nowhere. */
function startOfPartial(text: string, opening: string): number {
  const end = text.slice(-opening.length);
  const candidate = end.slice(Math.max(0, end.lastIndexOf("\x1b")));
  return opening.startsWith(candidate) ? text.length - candidate.length : text.length;
}
