import { before, moveTo } from "../agent/branches.ts";
import type { Transcript } from "../agent/transcript.ts";
import { inWorker } from "../checkpoints/background.ts";
import { withLease } from "../checkpoints/leases.ts";
import { describeOutcome } from "../checkpoints/report.ts";
import type { From, Outcome, Subject } from "../checkpoints/undo.ts";
import { UsageError } from "../protocol/errors.ts";
import type { changeMethods } from "../protocol/methods/changes.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { undoMethods } from "../protocol/methods/undo.ts";
import { userDid } from "../protocol/notices.ts";
import { historyFile } from "./change-files.ts";
import type { Recording, RecordingParts } from "./recording.ts";
import type { Session } from "./session.ts";

export type UndoHandlers = Handlers<keyof typeof undoMethods | keyof typeof changeMethods>;

const REWOUND = "The conversation was rewound. Files were left as they are.";

export function createUndo(
  { context, store }: RecordingParts,
  recording: Recording,
  use: (id: string) => Promise<Session>,
): UndoHandlers {
  const { home } = context;
  const subjectOf = ({ scope }: Session): Subject => ({
    project: scope.project,
    history: historyFile(scope.directory),
  });

  async function look<Value>(id: string, work: (subject: Subject, session: Session) => Promise<Value>): Promise<Value> {
    const session = await use(id);
    const isIdle = !session.transcript.state.running && session.transcript.log.lockedBy() === undefined;
    for (const text of isIdle ? await recording.recover(session.scope) : [])
      session.transcript.showOnly("warning", text);
    return withLease(recording.store, () => work(subjectOf(session), session));
  }

  /** Works between turns, then tells the user and the model what `work` says. */
  async function act(
    id: string,
    work: (subject: Subject, transcript: Transcript) => Promise<{ text: string; forModel: boolean | string }>,
  ) {
    const session = await use(id);
    let said = "";
    await session.conversation.revise(async (transcript) => {
      await recording.recover(session.scope);
      const notice = await withLease(recording.store, () => work(subjectOf(session), transcript));
      transcript.append({ type: "notice", level: "info", ...notice });
      said = notice.text;
    });
    recording.announce();
    context.announce({ type: "stale", method: "projects.status" });
    return said;
  }

  return {
    async "undo.latest"({ project, again }) {
      const ids = (await store.list()).filter((each) => each.project === project).map(({ id }) => id);
      const found = await Promise.all(
        ids.map(async (id) => ({ id, ...(await inWorker("latestIn", historyFile(store.directoryOf(id)))) })),
      );
      const latest = (key: "next" | "last" | "note" | "redo") =>
        found.filter((each) => each[key]).sort((a, b) => (b[key] ?? 0) - (a[key] ?? 0))[0]?.id;
      return { undo: latest(again ? "last" : "next") ?? latest("last") ?? latest("note"), redo: latest("redo") };
    },
    "undo.preview": ({ id, ...range }) =>
      look(id, (subject, { transcript }) => inWorker("previewUndo", home, subject, fromOf(transcript, range))),
    "undo.diff": ({ id, path, included, ...range }) =>
      look(id, (subject, { transcript }) =>
        inWorker("undoDiff", home, subject, fromOf(transcript, range), path, included),
      ),
    "undo.apply": ({ id, entryId, again, what, version, include }) =>
      act(id, async (subject, transcript) => {
        const from = fromOf(transcript, { entryId, again });
        if (what === "files")
          return told("Undo", await inWorker("undo", home, subject, from, { version, include }), false);
        if (entryId === undefined) throw new UsageError("Name the message to rewind the conversation to.");
        const leaf = transcript.lastStoredId ?? undefined;
        const outcome = await (what === "both"
          ? inWorker("undo", home, subject, from, { version, include }, leaf)
          : inWorker("undo", home, subject, Number.POSITIVE_INFINITY, { include }, leaf));
        moveTo(transcript, before(transcript.state.entries, entryId));
        return what === "both" ? told("Undo", outcome, true) : { text: REWOUND, forModel: true };
      }),
    async "undo.redoable"({ id }) {
      const { redo } = await inWorker("latestIn", historyFile(store.directoryOf(id)));
      return redo === undefined ? null : { at: redo };
    },
    "undo.previewRedo": ({ id }) => look(id, (subject) => inWorker("previewRedo", home, subject)),
    "undo.redo": ({ id, version, include }) =>
      act(id, async (subject, transcript) => {
        const { leaf, undoneAt, ...outcome } = await inWorker("redo", home, subject, { version, include });
        // What the user has said since must not vanish. The other version is still there to switch to.
        const moves =
          leaf !== undefined && !transcript.state.entries.some(({ type, at }) => type === "user" && at > undoneAt);
        if (moves) moveTo(transcript, (await transcript.log.read(leaf)).branch);
        return told("Redo", outcome, moves);
      }),

    "changes.list": ({ id, scope }) => look(id, (subject) => inWorker("listChanges", home, subject, scope)),
    "changes.diff": ({ id, scope, path }) => look(id, (subject) => inWorker("changeDiff", home, subject, scope, path)),
    async "changes.revert"({ id, ...revert }) {
      await act(id, async (subject) => userDid(`reverted ${await inWorker("revertChange", home, subject, revert)}`));
    },
    "changes.evidence": ({ id }) =>
      look(id, ({ history }, { scope }) => inWorker("evidenceOf", home, recording.siteOf(scope), history)),
  };
}

function fromOf({ state }: Transcript, { entryId, again }: { entryId?: string; again?: boolean }): From {
  const message = entryId === undefined ? undefined : state.entries[before(state.entries, entryId).length];
  return message?.at ?? (again ? "last" : "next");
}

/** When the conversation moved along with the files, the model needs to hear only of what did not follow. */
function told(verb: "Undo" | "Redo", outcome: Outcome, movedAlong: boolean) {
  const isComplete = outcome.left.length === 0 && outcome.irreversible.length === 0;
  return { text: describeOutcome(verb, outcome), forModel: !(movedAlong && isComplete) };
}
