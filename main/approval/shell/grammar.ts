import { setFlagsFromString } from "node:v8";
import grammarWasm from "tree-sitter-bash/tree-sitter-bash.wasm?inline";
import { Language, Parser } from "web-tree-sitter";
import runtimeWasm from "web-tree-sitter/web-tree-sitter.wasm?inline";

function bytesOf(dataUrl: string): Buffer {
  return Buffer.from(dataUrl.slice(dataUrl.indexOf(",") + 1), "base64");
}

const TIERING_FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up"];

export async function createBashParser(): Promise<Parser> {
  // V8 would spend some 50 MB on optimizing the grammar's one huge function, to save microseconds a line.
  for (const flag of TIERING_FLAGS) setFlagsFromString(`--no-${flag}`);
  // The code cache is saved at exit, and is valid only under the flags that it was saved with.
  process.prependOnceListener("exit", () => {
    for (const flag of TIERING_FLAGS) setFlagsFromString(`--${flag}`);
  });
  await Parser.init({ wasmBinary: bytesOf(runtimeWasm) });
  return new Parser().setLanguage(await Language.load(bytesOf(grammarWasm)));
}
