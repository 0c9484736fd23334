import * as z from "zod";
import { UsageError } from "../errors.ts";
import { changeMethods } from "./changes.ts";
import { draftMethods, fileMethods, promptMethods } from "./composer.ts";
import { conversationMethods, steeringMethods } from "./conversations.ts";
import type { Method } from "./define.ts";
import { desktopMethods } from "./desktop.ts";
import { evalMethods } from "./eval.ts";
import { gitMethods } from "./git.ts";
import { historyMethods, relocationMethods } from "./history.ts";
import { jobMethods } from "./jobs.ts";
import { mcpMethods } from "./mcp.ts";
import { memoryMethods } from "./memory.ts";
import { projectMethods, trustMethods } from "./projects.ts";
import { providerMethods } from "./providers.ts";
import { settingsMethods } from "./settings.ts";
import { sshMethods } from "./ssh.ts";
import { terminalMethods } from "./terminals.ts";
import { undoMethods } from "./undo.ts";
import { worktreeMethods } from "./worktrees.ts";

export const methods = {
  ...projectMethods,
  ...trustMethods,
  ...conversationMethods,
  ...steeringMethods,
  ...draftMethods,
  ...promptMethods,
  ...fileMethods,
  ...historyMethods,
  ...relocationMethods,
  ...settingsMethods,
  ...providerMethods,
  ...terminalMethods,
  ...jobMethods,
  ...memoryMethods,
  ...sshMethods,
  ...mcpMethods,
  ...evalMethods,
  ...undoMethods,
  ...changeMethods,
  ...worktreeMethods,
  ...gitMethods,
  ...desktopMethods,
};

type Table = typeof methods;

export type MethodName = keyof Table;
export type HostMethodName = Exclude<MethodName, keyof typeof desktopMethods>;
export type Params<Name extends MethodName> = z.input<Table[Name]["params"]>;
export type Result<Name extends MethodName> = Table[Name] extends Method<z.ZodType, infer Returned> ? Returned : never;

export type Handlers<Names extends MethodName> = {
  [Name in Names]: (params: z.output<Table[Name]["params"]>) => Result<Name> | Promise<Result<Name>>;
};

/** Checks the payload against the table, then calls the handler. */
export async function dispatch<Names extends MethodName, Name extends Names>(
  handlers: Handlers<Names>,
  name: Name,
  params: unknown,
): Promise<Result<Name>> {
  const checked = methods[name].params.safeParse(params);
  if (!checked.success) throw new UsageError(z.prettifyError(checked.error));
  return handlers[name](checked.data as z.output<Table[Name]["params"]>);
}
