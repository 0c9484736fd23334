import { parseCommand, WINDOW_COMMANDS } from "../protocol/commands.ts";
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
  const offered = await Promise.all(sources.map((source) => source(project)));
  const byName = new Map<string, SlashCommand>();
  for (const command of [...windowCommands, helpCommand(byName), ...offered.flat()]) {
    if (!byName.has(command.name.toLowerCase())) byName.set(command.name.toLowerCase(), command);
  }
  return [...byName.values()];
}

const windowCommands = Object.entries(WINDOW_COMMANDS).map(
  ([name, description]): SlashCommand => ({
    name,
    description,
    run: () => Promise.reject(new UsageError(`/${name} works only in Belay's main window.`)),
  }),
);

function helpCommand(commands: Map<string, SlashCommand>): SlashCommand {
  const line = ({ name, argumentHint, description }: SlashCommand) =>
    `- \`/${argumentHint ? `${name} ${argumentHint}` : name}\` ${description}`;
  const typing = "`@file` attaches a file or a folder. In the window, `!command` runs a command yourself.";
  return {
    name: "help",
    description: "List the commands",
    run: () => ({ show: [...[...commands.values()].map(line).sort(), "", typing].join("\n") }),
  };
}

/** What a message comes to. */
export async function interpret(
  sources: readonly CommandSource[],
  text: string,
  session: Session,
): Promise<CommandResult> {
  const { name, argument = "" } = parseCommand(text) ?? {};
  if (!name) return { send: text };
  const command = (await listCommands(sources, session.project)).find((each) => isNamed(each, name));
  if (command) return command.run(argument, session.scope, session);
  if (argument === "") throw new UsageError(`There is no command /${name}. To send it as text, start with a space.`);
  return { send: text };
}

function isNamed(command: SlashCommand, name: string): boolean {
  return command.name.toLowerCase() === name.toLowerCase();
}
