/** Switches a flag of V8 for the rest of the process. */
export function setV8Flag(name: string, on: boolean): void {
  // Loading node:v8 takes milliseconds, which a short run need not pay.
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  const set = (value: boolean) => setFlagsFromString(`--${value ? "" : "no-"}${name}`);
  set(on);
  // The code cache is saved at exit, and is valid only under the flags that it was saved with.
  process.prependOnceListener("exit", () => set(!on));
}
