/** Switches a flag of V8 until the returned function is called. */
export function setV8Flag(name: string, on: boolean): () => void {
  // Loading node:v8 takes milliseconds, which most runs need not pay.
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  const set = (value: boolean) => setFlagsFromString(`--${value ? "" : "no-"}${name}`);
  function restore(): void {
    process.off("exit", restore);
    set(!on);
  }
  set(on);
  // The code cache is saved at exit, and is valid only under the flags that it was saved with.
  process.prependListener("exit", restore);
  return restore;
}
