import * as z from "zod";
import { type Action, byAction } from "../actions.ts";
import { chordProblem } from "../chords.ts";

export const theme = z.enum(["system", "light", "dark"]);

function binding({ title, chord, local }: Action) {
  return z
    .string()
    .superRefine((text, context) => {
      const problem = chordProblem(text, local);
      if (problem) context.addIssue(problem);
    })
    .default(chord)
    .describe(title);
}

/** The top-level keys for the window. */
export const windowSettings = {
  appearance: z
    .object({
      theme: theme.default("system").meta({
        description: "Follow the system, or stay light or dark",
        labels: { system: "System", light: "Light", dark: "Dark" },
      }),
      fontSize: z.number().min(11).max(18).default(13).describe("In pixels. Messages, code and terminals follow it"),
    })
    .prefault({}),
  editor: z
    .object({
      command: z.string().trim().min(1).optional().meta({
        title: "Editor",
        description:
          "Opens links to files, such as `zed` or `gvim +{line} {file}`; `viewer` is Belay's own. Found by itself when empty",
      }),
    })
    .prefault({}),
  desktop: z
    .object({
      keepRunning: z
        .boolean()
        .default(true)
        .describe("Stay in the tray and on the quick prompt's shortcut when the window is closed"),
      notifications: z
        .boolean()
        .default(true)
        .describe("Say when a turn that is out of sight ends, fails or needs you"),
    })
    .prefault({}),
  keys: z.object(byAction(binding)).prefault({}),
};
