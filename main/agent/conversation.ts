import type { Policy } from "../approval/policy.ts";
import type { ApprovalAnswer, Grant } from "../protocol/approvals.ts";
import type { TurnOutcome } from "../protocol/conversation.ts";
import type { NewEntry } from "../protocol/entries.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { Model } from "../providers/provider.ts";
import type { Authority } from "./gate.ts";
import { Questions } from "./questions.ts";
import { missingResults } from "./recovery.ts";
import type { Transcript } from "./transcript.ts";
import { compactionTurn, type Turn, type TurnServices, takeTurn } from "./turn.ts";

/** What the host supplies to a conversation. */
export interface ConversationServices extends TurnServices {
  interactive: boolean;
  /** Throws when the settings or the model choice do not allow a turn. */
  model(): Promise<Model>;
  policy(): Omit<Policy, "grants">;
  /** Another process has moved the conversation on, so what the tools remember is out of date. */
  onReloaded(): Promise<void>;
}

type Note = NewEntry<"notice" | "choices">;
type Work = (turn: Turn) => Promise<void>;

/** Runs one turn at a time, and holds the log's lock only meanwhile, so the window and the command line can take turns. */
export class Conversation {
  readonly authority: Authority;
  readonly #questions: Questions;
  readonly #grants: Grant[] = [];
  /** Notices for the model that arrived in mid-step. Placed earlier, they would change what a reply was signed over. */
  #heldNotices: Note[] = [];
  #turn: { stop: AbortController; ended: Promise<void> } | undefined;
  #commands: Promise<unknown> = Promise.resolve();

  constructor(
    readonly transcript: Transcript,
    private readonly services: ConversationServices,
  ) {
    this.#questions = new Questions(transcript);
    this.authority = services.delegation?.authority ?? {
      policy: () => ({ ...services.policy(), grants: this.#grants }),
      questions: services.interactive ? this.#questions : undefined,
    };
  }

  /** Starts a turn, or steers the running one at its next step. */
  send(text: string): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn?.stop.signal.aborted) await this.#turn.ended;
      if (this.#turn) return this.transcript.setStatus({ queued: [...this.transcript.state.queued, text] });
      await this.#start({ type: "user", content: [{ type: "text", text }] });
    });
  }

  /** One whole turn, which `signal` stops. */
  async runToEnd(text: string, signal: AbortSignal): Promise<void> {
    const stop = () => void this.stop();
    signal.throwIfAborted();
    signal.addEventListener("abort", stop);
    try {
      await this.send(text);
      await this.#turn?.ended;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  compact(focus: string): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn) throw new UsageError("Wait for the turn to end, or stop it, before you compact.");
      await this.#start(undefined, (turn) => compactionTurn(turn, focus));
    });
  }

  retry(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn) return;
      const last = this.transcript.state.entries.findLast(({ type }) => ["user", "assistant", "result"].includes(type));
      if (!last) throw new UsageError("There is nothing to retry yet.");
      // Models refuse a history that ends with their own words.
      const endsWithReply = last.type === "assistant" && last.stop !== "failed";
      await this.#start(
        endsWithReply ? { type: "notice", level: "info", text: "Continue.", forModel: true } : undefined,
      );
    });
  }

  stop(): Promise<void> {
    this.#turn?.stop.abort();
    return this.#inOrder(async () => {
      this.#turn?.stop.abort();
      await this.#turn?.ended;
    });
  }

  /** Records an entry that is no part of a turn's own flow. */
  note(entry: Note): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn) {
        if (entry.type === "notice" && entry.forModel) this.#heldNotices.push(entry);
        else this.transcript.append(entry);
        return;
      }
      await this.#takeLog();
      try {
        this.transcript.append(entry);
      } finally {
        await this.transcript.log.unlock();
      }
    });
  }

  /** Gives the calls that a crash left open their results, unless another process is still running them. */
  recover(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn || missingResults(this.transcript.state.entries).length === 0) return;
      await this.#takeLog().then(
        () => this.transcript.log.unlock(),
        () => {},
      );
    });
  }

  async answer(approvalId: string, answer: ApprovalAnswer, save: (grants: Grant[]) => Promise<void>): Promise<void> {
    await this.#questions.answer(approvalId, answer, async () => {
      if (answer.choice === "always") await save(answer.grants);
      // Saved rules count in `custom` only; the grant holds here whatever the mode.
      if ("grants" in answer) this.#grants.push(...answer.grants);
    });
    await this.reconsider();
  }

  reconsider(): Promise<void> {
    return this.#questions.reconsider();
  }

  #inOrder(command: () => Promise<void>): Promise<void> {
    const done = this.#commands.then(command);
    this.#commands = done.catch(() => {});
    return done;
  }

  async #takeLog(): Promise<void> {
    const { log } = this.transcript;
    if (!log.lock()) throw new Error("Another Belay process is working in this conversation. Wait for it to finish.");
    try {
      if (log.isOutdated()) {
        this.transcript.replaceBranch((await log.read()).branch);
        await this.services.onReloaded();
      }
      for (const result of missingResults(this.transcript.state.entries)) this.transcript.append(result);
    } catch (error) {
      await log.unlock();
      throw error;
    }
  }

  async #start(opening: NewEntry | undefined, work: Work = takeTurn): Promise<void> {
    const model = await this.services.model();
    await this.#takeLog();
    try {
      if (opening) this.transcript.append(opening);
    } catch (error) {
      await this.transcript.log.unlock();
      throw error;
    }
    const stop = new AbortController();
    this.transcript.setStatus({ running: true, outcome: null });
    this.#turn = { stop, ended: this.#run(work, model, stop.signal).then((outcome) => this.#end(outcome)) };
  }

  async #run(work: Work, model: Model, signal: AbortSignal): Promise<TurnOutcome> {
    const { transcript, services, authority } = this;
    try {
      await work({ transcript, services, authority, model, signal, deliverInbox: () => this.#deliverInbox() });
      return "finished";
    } catch (error) {
      if (signal.aborted) return "stopped";
      this.#saveOrShow(messageOf(error), () =>
        transcript.append({ type: "notice", level: "error", text: messageOf(error) }),
      );
      return "failed";
    }
  }

  #end(outcome: TurnOutcome): void {
    const { transcript } = this;
    this.#saveOrShow("The last messages could not be saved.", () => this.#deliverInbox());
    transcript.log.unlock().catch((error) => transcript.showOnly("error", `Cannot save: ${messageOf(error)}`));
    this.#turn = undefined;
    transcript.setStatus({ running: false, outcome });
  }

  #saveOrShow(text: string, save: () => void): void {
    try {
      save();
    } catch {
      this.transcript.showOnly("error", text);
    }
  }

  #deliverInbox(): boolean {
    const { queued } = this.transcript.state;
    for (const notice of this.#heldNotices.splice(0)) this.transcript.append(notice);
    for (const [index, text] of queued.entries()) {
      this.transcript.append({ type: "user", content: [{ type: "text", text }] });
      this.transcript.setStatus({ queued: queued.slice(index + 1) });
    }
    return queued.length > 0;
  }
}
