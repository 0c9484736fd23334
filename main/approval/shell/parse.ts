import type { Parser, Tree } from "web-tree-sitter";
import { type Step, Unreadable } from "./syntax.ts";
import { Walk } from "./walk.ts";

const MAX_LENGTH = 200_000;
/** The parser reports after every hundred operations. These two bound its time, whatever the machine's load. */
const MAX_PROGRESS_REPORTS = 300;
const MAX_CHUNKS = 2000;
const CHUNK_LENGTH = 1000;

export interface Parsed {
  /** In the order in which they would run. Incomplete if there is a problem. */
  steps: Step[];
  problem?: string;
}

let loading: Promise<Parser> | undefined;

export async function parseLine(source: string): Promise<Parsed> {
  if (source.length > MAX_LENGTH) return { steps: [], problem: `it is longer than ${MAX_LENGTH} characters` };
  // Bash uses these as marks of its own while it expands words.
  if (["\0", "\x01", "\x7f"].some((mark) => source.includes(mark)))
    return { steps: [], problem: "it holds control characters" };
  loading ??= import("./grammar.ts").then((grammar) => grammar.createBashParser());
  const parser = await loading;

  const tree = parseWithinLimits(parser, source);
  if (!tree) return { steps: [], problem: "it has too many parts" };
  const walk = new Walk(source);
  try {
    walk.visitRoot(tree.rootNode);
    return { steps: walk.steps };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { steps: walk.steps, problem: error.message };
  } finally {
    tree.delete();
  }
}

function parseWithinLimits(parser: Parser, source: string): Tree | undefined {
  let reports = 0;
  let chunks = 0;
  let parsing = true;
  // Unclosed here-documents make it read the rest of the line again and again within few operations.
  const read = (index: number) => (parsing && ++chunks > MAX_CHUNKS ? "" : source.slice(index, index + CHUNK_LENGTH));
  parser.reset();
  const tree = parser.parse(read, null, { progressCallback: () => ++reports > MAX_PROGRESS_REPORTS });
  parsing = false;
  if (tree && chunks <= MAX_CHUNKS) return tree;
  tree?.delete();
  return undefined;
}
