import { existsSync } from "node:fs";
import type { CallInfo, TurnHandle } from "../agent/toolkit.ts";
import { pointerOf, QUICK_SCAN_ENTRIES, readLastScan } from "../checkpoints/last-scan.ts";
import { Store } from "../checkpoints/store.ts";
import type { Workspace } from "../editing/change.ts";
import { messageOf } from "../protocol/errors.ts";
import { changeMethods } from "../protocol/methods/changes.ts";
import { undoMethods } from "../protocol/methods/undo.ts";
import { namesIn } from "../system/files.ts";
import { historyFile, markerOf } from "./change-files.ts";
import type { SlashCommand } from "./commands.ts";
import type { Toolkit, ToolScope } from "./feature.ts";
import type { LeavingHook } from "./history.ts";
import type { Recording, RecordingParts } from "./recording.ts";
import type { Session } from "./session.ts";
import type { UndoHandlers } from "./undo.ts";

const WRITES_ANYWHERE = /^(bash|eval|job|mcp__.*)$/;
/** By then the turn's first request is on its way, and a turn that is over at once has cost nothing. */
const EARLY_DELAY_MS = 150;

/** Checkpoints, undo and evidence. None of it is loaded before a call that can write, or a question about one. */
export function createCheckpoints(parts: RecordingParts, use: (id: string) => Promise<Session>) {
  const { context } = parts;
  const store = new Store(context.home);
  let loading: Promise<Recording> | undefined;
  const recording = () => {
    loading ??= import("./recording.ts").then(({ Recording }) => new Recording(parts));
    return loading;
  };
  const handlers = async () => (await import("./undo.ts")).createUndo(parts, await recording(), use);
  const methods = Object.fromEntries(
    (Object.keys({ ...undoMethods, ...changeMethods }) as (keyof UndoHandlers)[]).map((name) => [
      name,
      async (params: never) => (await handlers())[name](params),
    ]),
  ) as UndoHandlers;

  async function recover(scope: ToolScope, turn: TurnHandle): Promise<void> {
    if (!existsSync(markerOf(scope)) && namesIn(store.place("restores")).length === 0) return;
    const notices = await (await recording())
      .recover(scope)
      .catch((error) => [`Undo could not recover from a crash: ${messageOf(error)}`]);
    for (const text of notices) turn.append({ type: "notice", level: "warning", text });
  }

  function toolkit(scope: ToolScope, session: Session): Toolkit {
    let stopListening = () => {};
    let early: NodeJS.Timeout | undefined;
    const prepare = () => void recording().then((each) => each.prepare(scope));
    return {
      tools: () => [],
      async beforeTurn(turn) {
        if (scope.parent) return;
        // The first scan starts while the model is still writing the call, and the user reading it.
        stopListening = session.transcript.listen((event) => {
          if (event.type === "delta" && WRITES_ANYWHERE.test(event.delta.name ?? "")) prepare();
        });
        await recover(scope, turn);
        // Where scans are known to be slow, that is not early enough.
        if (readLastScan(pointerOf(store, scope.project)).entries > QUICK_SCAN_ENTRIES)
          early = setTimeout(prepare, EARLY_DELAY_MS);
      },
      aroundCall: async (call, run) => (canWrite(call) ? (await recording()).run(scope, call, run) : run()),
      async afterTurn() {
        stopListening();
        clearTimeout(early);
        await (await loading)?.end(scope);
      },
    };
  }

  const redo: SlashCommand = {
    name: "redo",
    description: "Bring back what the last undo took",
    async run(_argument, { conversationId: id }) {
      const show = await methods["undo.redo"]({ id, include: [] });
      return context.interactive ? { began: true } : { show };
    },
  };

  const beforeLeaving: LeavingHook = async ({ id, project, action }) => {
    const history = historyFile(parts.store.directoryOf(id));
    if (action === "delete" && existsSync(history)) (await recording()).forget(history, project);
  };

  return {
    methods,
    beforeLeaving,
    toolkit,
    commands: () => [redo],
    writes:
      (scope: ToolScope): Workspace["record"] =>
      async (writes, perform) =>
        (await recording()).write(scope, writes, perform),
    close: async () => (await loading)?.close(),
  };
}

function canWrite({ tool, effects, readOnly }: CallInfo): boolean {
  return !readOnly && effects.length > 0 && (WRITES_ANYWHERE.test(tool) || tool === "ssh");
}
