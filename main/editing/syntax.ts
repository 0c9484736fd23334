import { extname } from "node:path";
import type { ParserPlugin } from "@babel/parser";
import { parseAllDocuments } from "yaml";
import { messageOf } from "../protocol/errors.ts";

/** Throws if the text does not parse. It only parses: nothing of the project is run or loaded. */
type Parser = (text: string) => unknown;

const script =
  (...plugins: ParserPlugin[]): Parser =>
  async (text) =>
    (await import("@babel/parser")).parse(text, {
      sourceType: "unambiguous",
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      plugins,
    });

const jsonWithComments: Parser = async (text) => (await import("@babel/parser")).parseExpression(text);

const yaml: Parser = (text) => {
  const [error] = parseAllDocuments(text).flatMap((document) => document.errors);
  if (error) throw error;
};

const python: Parser = async (text) => {
  const { Workspace, PositionEncoding } = await import("@astral-sh/ruff-wasm-nodejs");
  const ruff = new Workspace({ "target-version": "py315", lint: { select: [] } }, PositionEncoding.Utf16);
  try {
    const [error] = ruff.check(text);
    if (error) throw new Error(`${error.message} (line ${error.start_location.row})`);
  } finally {
    ruff.free();
  }
};

const javascript = [script("jsx", "decorators"), script("jsx", "flow", "decorators-legacy")];
const typescript = [script("typescript", "decorators-legacy"), script(["typescript", { dts: true }], "decorators")];

/** The dialects of each extension, strictest first. A file is held to the first one that it met before the edit. */
const DIALECTS: Record<string, Parser[]> = {
  ".json": [JSON.parse, jsonWithComments],
  ".jsonc": [jsonWithComments],
  ".yaml": [yaml],
  ".yml": [yaml],
  ".py": [python],
  ".pyi": [python],
  ".js": javascript,
  ".jsx": javascript,
  ".mjs": javascript,
  ".cjs": javascript,
  ".ts": typescript,
  ".mts": typescript,
  ".cts": typescript,
  ".tsx": [script("typescript", "jsx", "decorators-legacy")],
};

export function hasParser(path: string): boolean {
  return dialectsOf(path).length > 0;
}

function dialectsOf(path: string): Parser[] {
  return DIALECTS[extname(path).toLowerCase()] ?? [];
}

/** The parser's complaint, if the file parsed before and no longer does. */
export async function newSyntaxError(path: string, before: string, after: string): Promise<string | undefined> {
  for (const parse of dialectsOf(path)) {
    const error = await errorOf(parse, after);
    if (!error || !(await errorOf(parse, before))) return error;
  }
  return undefined;
}

async function errorOf(parse: Parser, text: string): Promise<string | undefined> {
  try {
    await parse(text);
    return undefined;
  } catch (error) {
    return messageOf(error).split("\n")[0]?.replace(/:$/, "");
  }
}
