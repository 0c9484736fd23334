import planPrompt from "../../resources/prompts/plan-mode.md?raw";
import { visibleIn } from "../protocol/context-use.ts";
import { rootOf } from "../protocol/conversation.ts";
import type { Transcript } from "./transcript.ts";

const ON = { title: "Plan mode is on", text: planPrompt.trim() };
const FOR_SUBAGENT = {
  ...ON,
  text: "Plan mode is on: you can only read. Any call that would change something is refused.",
};
const OFF = { title: "Plan mode is off", text: "Plan mode is off. You may change files and run commands again." };

/** Tells the model when plan mode has been switched. The gate is what enforces it. */
export function announcePlanMode(transcript: Transcript): void {
  const { id, entries, planning } = transcript.state;
  const told = visibleIn(entries).entries.findLast((entry) => entry.type === "context" && entry.source === "mode");
  const believesOn = told?.type === "context" && told.title === ON.title;
  const on = rootOf(id) === id ? ON : FOR_SUBAGENT;
  if (believesOn !== planning) transcript.append({ type: "context", source: "mode", ...(planning ? on : OFF) });
}
