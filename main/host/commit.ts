import { join } from "node:path";
import instructions from "../../resources/prompts/commit-message.md?raw";
import { complete } from "../agent/complete.ts";
import { ask, headOf, type Repository } from "../git/repository.ts";
import { type GitPlace, runGit } from "../git/run.ts";
import { type CommitOutput, runCommit } from "../git/run-commit.ts";
import type { Ledger } from "../processes/ledger.ts";
import type { CommitOutcome, CommitPick } from "../protocol/methods/git.ts";
import type { Model } from "../providers/provider.ts";
import type { KeyFilter } from "../storage/key-filter.ts";
import { hashOf } from "../system/hash.ts";
import { gitJob } from "./git-jobs.ts";

/** What drafting and committing both work with. */
export interface Attempt {
  place: GitPlace;
  home: string;
  /** A folder that lasts as long as the attempt. */
  scratch: string;
  ledger: Ledger;
  keys: KeyFilter;
  output: CommitOutput;
  signal: AbortSignal;
}

export async function draftMessage(attempt: Attempt, picks: CommitPick[], model: Model): Promise<string> {
  const { place, home, scratch, keys, signal } = attempt;
  const index = join(scratch, "index");
  const repository = await gitJob("openRepository", place);
  await gitJob("stagePicks", repository, picks, index);
  const prompt = keys.hide(await gitJob("describe", repository, index, home));
  const { text } = await complete(model, { system: instructions, prompt, signal });
  if (!text) throw new Error(`${model.ref} wrote nothing. Try again, or write the message yourself.`);
  return /^```\w*\n(.*)\n```$/s.exec(text)?.[1] ?? text;
}

export async function commit(
  attempt: Attempt,
  { picks, message, accepted }: { picks: CommitPick[]; message: string; accepted: string[] },
): Promise<CommitOutcome> {
  const { place, home, scratch, keys, output, signal } = attempt;
  const index = join(scratch, "index");
  const found = await gitJob("openRepository", place);
  const aboutPrograms = question("programs", place.trusted ? [] : await gitJob("programsOf", found), accepted);
  if (aboutPrograms) return aboutPrograms;

  const repository = { ...found, trusted: true };
  await gitJob("stagePicks", repository, picks, index);
  const aboutContent = question("content", await gitJob("concerns", repository, index, home), accepted);
  if (aboutContent) return aboutContent;
  if (signal.aborted) return { kind: "cancelled" };
  // Made on an older commit, the index would take back the newer one.
  if (await newHead(repository)) throw new Error("Another commit was made in the meantime. Look at the changes again.");

  const endedWell = await runCommit(repository, { ...attempt, index, message });
  const head = await newHead(repository);
  // Cancelling a slow post-commit hook does not take the commit back.
  if (head && (endedWell || (await holdsIndex(repository, head, index)))) {
    const notes = await gitJob("catchUpIndex", repository, head, scratch);
    const [hash = "", subject = ""] = (await ask(repository, [...SUMMARY, head])).split("\n");
    return { kind: "committed", hash, subject, notes };
  }
  if (signal.aborted) return { kind: "cancelled" };
  return { kind: "failed", output: keys.hide(output.text) || "A hook refused the commit and printed nothing." };
}

const SUMMARY = ["log", "-1", "--no-show-signature", "--format=%h%n%s"];

function question(about: "programs" | "content", items: string[], accepted: string[]): CommitOutcome | undefined {
  const token = hashOf(JSON.stringify(items));
  return items.length === 0 || accepted.includes(token) ? undefined : { kind: "question", about, items, token };
}

async function newHead(repository: Repository): Promise<string | undefined> {
  const head = await headOf(repository);
  return head === repository.base ? undefined : head;
}

async function holdsIndex(repository: Repository, commit: string, index: string): Promise<boolean> {
  const options = { variables: { GIT_INDEX_FILE: index } };
  return (await runGit(repository, ["diff-index", "--cached", "--quiet", commit, "--"], options)).exitCode === 0;
}
