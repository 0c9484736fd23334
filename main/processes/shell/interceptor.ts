import { displayPath, realPath } from "../../system/real-path.ts";

// A word that the shell would pass on as it stands: no variable, glob, redirection or second command.
const WORD = String.raw`(?:[\w./@+][\w./@+-]*|'[^'\n]*'|"[^"$\`\\\n]*")`;
/** Not `-l`, `-R` or `-t`, which show what `read` does not. */
const PLAIN_LS = new RegExp(`^ls(?: +-[aA1Fp]+)*(?: +(${WORD}))?$`);
const PLAIN_FIND = new RegExp(`^find(?: +(${WORD}))?(?: +-type +f)?(?: +-name +(${WORD}))?(?: +-type +f)?$`);

/** For a command that is only a plain `ls` or `find`, the tool call to make instead. */
export function betterTool(command: string, cwd: string, project: string): string | undefined {
  const path = (word = ".") => JSON.stringify(displayPath(project, realPath(cwd, unquote(word))));
  const ls = PLAIN_LS.exec(command.trim());
  if (ls) return `Not run. Use the read tool to list a folder: path ${path(ls[1])}.`;
  const find = PLAIN_FIND.exec(command.trim());
  if (!find) return undefined;
  const pattern = JSON.stringify(`**/${unquote(find[2] ?? "*")}`);
  return `Not run. Use the find tool: pattern ${pattern}, path ${path(find[1])}. A pipeline, or find with other tests, runs as usual.`;
}

function unquote(word: string): string {
  return /^['"]/.test(word) ? word.slice(1, -1) : word;
}
