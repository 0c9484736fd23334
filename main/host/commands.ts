import { UsageError } from "../protocol/errors.ts";
import type { CommandSummary } from "../protocol/methods/conversations.ts";
import type { ToolScope } from "./feature.ts";
import type { Session } from "./session.ts";

export interface SlashCommand extends CommandSummary {
  run(argument: string, scope: ToolScope, session: Session): CommandResult | Promise<CommandResult>;
}

/** Markdown for the user alone, a message for the model, or word that the command has begun a turn itself. */
export type CommandResult = { show: string } | { send: string } | { began: true };

/** A feature's commands in one project. */
export type CommandSource = (project: string) => SlashCommand[] | Promise<SlashCommand[]>;

/** Of two with one name, the earlier source's counts. */
export async function listCommands(sources: readonly CommandSource[], project: string): Promise<SlashCommand[]> {
  const all = (await Promise.all(sources.map((source) => source(project)))).flat();
  return all.filter(({ name }, index) => all.findIndex((other) => isNamed(other, name)) === index);
}

/** What a message comes to. One that only opens with a path, such as `/usr/bin is missing`, is no command. */
export async function interpret(
  sources: readonly CommandSource[],
  text: string,
  session: Session,
): Promise<CommandResult> {
  const [, name, argument = ""] = /^\/([\p{L}\p{N}_:-]+)(?:\s+(.*))?$/su.exec(text.trimEnd()) ?? [];
  if (!name) return { send: text };
  const command = (await listCommands(sources, session.project)).find((each) => isNamed(each, name));
  if (command) return command.run(argument, session.scope, session);
  if (argument === "") throw new UsageError(`There is no command /${name}. To send it as text, start with a space.`);
  return { send: text };
}

function isNamed(command: SlashCommand, name: string): boolean {
  return command.name.toLowerCase() === name.toLowerCase();
}
