import { rootOf } from "../protocol/conversation.ts";
import { UsageError } from "../protocol/errors.ts";
import { conversationId } from "../protocol/methods/conversations.ts";
import type { TopicSource } from "./feature.ts";
import { type Delegation, Session, type SessionParts } from "./session.ts";
import type { WithSubagent } from "./subagents.ts";

/** So many idle conversations that nobody is watching stay ready, for so long. */
const KEPT_READY = 3;
const READY_MS = 5 * 60_000;

interface Slot {
  opening: Promise<Session>;
  session?: Session;
  /** One that was only looked at is let go with its last viewer; one that was used keeps its shell and grants. */
  used: boolean;
  viewers: number;
  wantedAt: number;
}

/** The conversations that are in memory. */
export class OpenSessions {
  readonly #slots = new Map<string, Slot>();
  readonly #barred = new Set<string>();
  #nextTrim: NodeJS.Timeout | undefined;

  constructor(
    private readonly parts: SessionParts,
    /** Not called for subagents. */
    private readonly onOpened: (session: Session) => void,
  ) {}

  /** To read from. */
  async view(id: string): Promise<Session> {
    const session = await this.#slotOf(id).opening;
    await session.conversation.catchUp();
    return session;
  }

  /** To work in. */
  readonly use = (id: string): Promise<Session> => {
    if (rootOf(id) !== id) throw new UsageError("A subagent works for its conversation alone. Write there.");
    this.#slotOf(id).used = true;
    return this.view(id);
  };

  /** Opens nothing. */
  find(id: string): Session | undefined {
    return this.#slots.get(id)?.session;
  }

  all(): Session[] {
    return [...this.#slots.values()].flatMap(({ session }) => session ?? []);
  }

  isWatched(id: string): boolean {
    return Boolean(this.#slots.get(id)?.viewers);
  }

  async stop(id: string): Promise<void> {
    await (await this.#slots.get(id)?.opening)?.conversation.stop();
  }

  readonly withSubagent: WithSubagent = async (delegation, work) => {
    const id = this.parts.store.create(delegation.parent.project, delegation.parent.conversationId);
    const slot = this.#slotOf(id, delegation);
    slot.used = true;
    const child = await slot.opening;
    try {
      return await work(child);
    } finally {
      await child.close();
      slot.used = false;
      this.#dropIfUnused(id, slot);
    }
  };

  readonly source: TopicSource<"conversation"> = async (id, emit) => {
    const slot = this.#slotOf(conversationId.parse(id));
    slot.viewers++;
    const leave = () => {
      slot.viewers--;
      slot.wantedAt = performance.now();
      this.#dropIfUnused(id, slot);
      this.trim();
    };
    const { transcript } = await this.view(id).catch((error) => {
      leave();
      throw error;
    });
    const stopListening = transcript.listen(emit);
    return {
      snapshot: transcript.state,
      close() {
        stopListening();
        leave();
      },
    };
  };

  /** Ends a conversation's turn, jobs and tools, and keeps it from being opened until `meanwhile` is done. */
  async evict(id: string, meanwhile?: () => Promise<void>): Promise<void> {
    const slot = this.#slots.get(id);
    this.#slots.delete(id);
    if (meanwhile) this.#barred.add(id);
    try {
      await slot?.opening.then((session) => session.close());
      await meanwhile?.();
    } finally {
      this.#barred.delete(id);
    }
  }

  /** Lets all but the latest few idle conversations give up what they can get back from disk. */
  trim(keptReady = KEPT_READY): void {
    const idle = [...this.#slots]
      .filter(([id, { session, viewers, used }]) => {
        const isSubagentAtWork = used && rootOf(id) !== id;
        return session && viewers === 0 && !session.transcript.state.running && !isSubagentAtWork;
      })
      .sort(([, a], [, b]) => b.wantedAt - a.wantedAt);
    for (const [id, slot] of idle.slice(keptReady)) {
      if (slot.used) slot.session?.conversation.rest();
      this.#dropIfUnused(id, slot);
    }
    clearTimeout(this.#nextTrim);
    if (keptReady > 0) this.#nextTrim = setTimeout(() => this.trim(0), READY_MS).unref();
  }

  async close(): Promise<void> {
    await Promise.all(this.all().map((session) => session.close()));
    clearTimeout(this.#nextTrim);
  }

  #dropIfUnused(id: string, slot: Slot): void {
    if (slot.viewers === 0 && !slot.used && this.#slots.get(id) === slot) this.#slots.delete(id);
  }

  #slotOf(id: string, delegation?: Delegation): Slot {
    if (this.#barred.has(id)) throw new UsageError("This conversation is being deleted.");
    const slot = this.#slots.get(id) ?? this.#open(id, delegation);
    slot.wantedAt = performance.now();
    return slot;
  }

  #open(id: string, delegation?: Delegation): Slot {
    const slot: Slot = { opening: Session.open(this.parts, id, delegation), used: false, viewers: 0, wantedAt: 0 };
    this.#slots.set(id, slot);
    slot.opening.then(
      (session) => {
        slot.session = session;
        if (!delegation) this.onOpened(session);
      },
      () => this.#slots.delete(id),
    );
    return slot;
  }
}
