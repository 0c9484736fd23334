import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { SUBAGENT_MARK } from "../../protocol/conversation.ts";
import type { Place } from "../../protocol/entries.ts";
import { messageOf, UsageError } from "../../protocol/errors.ts";
import { followMoves, type Move, movesFile, placeAt } from "../places.ts";
import { projectOf } from "../worktrees.ts";
import { ConversationCatalog, type StoredConversation } from "./catalog.ts";
import { changeDetails, type Details } from "./details.ts";
import { BUSY_ELSEWHERE, ConversationLog, LOG_FILE } from "./log.ts";

/** The folders under `conversations/`, one a conversation. */
export class ConversationStore {
  readonly catalog: ConversationCatalog;
  readonly #root: string;
  readonly #moves: ReturnType<typeof movesFile>;
  readonly #inOrder = pLimit(1);

  constructor(private readonly home: string) {
    this.#root = join(home, "conversations");
    this.#moves = movesFile(home);
    this.catalog = new ConversationCatalog(this.#root, () => this.moves());
  }

  /** With `parentId`, a subagent's: it lies inside its parent's folder, and is not listed. */
  create(project: string, parentId?: string): string {
    const at = Date.now();
    const prefix = parentId ? parentId + SUBAGENT_MARK : `${new Date(at).toISOString().slice(0, 10)}-`;
    const id = prefix + randomBytes(5).toString("hex");
    const directory = this.directoryOf(id);
    // A worktree is known by its path: one that is restored may be another folder to the file system.
    const folder = projectOf(this.home, project) === project ? placeAt(project)?.folder : undefined;
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      ConversationLog.create(directory, { id, project, folder, at });
    } catch (error) {
      rmSync(directory, { recursive: true, force: true });
      throw new Error(`Cannot save the conversation: ${messageOf(error)}`, { cause: error });
    }
    return id;
  }

  directoryOf(id: string): string {
    return join(this.#root, id.replaceAll(SUBAGENT_MARK, "/agents/"));
  }

  logOf(id: string): ConversationLog {
    const directory = this.directoryOf(id);
    if (!existsSync(join(directory, LOG_FILE))) throw new UsageError(`There is no conversation ${id}.`);
    return new ConversationLog(directory);
  }

  /** Those that hold a message, most recently changed first. */
  list(): Promise<readonly StoredConversation[]> {
    return this.catalog.list();
  }

  /** Has every process that lists conversations look at this one again. */
  touch(id: string): void {
    this.catalog.markChanged(id);
    try {
      utimesSync(this.directoryOf(id), new Date(), new Date());
    } catch {
      // It has been deleted, which they hear of too.
    }
  }

  change(id: string, change: Partial<Details>): Promise<void> {
    return this.#inOrder(async () => {
      if (await changeDetails(this.logOf(id).directory, change)) this.touch(id);
    });
  }

  /** Settles when all that was changed is on disk. */
  async saved(): Promise<void> {
    await this.#inOrder(() => {});
  }

  remove(id: string): Promise<void> {
    return this.#inOrder(async () => {
      const log = this.logOf(id);
      // Renamed first, so that a crash cannot leave half a conversation in the list. What it leaves goes next time.
      const doomed = join(this.#root, ".deleted");
      await rm(doomed, { recursive: true, force: true });
      // The lock is only looked at, not taken: taking it writes, and deleting must work on a full disk.
      if (log.lockedBy()) throw new Error(BUSY_ELSEWHERE);
      renameSync(log.directory, doomed);
      this.catalog.markChanged(id);
      await rm(doomed, { recursive: true, force: true });
    });
  }

  moves(): Move[] {
    return this.#moves.read();
  }

  /** Takes these conversations, and all others of their folders, to another place. */
  async move(conversations: readonly (Place & { id: string })[], to: Place): Promise<void> {
    const oneOfEach = [...new Map(conversations.map((each) => [`${each.folder} ${each.project}`, each])).values()];
    const at = Date.now();
    const added = oneOfEach.map(({ project, folder }) => ({ from: { project, folder }, to, at }));
    await this.#moves.update((moves) => [...moves, ...added]);
    for (const { id } of oneOfEach) this.touch(id);
  }

  /** Corrects the last move away from a path, and gives the conversations that this takes elsewhere. */
  async redirect(from: string, to: Place): Promise<StoredConversation[]> {
    const before = await this.list();
    await this.#moves.update((moves) => {
      const last = moves.findLast((move) => move.from.project === from);
      return moves.map((move) => (move.from.project === from && move.at === last?.at ? { ...move, to } : move));
    });
    const moves = this.moves();
    const taken = before.filter(({ origin, project }) => followMoves(origin, moves).project !== project);
    for (const { id } of taken) this.touch(id);
    return taken;
  }
}
