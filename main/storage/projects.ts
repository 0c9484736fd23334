import { accessSync, constants, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { codeOf, messageOf, UsageError } from "../protocol/errors.ts";
import type { Project } from "../protocol/methods/projects.ts";
import { realPath } from "../system/real-path.ts";
import { JsonFile } from "./json-file.ts";

const opened = z.array(z.object({ path: z.string(), openedAt: z.number() }));

/** The projects in the sidebar. */
export class ProjectStore {
  readonly #file: JsonFile<z.infer<typeof opened>>;

  constructor(home: string) {
    this.#file = new JsonFile(join(home, "projects.json"), 1, opened, []);
  }

  list(): Project[] {
    return this.#file.read().map(named);
  }

  async open(folder: string): Promise<Project> {
    const project = { path: projectPath(folder), openedAt: Date.now() };
    await this.#file.update((projects) => [project, ...projects.filter(({ path }) => path !== project.path)]);
    return named(project);
  }

  close(folder: string): Promise<void> {
    return this.#file.update((projects) => projects.filter(({ path }) => path !== folder));
  }
}

function named({ path, openedAt }: Omit<Project, "name">): Project {
  return { path, openedAt, name: basename(path) || path };
}

/** The real path of a folder that can serve as a project. */
export function projectPath(folder: string): string {
  let path: string;
  try {
    path = realPath(process.cwd(), folder);
    if (statSync(path).isDirectory()) {
      accessSync(path, constants.R_OK | constants.X_OK);
      return path;
    }
  } catch (error) {
    if (codeOf(error) === "ENOENT") throw new UsageError(`The folder ${folder} does not exist.`);
    if (codeOf(error) === "EACCES") throw new UsageError(`You have no permission to read ${folder}.`);
    throw new UsageError(`Cannot open ${folder}: ${messageOf(error)}`);
  }
  throw new UsageError(`${folder} is a file. Open the folder that holds it.`);
}
