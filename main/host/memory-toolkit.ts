import { join } from "node:path";
import * as z from "zod";
import type { TurnHandle } from "../agent/toolkit.ts";
import type { Caller } from "../memory/backend.ts";
import type { Backends } from "../memory/backends.ts";
import { asBackground, SOURCE } from "../memory/text.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { BackendName } from "../protocol/settings/memory.ts";
import { textOf } from "../protocol/text.ts";
import { JsonFile } from "../storage/json-file.ts";
import { recallTool } from "../tools/recall.ts";
import { reflectTool } from "../tools/reflect.ts";
import { retainTool } from "../tools/retain.ts";
import type { Toolkit, ToolScope } from "./feature.ts";

const HOW_TO_USE = "Use recall when earlier work may matter, and retain when asked to remember something.";

/** One backend's part in one conversation. A failure of memory is a notice, and never fails the turn. */
export function memoryToolkit(backends: Backends, backend: BackendName, scope: ToolScope): Toolkit {
  const kind = `You have long-term memory (${backend}).`;
  const warned = new Set<string>();
  const isNews = (text: string) => !warned.has(text) && warned.add(text);
  const isInForce = () => scope.settings().memory.backend === backend;
  const caller: Caller = {
    conversationId: (scope.parent ?? scope).conversationId,
    directory: scope.directory,
    entries: scope.entries,
    model: () => scope.model("smol"),
    warn: (text) => isNews(text) && scope.notify("warning", text),
  };
  /** The messages at which this backend has had its say. After a rewind past them, it has it again. */
  const opened = new JsonFile(join(scope.directory, `${backend}-opened.json`), 1, z.array(z.string()), []);
  let turnStart = 0;

  function memory() {
    if (!isInForce()) throw new UsageError("The user has just switched memory off, or to another backend.");
    return backends.of(scope.project);
  }

  async function open(turn: TurnHandle): Promise<void> {
    const asked = scope.entries().filter((entry) => entry.type === "user");
    const message = asked.at(-1);
    turnStart = message?.at ?? Date.now();
    const openedAt = opened.read();
    if (!message || asked.some(({ id }) => openedAt.includes(id))) return;
    // A fork has the entries, but not the file.
    if (scope.entries().some((entry) => entry.type === "context" && entry.whileSystemHas === kind)) return;
    const opening = await memory().opening(textOf(message.content), caller, turn.signal);
    if (opening) {
      const text = asBackground(opening.text);
      turn.append({ type: "context", source: SOURCE, title: opening.title, text, whileSystemHas: kind });
    }
    await opened.update((ids) => [...ids, message.id]);
  }

  async function orNotice(turn: TurnHandle, consequence: string, work: () => Promise<void>): Promise<void> {
    if (!isInForce()) return;
    await work().catch((error) => {
      const text = `${consequence} ${messageOf(error)}`;
      if (!turn.signal.aborted && isNews(text)) turn.append({ type: "notice", level: "warning", text });
    });
  }

  const tools = [recallTool(memory), retainTool(memory, caller), reflectTool(memory, caller)];
  const offered = { tools: () => tools, instructions: () => [`${kind} ${HOW_TO_USE}`] };
  if (scope.parent) return offered;
  return {
    ...offered,
    beforeTurn: (turn) => orNotice(turn, "Nothing was recalled.", () => open(turn)),
    afterTurn: (turn) => orNotice(turn, "This turn was not retained.", () => memory().afterTurn(caller, turnStart)),
  };
}
