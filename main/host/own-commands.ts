import { join } from "node:path";
import * as z from "zod";
import { readGuidance } from "../agent/instructions.ts";
import { UsageError } from "../protocol/errors.ts";
import { splitWords } from "../protocol/text.ts";
import { type Definition, headlineOf, loadDefinitions } from "../storage/definitions.ts";
import type { CommandSource, SlashCommand } from "./commands.ts";

const PLACEHOLDER = /\$(ARGUMENTS\b|[1-9](?![.,]?\d))/g;
const LONGEST_DESCRIPTION = 120;

const fields = z.object({
  description: z.coerce.string().nullish(),
  "argument-hint": z.coerce.string().nullish(),
});

/** The Markdown files in the user's `commands` folder, then those in the project's. */
export function ownCommands(home: string): CommandSource {
  return async (project) => {
    const folders = await Promise.all([
      loadDefinitions(join(home, "commands"), fields, (path) => readGuidance(path)),
      loadDefinitions(join(project, ".belay", "commands"), fields, (path) => readGuidance(path, { project, home })),
    ]);
    return folders
      .flatMap(({ found, problems }) => [...found.map(commandOf), ...problems.map(brokenCommand)])
      .map((command) => ({ ...command, name: command.name.normalize().replace(/[^\p{L}\p{N}_:-]+/gu, "-") }));
  };
}

function commandOf({ name, body, description, ...rest }: Definition<z.infer<typeof fields>>): SlashCommand {
  return {
    name,
    description: (description || headlineOf(body)).slice(0, LONGEST_DESCRIPTION),
    argumentHint: rest["argument-hint"] ?? undefined,
    run(argument) {
      const text = fillIn(body, argument);
      if (text.trim() === "") throw new UsageError(`/${name} has no text to send.`);
      return { send: text };
    },
  };
}

/** Still listed, so that using it gives the cause and not "no such command". */
function brokenCommand({ name, text }: { name: string; text: string }): SlashCommand {
  return { name, description: "Could not be loaded", run: () => Promise.reject(new UsageError(text)) };
}

/** In one pass, so that an argument is never taken for a placeholder. Without any, the arguments follow the text. */
function fillIn(template: string, argument: string): string {
  if (template.search(PLACEHOLDER) === -1) return argument ? `${template}\n\n${argument}` : template;
  const words = splitWords(argument);
  return template.replace(PLACEHOLDER, (_, which) => (which === "ARGUMENTS" ? argument : (words[which - 1] ?? "")));
}
