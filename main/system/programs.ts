import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";

/** Without relative entries, which would let a project choose the program. */
export function foldersOnPath(variables: NodeJS.ProcessEnv): string[] {
  return (variables.PATH ?? variables.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

export function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
