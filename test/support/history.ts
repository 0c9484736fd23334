import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { placeAt } from "../../main/storage/places.ts";

const text = (words: string) => [{ type: "text", text: words }];
let made = 0;

export const said = (words: string) => ({ type: "user", content: text(words) });

export function replied(words: string, reasoning = "") {
  const parts = [...(reasoning ? [{ type: "reasoning", text: reasoning }] : []), ...text(words)];
  return { type: "assistant", model: "test/scripted", stop: "end", parts };
}

/** A call and its result. */
export function ran(command: string, output: string) {
  const id = `call${made++}`;
  const call = { type: "toolCall", id, name: "bash", arguments: JSON.stringify({ command }) };
  const view = { kind: "command", command, cwd: "/", exitCode: 0 };
  return [
    { type: "assistant", model: "test/scripted", stop: "end", parts: [call] },
    { type: "result", callId: id, status: "ok", content: text(output), view },
  ];
}

/** Writes a log as Belay would have, and returns its id. Each is newer than the last, and entry N has the id `eN`. */
export function seedConversation(home: string, project: string, drafts: object[], at = Date.now() - 9e6 + made * 10) {
  const id = `seeded-${made++}`;
  const entries = drafts.flat().map((draft, n) => ({ id: `e${n}`, parentId: n ? `e${n - 1}` : null, at, ...draft }));
  const lines = [{ type: "header", version: 1, id, ...placeAt(project), at }, ...entries];
  const log = join(home, "conversations", id, "log.jsonl");
  mkdirSync(join(log, ".."), { recursive: true });
  writeFileSync(log, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  utimesSync(log, at / 1000, at / 1000);
  return id;
}
