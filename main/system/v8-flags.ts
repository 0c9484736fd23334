const switched = new Set<string>();

/** Switches a flag of V8 until the returned function is called. Whoever switched it first decides when that ends. */
export function setV8Flag(name: string, on: boolean): () => void {
  if (switched.has(name)) return () => {};
  // Loading node:v8 takes milliseconds, which most runs need not pay.
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  const set = (value: boolean) => setFlagsFromString(`--${value ? "" : "no-"}${name}`);
  function restore(): void {
    switched.delete(name);
    process.off("exit", restore);
    set(!on);
  }
  switched.add(name);
  set(on);
  // The code cache is saved at exit, and is valid only under the flags that it was saved with.
  process.prependListener("exit", restore);
  return restore;
}

/** V8 drops the bytecode of functions that have not run lately, and the code cache would be saved without them. */
export function keepBytecode(): void {
  setV8Flag("flush-bytecode", false);
}

/** Left alone, V8 answers a flood of output by growing its nursery by tens of megabytes. */
export function keepHeapSmall(): () => void {
  keepBytecode();
  return setV8Flag("optimize-for-size", true);
}
