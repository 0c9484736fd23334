import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** What a start of the app asks for. A second start hands it to the first. */
export interface Launch {
  folders: string[];
  quick: boolean;
  quit: boolean;
}

export function readLaunch(): Launch {
  const args = process.argv.slice(1);
  // In `electron . FOLDER`, the first word is the app itself.
  const words = args.filter((word) => !word.startsWith("-")).slice(process.defaultApp ? 1 : 0);
  // A file manager passes addresses.
  const folders = words.map((word) => (word.startsWith("file:///") ? fileURLToPath(word) : resolve(word)));
  return { folders, quick: args.includes("--quick"), quit: args.includes("--quit") };
}
