import titlePrompt from "../../resources/prompts/title.md?raw";
import { complete } from "../agent/complete.ts";
import type { ConversationEvent, TurnOutcome } from "../protocol/conversation.ts";
import { textOf, wordsOf } from "../protocol/text.ts";
import { type Details, readDetails } from "../storage/conversations/details.ts";
import { namingEntry, saveSummary, titleFrom } from "../storage/conversations/summary.ts";
import type { Session, SessionParts } from "./session.ts";

const QUOTED_LENGTH = 2000;

/** Records what the list shows of a conversation, as its turns begin and end. */
export function createListKeeper({ context, store }: SessionParts, isWatched: (id: string) => boolean) {
  const closing = new AbortController();
  const askedForTitle = new WeakSet<Session>();

  /** A mark that cannot be saved, as on a full disk, is not worth an error of its own. */
  function mark(id: string, change: Partial<Details>): void {
    store.change(id, change).catch(() => {});
  }

  function follow(session: Session, event: ConversationEvent): void {
    const { id, entries } = session.transcript.state;
    if (event.type === "entry" && event.entry === namingEntry(entries)) {
      saveSummary(session.scope.directory, session.origin, entries);
      store.touch(id);
    }
    if (event.type !== "status") return;
    const { running, approvals, outcome } = event.status;
    if (running !== undefined || approvals) store.touch(id);
    if (running) mark(id, { failed: false, archived: false });
    if (outcome) turnEnded(session, outcome);
  }

  function turnEnded(session: Session, outcome: TurnOutcome): void {
    const { id } = session.transcript.state;
    const unread = context.interactive && outcome !== "stopped" && !isWatched(id);
    mark(id, { failed: outcome === "failed", unread });
    // Without it the title from the first message stays, which is no cause to disturb anyone.
    if (outcome === "finished") writeTitle(session).catch(() => {});
  }

  async function writeTitle(session: Session): Promise<void> {
    const { scope } = session;
    if (!context.interactive || !scope.settings().modelRoles.smol || askedForTitle.has(session)) return;
    const { name, modelTitle } = readDetails(scope.directory);
    const asked = scope.entries().find((entry) => entry.type === "user");
    const answered = scope.entries().findLast((entry) => entry.type === "assistant");
    if (name || modelTitle || !asked || !answered) return;
    askedForTitle.add(session);
    const [question, answer] = [wordsOf(asked.content), textOf(answered.parts)].map((text) =>
      text.slice(0, QUOTED_LENGTH),
    );
    const prompt = `<user>\n${question}\n</user>\n<assistant>\n${answer}\n</assistant>`;
    const { text } = await complete(await scope.model("smol"), { system: titlePrompt, prompt, signal: closing.signal });
    mark(scope.conversationId, { modelTitle: titleFrom(text).replace(/^(?:title:|[\s"“*#])+|[\s"”*.]+$/gi, "") });
  }

  return {
    follow,
    markRead: (id: string) => mark(id, { unread: false }),
    close(): Promise<void> {
      closing.abort();
      return store.saved();
    },
  };
}
