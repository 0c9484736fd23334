import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { startConversation } from "./host.ts";

export const call = (name: string, input) => ({ calls: [{ name, input }] });
export const bash = (command: string, more = {}) => call("bash", { command, ...more });
export const replace = (path: string, old: string, fresh: string) => call("replace", { path, old, new: fresh });
export const numbered = (count: number, ending = "\n") =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}.${ending}`).join("");

/** Every path below a folder, with its mode and its bytes or target. */
export function snapshot(folder: string, base = "") {
  const found = {};
  for (const name of readdirSync(join(folder, base))) {
    const path = join(folder, base, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) Object.assign(found, snapshot(folder, `${base}${name}/`));
    const content = stats.isFile() ? readFileSync(path, "latin1") : stats.isSymbolicLink() && readlinkSync(path);
    found[base + name] = `${stats.mode.toString(8)} ${content}`;
  }
  return found;
}

/** A conversation that may do anything, with ways to run a turn and take it back. */
export async function startUndoable(options = {}) {
  const started = await startConversation({ approvalMode: "auto", interactive: false, ...options });
  const { host, model, conversation, project } = started;
  const ask = (method: string, params = {}) => host.request(method, { id: conversation.id, ...params });
  return {
    ...started,
    ask,
    read: (path: string) => readFileSync(join(project, path), "latin1"),
    turn(...steps) {
      model.push(...steps, "Done.");
      return conversation.turn("Go");
    },
    undo: (params = {}) => ask("undo.apply", params),
    redo: (params = {}) => ask("undo.redo", params),
  };
}
