import { statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type GitPlace, git } from "../git/run.ts";

/** An index entry that stands for exactly the bytes of a file with these times and this size. */
export interface Indexed {
  object: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

const DEBUG_ENTRY =
  /100\d{3} (\w+) 0\t([^\0]*)\0 {2}ctime: (\d+):(\d+)\n {2}mtime: (\d+):(\d+)\n[^\0]*?size: (\d+)\tflags: \w+\n/g;
const UNFILTERED = ":(attr:!filter !working-tree-encoding)";
const TIMEOUT_MS = 30_000;

/** Reads from the repository that holds `folder`. One that git cannot read counts as empty, so its files get copied. */
export class Repository {
  readonly #place: GitPlace;
  #tracked: Promise<Set<string>> | undefined;

  constructor(
    readonly folder: string,
    environment: NodeJS.ProcessEnv,
  ) {
    // Nothing here needs a repository's own programs, so they are off whether or not it is trusted.
    this.#place = { cwd: folder, environment: { ...environment, GIT_NO_REPLACE_OBJECTS: "1" }, trusted: false };
  }

  /** An absolute path as git spells it. */
  nameOf(path: string): string {
    return path.slice(this.folder.length + 1).replaceAll(sep, "/");
  }

  /** Whether git tracks the file, or any below the folder. */
  async tracks(path: string): Promise<boolean> {
    this.#tracked ??= this.#read(["ls-files", "-z"]).then((list) => withFolders(list.toString().split("\0")));
    return (await this.#tracked).has(this.nameOf(path));
  }

  /**
   * By name. Filters aside, git only ever takes bytes out of a file (carriage returns, `$Id$`), so an object as long as
   * its file is identical to it.
   */
  async exactEntries(): Promise<Map<string, Indexed>> {
    const index = (await this.#read(["rev-parse", "--git-path", "index"])).toString().trim();
    const writtenAt = statSync(resolve(this.folder, index), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const listing = await this.#read(["ls-files", "-z", "--stage", "--debug", "--", UNFILTERED]);
    // A file as young as the index can have changed again without its times showing it.
    const entries = [...listing.toString().matchAll(DEBUG_ENTRY)]
      .map(entryOf)
      .filter(([, each]) => each.mtimeMs < writtenAt - 0.01);
    const objects = entries.map(([, { object }]) => `${object}\n`).join("");
    const sizes = (await this.#read(["cat-file", "--buffer", "--batch-check=%(objectsize)"], objects))
      .toString()
      .split("\n");
    return new Map(entries.filter(([, { size }], at) => sizes[at] === String(size)));
  }

  /** The bytes of those objects that are still there. */
  async readObjects(objects: readonly string[]): Promise<Map<string, Buffer>> {
    const output = await this.#read(["cat-file", "--buffer", "--batch"], `${objects.join("\n")}\n`);
    const found = new Map<string, Buffer>();
    for (let at = 0; at < output.length;) {
      const start = output.indexOf("\n", at) + 1;
      const [object = "", type, size] = output.toString("latin1", at, start - 1).split(" ");
      if (type === "blob") found.set(object, output.subarray(start, start + Number(size)));
      at = size === undefined ? start : start + Number(size) + 1;
    }
    return found;
  }

  #read(args: string[], input?: string): Promise<Buffer> {
    return git(this.#place, args, { input, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => Buffer.alloc(0));
  }
}

function entryOf([, object = "", name = "", ...numbers]: RegExpExecArray): [string, Indexed] {
  const milliseconds = (at: number) => Number(numbers[at]) * 1000 + Number(numbers[at + 1]) / 1e6;
  return [name, { object, ctimeMs: milliseconds(0), mtimeMs: milliseconds(2), size: Number(numbers[4]) }];
}

function withFolders(names: string[]): Set<string> {
  const all = new Set<string>();
  for (const name of names) {
    for (let part = name; part && !all.has(part); part = part.slice(0, Math.max(0, part.lastIndexOf("/"))))
      all.add(part);
  }
  return all;
}
