import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";
import { appFile } from "../../system/app-files.ts";

const wasm = (name: string) => readFile(appFile(`dist/main/${name}.wasm`));

const TIERING_FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up"];

export async function createBashParser(): Promise<Parser> {
  // V8 would spend some 50 MB on optimizing the grammar's one huge function, to save microseconds a line.
  for (const flag of TIERING_FLAGS) setFlagsFromString(`--no-${flag}`);
  // The code cache is saved at exit, and is valid only under the flags that it was saved with.
  process.prependOnceListener("exit", () => {
    for (const flag of TIERING_FLAGS) setFlagsFromString(`--${flag}`);
  });
  await Parser.init({ wasmBinary: await wasm("web-tree-sitter") });
  return new Parser().setLanguage(await Language.load(await wasm("tree-sitter-bash")));
}
