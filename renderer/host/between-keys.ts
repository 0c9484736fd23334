/** With no key for this long, the typing is over. */
const PAUSE_MS = 150;

const held: (() => void)[] = [];
let pause: ReturnType<typeof setTimeout> | undefined;

/**
 * Does `work` at once, unless the user is typing a message. Then it waits until the next key has been painted, or
 * for a pause, so that no key finds the window busy with a stream. The order is kept.
 */
export function betweenKeys(work: () => void): void {
  if (pause === undefined) work();
  else held.push(work);
}

/** Tell it of each key that goes down in the message box. */
export function noteKey({ key }: Pick<KeyboardEvent, "key">): void {
  clearTimeout(pause);
  pause = setTimeout(endTyping, PAUSE_MS);
  requestAnimationFrame(() => setTimeout(release));
  // What Enter sends, or Escape stops, must show at once.
  if (key === "Enter" || key === "Escape") endTyping();
}

function endTyping(): void {
  clearTimeout(pause);
  pause = undefined;
  release();
}

function release(): void {
  for (const work of held.splice(0)) work();
}
