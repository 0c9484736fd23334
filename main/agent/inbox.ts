import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import type { NewEntry } from "../protocol/entries.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import { type Queued, queued, type UserPart } from "../protocol/messages.ts";
import { JsonFile } from "../storage/json-file.ts";
import type { Transcript } from "./transcript.ts";

/** What arrives during a step. Placed in the log any earlier, it would change what a reply was signed over. */
export class Inbox {
  readonly #file: JsonFile<Queued[]>;
  readonly #notices: NewEntry[] = [];
  #saved: Promise<void> = Promise.resolve();

  constructor(private readonly transcript: Transcript) {
    this.#file = new JsonFile(join(transcript.log.directory, "queue.json"), 1, z.array(queued), []);
  }

  /** Brings back what was queued when Belay closed. The turn that it was to steer is over, so all of it waits. */
  restore(): void {
    try {
      this.transcript.setStatus({ queued: this.#file.read().map((message) => ({ ...message, when: "later" })) });
    } catch (error) {
      this.transcript.showOnly("warning", messageOf(error));
    }
  }

  /** Settles when the queue on disk is the current one. */
  saved(): Promise<void> {
    return this.#saved;
  }

  hold(notice: NewEntry): void {
    this.#notices.push(notice);
  }

  add(content: UserPart[], when: Queued["when"]): void {
    this.#set([...this.#queue, { id: randomUUID(), content, when }]);
  }

  find(id: string): Queued {
    const message = this.#queue.find((each) => each.id === id);
    if (!message) throw new UsageError("That message has already gone to the model.");
    return message;
  }

  replace(changed: Queued): void {
    this.#set(this.#queue.map((message) => (message.id === changed.id ? changed : message)));
  }

  remove(id: string): void {
    this.#set(this.#queue.filter((message) => message.id !== id));
  }

  /** Appends the notices and the messages that steer, and says whether the user spoke. */
  deliver({ messages = true } = {}): boolean {
    for (const notice of this.#notices.splice(0)) this.transcript.append(notice);
    const steering = this.#queue.filter(({ when }) => messages && when === "now");
    for (const { id, content } of steering) {
      this.transcript.append({ type: "user", content });
      this.remove(id);
    }
    return steering.length > 0;
  }

  get #queue(): Queued[] {
    return this.transcript.state.queued;
  }

  #set(messages: Queued[]): void {
    this.transcript.setStatus({ queued: messages });
    this.#saved = this.#saved
      .then(() => this.#file.update(() => this.#queue))
      .catch((error) => this.transcript.showOnly("warning", `The queue was not saved: ${messageOf(error)}`));
  }
}
