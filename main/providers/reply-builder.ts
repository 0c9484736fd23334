import { randomUUID } from "node:crypto";
import type { ReplyDelta, ReplyPart, Usage } from "../protocol/messages.ts";
import type { Reply } from "./provider.ts";

/** Collects a reply's parts and reports each piece as it arrives. */
export class ReplyBuilder {
  readonly parts: ReplyPart[] = [];
  /** Set only by the server's own end-of-reply event. */
  stop?: Reply["stop"];
  usage?: Usage;

  constructor(private readonly onDelta: (delta: ReplyDelta) => void) {}

  add<Part extends ReplyPart>(part: Part): Part {
    const index = this.parts.push(part) - 1;
    if (part.type === "toolCall") this.onDelta({ index, type: part.type, text: part.arguments, name: part.name });
    else if (part.text) this.onDelta({ index, type: part.type, text: part.text });
    return part;
  }

  append(part: ReplyPart | undefined, text: string | null | undefined): void {
    if (!part || !text) return;
    if (part.type === "toolCall") part.arguments += text;
    else part.text += text;
    this.onDelta({ index: this.parts.lastIndexOf(part), type: part.type, text });
  }

  finish(): Reply | undefined {
    if (!this.stop) return undefined;
    const parts = this.parts.filter((part) => part.type !== "text" || part.text !== "");
    for (const call of parts.filter((part) => part.type === "toolCall")) {
      call.id ||= `call_${randomUUID().replaceAll("-", "")}`;
      // A call without parameters may stream no arguments, but so may one that was cut off.
      if (this.stop === "end") call.arguments ||= "{}";
    }
    return { parts, stop: this.stop, usage: this.usage };
  }
}
