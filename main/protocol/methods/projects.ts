import * as z from "zod";
import { returning } from "./define.ts";

export interface Project {
  /** The real path, which is also the project's id. */
  path: string;
  name: string;
  openedAt: number;
}

export interface ProjectStatus {
  exists: boolean;
  /** Null outside a git repository. */
  branch: string | null;
}

/** Something in a folder that names programs to run. */
export interface Configured {
  what: string;
  /** Relative to the project. */
  path: string;
  detail: string;
}

export interface TrustStatus {
  /** `changed`: it was trusted, with another configuration. */
  state: "trusted" | "declined" | "unasked" | "changed";
  configured: Configured[];
  fingerprint: string;
}

const path = z.object({ path: z.string().min(1) });

export const projectMethods = {
  /** Most recently opened first. */
  "projects.list": returning<Project[]>().takes(z.object({})),
  "projects.open": returning<Project>().takes(path),
  /** Takes it off the list. The folder and its conversations stay. */
  "projects.close": returning().takes(path),
  "projects.status": returning<ProjectStatus>().takes(path),
};

const project = z.object({ project: z.string().min(1) });

export const trustMethods = {
  "trust.status": returning<TrustStatus>().takes(project),
  "trust.answer": returning().takes(project.extend({ fingerprint: z.string(), trusted: z.boolean() })),
};
