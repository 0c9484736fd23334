/** Enter and Escape belong to the input method while it composes. Key code 229 marks the key that ends it. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Cmd on macOS, Ctrl elsewhere. */
export function hasMod(event: KeyboardEvent): boolean {
  return window.belay.platform === "darwin" ? event.metaKey : event.ctrlKey;
}
