import { readFile } from "node:fs/promises";
import { Language, Parser } from "web-tree-sitter";
import { appFile } from "../../system/app-files.ts";
import { setV8Flag } from "../../system/v8-flags.ts";

const wasm = (name: string) => readFile(appFile(`dist/main/${name}.wasm`));

export async function createBashParser(): Promise<Parser> {
  // V8 would spend some 50 MB on optimizing the grammar's one huge function, to save microseconds a line.
  for (const flag of ["wasm-dynamic-tiering", "wasm-tier-up"]) setV8Flag(flag, false);
  await Parser.init({ wasmBinary: await wasm("web-tree-sitter") });
  return new Parser().setLanguage(await Language.load(await wasm("tree-sitter-bash")));
}
