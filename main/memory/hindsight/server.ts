import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../../protocol/errors.ts";
import type { MemoryStatus } from "../../protocol/methods/memory.ts";
import { withLock } from "../../system/lock.ts";
import { within } from "../../system/waiting.ts";
import type { MemoryServices } from "../backend.ts";
import { digest } from "../project.ts";
import { bankPath, type Call, HindsightClient, HindsightError } from "./client.ts";
import { Outbox, type Parcel, ParcelError, type Slip } from "./outbox.ts";

/** The longest that a turn, or the exit, waits for a server that shows no sign of life. */
export const PATIENCE_MS = 1500;
const SLOW_MS = 300;
const RETRY_MS = 10_000;
/** How long the server gets to store a retain before it is asked how that went. */
const CHECK_MS = 30_000;
/** Each try costs the server's model, so one that failed there is not hurried. */
const RESEND_MS = 3_600_000;
/** Statuses that find fault with one parcel. */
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

  /** Stands for the address that is set now. */
  get id(): string {
    return digest(this.client.address);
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
    const slip = await this.outbox.put({ dueAt: Date.now() + delayMs, server: this.id, project }, contents);
    if (delayMs > 0) this.#held.add(slip.operationId);
    this.services.onChange();
    return slip;
  }

  /** Their conversations count as ended. */
  releaseHeld(): void {
    for (const slip of this.#own()) if (this.#held.has(slip.operationId)) this.makeDue(slip);
    this.#held.clear();
  }

  /** Also one that was meant for another address. */
  makeDue(slip: Slip): void {
    this.outbox.relabel(slip, { dueAt: Math.min(slip.dueAt, Date.now()), server: this.id });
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
        if (!(error instanceof ParcelError || REJECTED.includes(error.status))) throw error;
        rejection = error;
      });
    }
    if (rejection) throw rejection;
  }

  async #send(slip: Slip): Promise<void> {
    const parcel = this.outbox.open(slip);
    if (!parcel) return;
    if (!slip.isAccepted) await this.sendMissions(parcel.bank);
    // The address may have changed while this one waited.
    if (slip.server !== this.id) return;
    await (slip.isAccepted ? this.#confirm(slip, parcel) : this.#post(slip, parcel));
    if (this.#due().length === 0) this.#report(undefined);
  }

  async #post(slip: Slip, { bank, items }: Parcel): Promise<void> {
    const { operation_id } = await this.call({
      method: "POST",
      path: bankPath(bank, "/memories"),
      body: { items, async: true, operation_id: slip.operationId },
      answer: z.object({ success: z.literal(true).optional(), operation_id: z.unknown().optional() }),
    });
    if (operation_id !== slip.operationId) this.outbox.remove(slip);
    else this.outbox.relabel(slip, { isAccepted: true, dueAt: Date.now() + CHECK_MS });
  }

  /** The server stores a retain later, with a model of its own, which can fail. */
  async #confirm(slip: Slip, { bank }: Parcel): Promise<void> {
    const path = bankPath(bank, `/operations/${slip.operationId}`);
    const answer = z.object({ status: z.string(), error_message: z.string().nullish() });
    const operation = await this.client.call({ method: "GET", path, answer }).catch((error) => {
      // A server that keeps no record has nothing more to tell.
      if (error.status !== 200 && error.status !== 404) throw error;
    });
    const status = operation?.status ?? "";
    if (/^(pending|processing)$/.test(status)) return this.outbox.relabel(slip, { dueAt: Date.now() + CHECK_MS });
    if (status !== "failed") return this.outbox.remove(slip);
    this.outbox.relabel(slip, { isAccepted: false, operationId: randomUUID(), dueAt: Date.now() + RESEND_MS });
    throw new ParcelError(
      `Hindsight took a retain but could not store it: ${operation?.error_message?.slice(0, 300) ?? "no reason given"}.`,
    );
  }

  #scheduleRetry(): void {
    clearTimeout(this.#retry);
    const [next] = this.#own();
    if (!next || !this.#isOn()) return;
    this.#retry = setTimeout(() => this.deliverSoon(), Math.max(next.dueAt - Date.now(), RETRY_MS)).unref();
  }

  #own(): Slip[] {
    const { id } = this;
    return this.outbox.slips().filter(({ server }) => server === id);
  }

  #due(): Slip[] {
    return this.#own().filter(({ dueAt }) => dueAt <= Date.now());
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
