import { join } from "node:path";
import { isSecretPath } from "../approval/secrets.ts";
import { ask, type Repository } from "../git/repository.ts";
import { type FilePatch, stagedPatch } from "../git/staged-patch.ts";
import { keyRanges, redact } from "../memory/redact.ts";

const MOST_CONCERNS = 50;
const MOST_NAMED_FILES = 200;
const PATCH_CHARACTERS = 24_000;
const LEAST_SHARE = 600;
const EXAMPLES = 12;
const EXAMPLE_CHARACTERS = 500;

/** What the user should look at again before it enters the history. */
export async function concernsAbout(repository: Repository, index: string, home: string): Promise<string[]> {
  const concerns: string[] = [];
  for (const { path, status, hunks } of await stagedPatch(repository, index)) {
    if (status === "D") continue;
    const added = hunks.split("\n").flatMap((line) => (line.startsWith("+") ? line.slice(1) : []));
    if (isSecretPath(join(repository.cwd, path), home)) concerns.push(`${path} is the kind of file that holds secrets`);
    else if ((await keyRanges(added.join("\n"))).length > 0) concerns.push(`${path} seems to hold a key or password`);
    if (added.some((line) => line.startsWith("<<<<<<< "))) concerns.push(`${path} has conflict markers`);
  }
  const more = concerns.length - MOST_CONCERNS;
  return more > 0 ? [...concerns.slice(0, MOST_CONCERNS), `and ${more} more`] : concerns;
}

/** What a model needs to write the message: earlier ones for their style, and a share of each file's diff. */
export async function describeForDraft(repository: Repository, index: string, home: string): Promise<string> {
  const files = await stagedPatch(repository, index);
  const isSecret = ({ path, from }: FilePatch) =>
    [path, from].some((name) => isSecretPath(join(repository.cwd, name), home));
  const shown = files.filter((file) => file.hunks && !isSecret(file)).slice(0, PATCH_CHARACTERS / LEAST_SHARE);
  const share = Math.floor(PATCH_CHARACTERS / shown.length);
  const diffs = await Promise.all(shown.map(async ({ path, hunks }) => `--- ${path}\n${await excerpt(hunks, share)}`));
  const names = files.map(({ status, path, from }) => `${status} ${from === path ? path : `${from} -> ${path}`}`);
  const examples = await Promise.all(
    (await recentMessages(repository)).map((text) => excerpt(text, EXAMPLE_CHARACTERS)),
  );
  return [
    `<recent-messages>\n${examples.join("\n---\n")}\n</recent-messages>`,
    `<files count="${files.length}">\n${names.slice(0, MOST_NAMED_FILES).join("\n")}\n</files>`,
    `<diff>\n${diffs.join("\n")}\n</diff>`,
  ].join("\n\n");
}

/** Redacts past the cut, so that the cut cannot leave half a key that no pattern knows. */
async function excerpt(text: string, length: number): Promise<string> {
  const clean = await redact(text.slice(0, length + 1000), []);
  return text.length > length ? `${clean.slice(0, length)}\n[cut]` : clean;
}

async function recentMessages(repository: Repository): Promise<string[]> {
  if (!repository.hasCommits) return [];
  const options = ["-z", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%B"];
  const log = await ask(repository, ["log", ...options, `--max-count=${EXAMPLES}`]);
  return log.split("\0").flatMap((message) => message.trim() || []);
}
