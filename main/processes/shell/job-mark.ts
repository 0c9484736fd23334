import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../protocol/errors.ts";
import { namesIn } from "../../system/files.ts";
import { identityOf, isAlive } from "../../system/process-identity.ts";

const PREFIX = "jobs-of-";

/** An empty file in a conversation's folder while it has a running job. One that is left tells of jobs cut short. */
export class JobMark {
  readonly #name = PREFIX + identityOf(process.pid);
  #isSet = false;

  constructor(private readonly directory: string) {}

  set(isRunning: boolean): void {
    if (isRunning === this.#isSet) return;
    this.#isSet = isRunning;
    const path = join(this.directory, this.#name);
    // On a full disk, the job matters more than its mark.
    attempt(() => (isRunning ? writeFileSync(path, "") : rmSync(path)));
  }

  /** Removes the marks of jobs that no longer run, here or in another process, and says whether there were any. */
  takeLeftOver(): boolean {
    const isLeftOver = (name: string) => (name === this.#name ? !this.#isSet : !isAlive(name.slice(PREFIX.length)));
    const names = namesIn(this.directory).filter((name) => name.startsWith(PREFIX) && isLeftOver(name));
    for (const name of names) rmSync(join(this.directory, name), { force: true });
    return names.length > 0;
  }
}
