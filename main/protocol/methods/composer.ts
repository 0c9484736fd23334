import * as z from "zod";
import { draftItem } from "../messages.ts";
import { modelRef } from "../settings/providers.ts";
import { returning } from "./define.ts";

export const draft = z.object({ text: z.string(), attachments: z.array(draftItem) });

export type Draft = z.infer<typeof draft>;

export interface FileMatch {
  /** Relative to the project. A folder's ends in a slash. */
  path: string;
  /** The places in `path` that matched. */
  indexes: readonly number[];
}

/** Text, or an image as a data URL. */
export type Viewable = { text: string } | { image: string };

const project = z.object({ project: z.string().min(1) });
const key = z.object({ key: z.string() });
const stored = z.object({ id: draftItem.shape.id });
const path = project.extend({ path: z.string().min(1).max(4096) });

export const draftMethods = {
  "drafts.get": returning<Draft>().takes(key),
  "drafts.save": returning().takes(key.extend({ draft })),
  /** What to do with a dropped path: mention it, open it as a project, or attach its content. */
  "attachments.place": returning<{ mention: string } | "project" | "content">().takes(path),
  /** Keeps the bytes until they are sent or removed. Refuses what no model can take. */
  "attachments.add": returning<z.infer<typeof draftItem>>().takes(
    z.object({ name: z.string().max(255), bytes: z.instanceof(Uint8Array), pasted: z.boolean().optional() }),
  ),
  "attachments.read": returning<Viewable>().takes(stored),
  "attachments.remove": returning().takes(stored),
  "models.takesImages": returning<boolean>().takes(z.object({ model: modelRef })),
};

/** `id` is the conversation's. */
export const sentPrompt = project.extend({ id: z.string(), text: z.string() });

export const promptMethods = {
  /** What was sent in this project, newest first. */
  "prompts.list": returning<string[]>().takes(project),
  "prompts.add": returning().takes(sentPrompt),
};

const position = z.int().positive().optional();

export const fileMethods = {
  /** With `listing`, the answer comes from an older list while a new one is being made. */
  "files.search": returning<{ matches: FileMatch[]; listing: boolean }>().takes(
    project.extend({ query: z.string().max(256), folders: z.boolean().optional() }),
  ),
  "files.read": returning<Viewable>().takes(path),
  /** Tries the user's editor. Answers with the path that the file turned out to have. */
  "files.open": returning<{ path: string; inEditor: boolean }>().takes(
    path.extend({ line: position, column: position }),
  ),
};
