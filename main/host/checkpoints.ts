import { existsSync } from "node:fs";
import type { CallInfo } from "../agent/toolkit.ts";
import { namesIn } from "../checkpoints/leases.ts";
import { Store } from "../checkpoints/store.ts";
import type { Workspace } from "../editing/change.ts";
import { messageOf } from "../protocol/errors.ts";
import { changeMethods } from "../protocol/methods/changes.ts";
import { undoMethods } from "../protocol/methods/undo.ts";
import type { SlashCommand } from "./commands.ts";
import type { Toolkit, ToolScope } from "./feature.ts";
import type { Recording, RecordingParts } from "./recording.ts";
import type { Session } from "./session.ts";
import { markerOf } from "./turn-marker.ts";
import type { UndoHandlers } from "./undo.ts";

const WRITES_ANYWHERE = /^(bash|eval|job|mcp__.*)$/;

/** Checkpoints, undo and evidence. None of it is loaded before a call that can write, or a question about one. */
export function createCheckpoints(parts: RecordingParts, use: (id: string) => Promise<Session>) {
  const { context } = parts;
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

  function toolkit(scope: ToolScope, session: Session): Toolkit {
    let stopListening = () => {};
    return {
      tools: () => [],
      async beforeTurn(turn) {
        if (scope.parent) return;
        // The first scan starts while the model is still writing the call, and the user reading it.
        stopListening = session.transcript.listen((event) => {
          if (event.type === "delta" && WRITES_ANYWHERE.test(event.delta.name ?? ""))
            void recording().then((each) => each.prepare(scope));
        });
        if (!existsSync(markerOf(scope)) && namesIn(new Store(context.home).place("restores")).length === 0) return;
        const notices = await (await recording())
          .recover(scope)
          .catch((error) => [`Undo could not recover from a crash: ${messageOf(error)}`]);
        for (const text of notices) turn.append({ type: "notice", level: "warning", text });
      },
      aroundCall: async (call, run) => (canWrite(call) ? (await recording()).run(scope, call, run) : run()),
      async afterTurn() {
        stopListening();
        await (await loading)?.end(scope);
      },
    };
  }

  const undo: SlashCommand = {
    name: "undo",
    description: "Take back a turn's file changes, its messages, or both",
    // The window opens its own dialog instead.
    async run(_argument, { conversationId: id }) {
      const { describePreview } = await import("../checkpoints/report.ts");
      const preview = describePreview(await methods["undo.preview"]({ id }));
      return { show: `${preview}\n\nNothing has been changed. \`belay undo --yes\` does it.` };
    },
  };
  const redo: SlashCommand = {
    name: "redo",
    description: "Bring back what the last undo took",
    async run(_argument, { conversationId: id }) {
      const show = await methods["undo.redo"]({ id, include: [] });
      return context.interactive ? { began: true } : { show };
    },
  };

  return {
    methods,
    toolkit,
    commands: () => [undo, redo],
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
