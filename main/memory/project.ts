import { basename } from "node:path";
import { inMainCheckout } from "../git/head.ts";
import { hashOf } from "../system/hash.ts";

export function digest(text: string): string {
  return hashOf(text, 16);
}

/** Names a project in folders, banks and tags. Worktrees share it; two folders of one name do not. */
export function projectKey(project: string): string {
  const path = inMainCheckout(project);
  const name = basename(path).replace(/[^\w-]+/g, "-");
  return `${name.slice(0, 40)}-${digest(path)}`.replace(/^-+/, "");
}
