import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { MAX_EDIT_BYTES, statFile } from "../editing/disk.ts";
import { decodeText } from "../editing/encoding.ts";
import { UsageError } from "../protocol/errors.ts";
import type { fileMethods } from "../protocol/methods/composer.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { PathJobs } from "../search/paths.worker.ts";
import { KeyFilter } from "../storage/key-filter.ts";
import { projectPath } from "../storage/projects.ts";
import { displayPath, realPath } from "../system/real-path.ts";
import { workerJobs } from "../system/worker-jobs.ts";
import { dataUrlOf, pictureIn } from "./attachments.ts";
import type { HostContext } from "./feature.ts";
import type { Processes } from "./shell.ts";

const paths = workerJobs<PathJobs>("paths", 60_000);

/** Finding, viewing and opening files for the user. Nothing here reaches a model. */
export function createFileFinder(context: HostContext, { environment }: Processes): Handlers<keyof typeof fileMethods> {
  return {
    "files.search": ({ project, query, folders = false }) => paths("search", projectPath(project), query, folders),

    async "files.read"({ project, path }) {
      const file = realPath(project, path);
      if (sizeOf(file, path) > MAX_EDIT_BYTES) throw new UsageError(`${path} is too large to show here.`);
      const bytes = await readFile(file);
      const picture = await pictureIn(bytes, path);
      if (picture) return { image: dataUrlOf(picture) };
      const text = await decodeText(bytes);
      if (text === undefined) throw new UsageError(`${path} is a binary file.`);
      return { text: new KeyFilter(context.settings.get(), context.secrets.atHand()).hide(text) };
    },

    async "files.open"({ project, path, line = 1, column = 1 }) {
      const file = await locate(projectPath(project), path);
      sizeOf(file, path);
      const { openInEditor } = await import("../processes/editor.ts");
      const { command } = context.settings.get().editor;
      const inEditor = await openInEditor(command, { file, line, column }, project, await environment.forChildren());
      return { path: displayPath(project, file), inEditor };
    },
  };
}

/** Throws for all but a regular file. */
function sizeOf(file: string, name: string): number {
  const stats = statFile(file, name);
  if (!stats) throw new UsageError(`${name} does not exist.`);
  return stats.size;
}

/** Replies and tools often name a file from some folder below the project. */
async function locate(project: string, path: string): Promise<string> {
  const direct = realPath(project, path);
  if (existsSync(direct)) return direct;
  const [only, ...others] = await paths("endingWith", project, path.replace(/^(\.\.?\/)+/, ""));
  if (others.length > 0) throw new UsageError(`${others.length + 1} files are called ${path}. Use the file finder.`);
  return only ? realPath(project, only) : direct;
}
