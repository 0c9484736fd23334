import { type Arguments, parseArguments } from "./options.ts";
import type { Word } from "./syntax.ts";

const VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";

/** Git's own options, and as operands the subcommand with all that follows it. */
export function splitGit(words: readonly Word[]): Arguments {
  return parseArguments(words, VALUED, { stopAtOperand: true });
}
