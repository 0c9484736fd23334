/** `*` stands for any text. No regular expression, so that no pattern can make it slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [head = "", ...middle] = pattern.split("*");
  const tail = middle.pop();
  if (tail === undefined) return pattern === text;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - position >= tail.length && text.endsWith(tail);
}

/** Whether a shell glob may match a file's name. It errs towards yes: `?` and `[…]` count as `*`, in any case. */
export function matchesGlob(glob: string, name: string): boolean {
  const widened = glob.replace(/\[.*\]|\?/gs, "*");
  return matchesWildcard(widened.toLowerCase(), name.toLowerCase());
}
