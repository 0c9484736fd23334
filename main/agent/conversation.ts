import pLimit from "p-limit";
import type { Policy } from "../approval/policy.ts";
import type { ApprovalAnswer, Grant } from "../protocol/approvals.ts";
import type { TurnOutcome } from "../protocol/conversation.ts";
import type { NewEntry } from "../protocol/entries.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { Queued, UserPart } from "../protocol/messages.ts";
import { BUSY_ELSEWHERE } from "../storage/conversations/log.ts";
import { before, moveTo } from "./branches.ts";
import type { Authority } from "./gate.ts";
import { Inbox } from "./inbox.ts";
import { Questions } from "./questions.ts";
import { missingResults } from "./recovery.ts";
import type { Transcript } from "./transcript.ts";
import { type Turn, type TurnServices, takeTurn } from "./turn.ts";

/** What the host supplies to a conversation. */
export interface ConversationServices extends TurnServices {
  interactive: boolean;
  /** Comes before any work in the project's folder, and throws when that is elsewhere now. */
  enterFolder(): Promise<void>;
  policy(): Omit<Policy, "grants">;
  /** Another process has moved the conversation on, so what the tools remember is out of date. */
  onReloaded(): Promise<void>;
  onRest(): void;
}

export interface Delivery {
  /** During a turn: at its next step, or after its end. */
  when?: Queued["when"];
  /** An earlier message. The conversation goes on from there with this one instead. */
  replaces?: string;
}

type Task = (signal: AbortSignal) => Promise<void>;
type Work = (turn: Turn) => Promise<void>;

/** Runs one turn at a time, and holds the log's lock only meanwhile, so the window and the command line can take turns. */
export class Conversation {
  readonly authority: Authority;
  readonly inbox: Inbox;
  readonly #questions: Questions;
  readonly #grants: Grant[] = [];
  #turn: { stop: AbortController; ended: Promise<void> } | undefined;
  readonly #inOrder = pLimit(1);
  #isResting = false;
  #toolsAreBehind = false;

  constructor(
    readonly transcript: Transcript,
    private readonly services: ConversationServices,
  ) {
    this.inbox = new Inbox(transcript);
    this.#questions = new Questions(transcript);
    this.authority = services.delegation?.authority ?? {
      policy: () => ({ ...services.policy(), grants: this.#grants }),
      questions: services.interactive ? this.#questions : undefined,
    };
  }

  /** Starts a turn, or joins the queue of the running one. */
  send(content: UserPart[], { when = "now", replaces }: Delivery = {}): Promise<void> {
    return this.#inOrder(async () => {
      if (replaces && this.#turn) {
        // An edit that cannot be made, as one sent twice, must not stop the turn.
        before(this.transcript.state.entries, replaces);
        this.#turn.stop.abort();
      }
      if (this.#turn?.stop.signal.aborted) await this.#turn.ended;
      if (this.#turn) {
        this.inbox.add(content, when);
        if (when === "now") this.#questions.dropModelQuestions();
        return;
      }
      await this.#start(takeTurn, () => {
        if (replaces) moveTo(this.transcript, before(this.transcript.state.entries, replaces));
        this.transcript.append({ type: "user", content });
      });
    });
  }

  /** Has a queued message wait no longer. */
  sendQueued(id: string): Promise<void> {
    return this.#inOrder(async () => {
      const message = this.inbox.find(id);
      if (this.#turn) return this.inbox.replace({ ...message, when: "now" });
      await this.#startQueued(message);
    });
  }

  /** One whole turn, which `signal` stops. */
  async runToEnd(text: string, signal: AbortSignal): Promise<void> {
    const stop = () => void this.stop();
    signal.throwIfAborted();
    signal.addEventListener("abort", stop);
    try {
      await this.send([{ type: "text", text }]);
      await this.#turn?.ended;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  /** Starts a turn of another kind than answering a message. */
  begin(work: Work): Promise<void> {
    return this.#whenIdle(() => this.#start(work));
  }

  /** Like a turn in that it can be stopped and messages wait for it, but it needs no model. */
  perform(task: Task): Promise<void> {
    return this.#whenIdle(() => this.#occupy(task));
  }

  retry(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn) return;
      const last = this.transcript.state.entries.findLast(({ type }) => ["user", "assistant", "result"].includes(type));
      if (!last) throw new UsageError("There is nothing to retry yet.");
      // Models refuse a history that ends with their own words.
      const endsWithReply = last.type === "assistant" && last.stop !== "failed";
      await this.#start(takeTurn, () => {
        if (endsWithReply) this.transcript.append({ type: "notice", level: "info", text: "Continue.", forModel: true });
      });
    });
  }

  stop(): Promise<void> {
    this.#turn?.stop.abort();
    return this.#inOrder(async () => {
      this.#turn?.stop.abort();
      await this.#turn?.ended;
    });
  }

  /** Changes the log between turns. No turn starts meanwhile. */
  revise(change: (transcript: Transcript) => void | Promise<void>): Promise<void> {
    return this.#whenIdle(() => this.#withLog(() => change(this.transcript)));
  }

  /** Records an entry that is no part of a turn's own flow. */
  note(entry: NewEntry<"notice" | "choices">): Promise<void> {
    return this.#inOrder(async () => {
      if (!this.#turn) await this.#withLog(() => this.transcript.append(entry));
      else if (entry.type === "notice" && entry.forModel) this.inbox.hold(entry);
      else this.transcript.append(entry);
    });
  }

  /** Gives the calls that a crash left open their results, unless another process is still running them. */
  recover(): Promise<void> {
    return this.#inOrder(async () => {
      if (this.services.interactive) this.inbox.restore();
      if (missingResults(this.transcript.state.entries).length > 0) await this.#withLog(() => {}).catch(() => {});
    });
  }

  /** Lets go of the history, which `catchUp`, or any change to the log, reads again. */
  rest(): void {
    this.#isResting = true;
    void this.#inOrder(async () => {
      if (this.#turn || !this.#isResting) return;
      this.transcript.replaceBranch([]);
      this.services.onRest();
    });
  }

  /** Brings back the history after a rest, along with what another process has added. */
  async catchUp(): Promise<void> {
    if (this.#turn || !(this.#isResting || this.transcript.log.isOutdated())) return;
    await this.#inOrder(async () => {
      if (!this.#turn) await this.#reload();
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

  #whenIdle(command: () => Promise<void>): Promise<void> {
    return this.#inOrder(async () => {
      if (this.#turn) throw new UsageError("Wait for the turn to end, or stop it, first.");
      await command();
    });
  }

  async #reload(): Promise<void> {
    const { log } = this.transcript;
    const isOutdated = log.isOutdated();
    if (!isOutdated && !this.#isResting) return;
    this.transcript.replaceBranch((await log.read()).branch);
    this.#isResting = false;
    this.#toolsAreBehind ||= isOutdated;
  }

  /** Takes the lock, catches up with the log, runs `first`, and keeps the lock unless any of that fails. */
  async #takeLog(first?: () => unknown): Promise<void> {
    const { log } = this.transcript;
    if (!log.lock()) throw new Error(BUSY_ELSEWHERE);
    try {
      await this.#reload();
      if (this.#toolsAreBehind) await this.services.onReloaded();
      this.#toolsAreBehind = false;
      for (const result of missingResults(this.transcript.state.entries)) this.transcript.append(result);
      await first?.();
    } catch (error) {
      await log.unlock();
      throw error;
    }
  }

  async #withLog(change: () => unknown): Promise<void> {
    await this.#takeLog(change);
    await this.transcript.log.unlock();
  }

  #startQueued({ id }: Queued): Promise<void> {
    return this.#start(takeTurn, () => {
      this.transcript.append({ type: "user", content: this.inbox.find(id).content });
      this.inbox.remove(id);
    });
  }

  async #start(work: Work, open?: () => void): Promise<void> {
    const model = await this.services.model();
    const { transcript, services, authority } = this;
    const deliverInbox = () => this.inbox.deliver();
    await this.#occupy((signal) => work({ transcript, services, authority, model, signal, deliverInbox }), open);
  }

  async #occupy(task: Task, open?: () => void): Promise<void> {
    await this.services.enterFolder();
    await this.#takeLog(open);
    const stop = new AbortController();
    this.transcript.setStatus({ running: true, outcome: null });
    this.#turn = { stop, ended: this.#run(task, stop.signal).then((outcome) => this.#end(outcome)) };
  }

  async #run(task: Task, signal: AbortSignal): Promise<TurnOutcome> {
    const { transcript } = this;
    try {
      await task(signal);
      return signal.aborted ? "stopped" : "finished";
    } catch (error) {
      if (signal.aborted) return "stopped";
      transcript.appendOrShow({ type: "notice", level: "error", text: messageOf(error) });
      return "failed";
    }
  }

  #end(outcome: TurnOutcome): void {
    const { transcript } = this;
    const report = (error: unknown) => transcript.showOnly("error", messageOf(error));
    try {
      // After a finished turn, a message that came too late to steer it gets a turn of its own.
      this.inbox.deliver({ messages: outcome !== "finished" });
    } catch (error) {
      report(error);
    }
    transcript.log.unlock().catch(report);
    this.#turn = undefined;
    transcript.setStatus({ running: false, outcome });
    if (outcome !== "finished") return;
    this.#inOrder(async () => {
      const { queued } = transcript.state;
      const next = queued.find(({ when }) => when === "now") ?? queued[0];
      if (next && !this.#turn) await this.#startQueued(next);
    }).catch(report);
  }
}
