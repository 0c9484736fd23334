import { join } from "node:path";
import * as z from "zod";
import { within } from "../../processes/within.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { MemoryStatus } from "../../protocol/methods/memory.ts";
import { withLock } from "../../storage/lock.ts";
import type { MemoryServices } from "../backend.ts";
import { bankPath, type Call, HindsightClient, HindsightError } from "./client.ts";
import { DamagedParcel, Outbox, type Parcel, type Slip } from "./outbox.ts";

/** The longest that a turn, or the exit, waits for a server that shows no sign of life. */
export const PATIENCE_MS = 1500;
const SLOW_MS = 300;
const RETRY_MS = 10_000;
/** Statuses that find fault with one parcel, which must not hold up the others. */
const REJECTED = [400, 409, 413, 422];

/** The one server that all projects share: how it is doing, and the queue of what it has yet to get. */
export class HindsightServer {
  readonly client: HindsightClient;
  readonly outbox: Outbox;
  lastError: MemoryStatus["lastError"];
  #isSilent = false;
  #delivery: Promise<unknown> = Promise.resolve();
  #retry: NodeJS.Timeout | undefined;
  /** The operations that this process has put off, for a conversation that may go on. */
  readonly #held = new Set<string>();
  /** The missions last sent, by bank. */
  readonly #missions = new Map<string, string>();

  constructor(private readonly services: MemoryServices) {
    this.client = new HindsightClient(services);
    this.outbox = new Outbox(join(services.home, "memory", "outbox"));
  }

  /** A server that has just kept us waiting is not waited for in full again. */
  get patience(): number {
    return this.#isSilent ? SLOW_MS : PATIENCE_MS;
  }

  async call<Answer>(call: Call<Answer>): Promise<Answer> {
    try {
      const answer = await this.client.call(call);
      this.#isSilent = false;
      if (this.lastError && this.#due().length === 0) this.#report(undefined);
      return answer;
    } catch (error) {
      if (!call.signal?.aborted) this.#report(error);
      throw error;
    }
  }

  /** For what someone is waiting on. Slow work gets its time, provided that the server answers a health check. */
  async callIfAlive<Answer>(call: Call<Answer>): Promise<Answer> {
    const answering = this.call(call).then((answer) => ({ answer }));
    if (!(await within(SLOW_MS, answering))) {
      const health = this.client.call({ method: "GET", path: "/health", answer: z.unknown(), signal: call.signal });
      const signOfLife = Promise.race([health.catch(() => {}), answering]).then(() => true);
      if (!(await within(Math.max(this.patience - SLOW_MS, SLOW_MS), signOfLife))) throw this.silence();
    }
    return (await answering).answer;
  }

  /** Notes that the server has kept someone waiting, and gives the error for it. */
  silence(): Error {
    const error = new HindsightError(`Hindsight at ${this.client.url} did not answer in time.`);
    this.#isSilent = true;
    this.#report(error);
    return error;
  }

  async test(): Promise<string> {
    await this.call({
      method: "GET",
      path: "/v1/default/banks?limit=1",
      answer: z.object({ banks: z.array(z.unknown()) }),
      timeoutMs: 10_000,
    });
    this.deliverSoon();
    return this.client.url;
  }

  async enqueue(project: string, contents: Omit<Parcel, "version">, delayMs: number): Promise<Slip> {
    const slip = await this.outbox.put(project, contents, Date.now() + delayMs);
    if (delayMs > 0) this.#held.add(slip.operationId);
    this.services.onChange();
    return slip;
  }

  /** Their conversations count as ended. */
  releaseHeld(): void {
    for (const slip of this.outbox.slips()) if (this.#held.has(slip.operationId)) this.outbox.makeDue(slip);
    this.#held.clear();
  }

  /** Sends all that is due. Rejects if something had to stay in the queue, and then tries again by itself. */
  deliver(): Promise<void> {
    const delivery = this.#delivery.then(() => this.#deliverDue()).finally(() => this.#scheduleRetry());
    this.#delivery = delivery.catch((error) => this.#report(error));
    return delivery;
  }

  /** A failure shows as the last error. */
  deliverSoon(): void {
    this.deliver().catch(() => {});
  }

  async close(): Promise<void> {
    // A run has already waited, at the end of its turn.
    if (this.services.interactive) {
      this.releaseHeld();
      this.deliverSoon();
      await within(this.patience, this.#delivery);
    }
    clearTimeout(this.#retry);
  }

  /** Missions guide the server, but it works without them, and some tokens may not set them. */
  async sendMissions(bank: string): Promise<void> {
    const { bankMission, retainMission } = this.services.settings().hindsight;
    const body = { reflect_mission: bankMission || undefined, retain_mission: retainMission || undefined };
    const wanted = JSON.stringify([this.client.url, body]);
    if (!(bankMission || retainMission) || this.#missions.get(bank) === wanted) return;
    const call = { method: "PUT" as const, path: bankPath(bank), body, answer: z.unknown(), timeoutMs: PATIENCE_MS };
    await this.client.call(call).then(
      () => this.#missions.set(bank, wanted),
      (error) => this.#report(error),
    );
  }

  async #deliverDue(): Promise<void> {
    let rejection: unknown;
    for (const slip of this.#due()) {
      if (!this.#isOn()) return;
      await withLock(join(this.outbox.folder, "lock"), () => this.#send(slip)).catch((error) => {
        if (!(error instanceof DamagedParcel || REJECTED.includes(error.status))) throw error;
        rejection = error;
      });
    }
    if (rejection) throw rejection;
  }

  async #send(slip: Slip): Promise<void> {
    const parcel = this.outbox.open(slip);
    if (!parcel) return;
    await this.sendMissions(parcel.bank);
    await this.call({
      method: "POST",
      path: bankPath(parcel.bank, "/memories"),
      body: { items: parcel.items, async: true, operation_id: slip.operationId },
      answer: z.object({ success: z.literal(true) }),
    });
    this.outbox.remove(slip);
    if (this.#due().length === 0) this.#report(undefined);
  }

  #scheduleRetry(): void {
    clearTimeout(this.#retry);
    const [next] = this.outbox.slips();
    if (!next || !this.#isOn()) return;
    this.#retry = setTimeout(() => this.deliverSoon(), Math.max(next.dueAt - Date.now(), RETRY_MS)).unref();
  }

  #due(): Slip[] {
    return this.outbox.slips().filter(({ dueAt }) => dueAt <= Date.now());
  }

  #isOn(): boolean {
    return !this.services.closing.aborted && this.services.settings().memory.backend === "hindsight";
  }

  #report(error: unknown): void {
    const isNews = error === undefined || messageOf(error) !== this.lastError?.message;
    this.lastError = error === undefined ? undefined : { message: messageOf(error), at: Date.now() };
    // The window lists memories anew on each change, so a repeated failure must not count as one.
    if (isNews) this.services.onChange();
  }
}
