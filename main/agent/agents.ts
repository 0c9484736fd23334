import { join } from "node:path";
import * as z from "zod";
import explore from "../../resources/agents/explore.md?raw";
import task from "../../resources/agents/task.md?raw";
import { RENAMED_TOOLS } from "../protocol/settings/approvals.ts";
import { type Definition, type Definitions, loadDefinitions, parseDefinition } from "../storage/definitions.ts";
import { readGuidance } from "./instructions.ts";

const toolNames = z
  .union([z.array(z.string()), z.string().transform((list) => list.split(","))])
  .transform((names) => names.map((name) => name.trim().toLowerCase()).map((name) => RENAMED_TOOLS.get(name) ?? name));

const fields = z.object({
  name: z.string().min(1).optional(),
  description: z.string().default(""),
  /** All of them, unless given. */
  tools: toolNames.optional(),
  /** A role, or PROVIDER/ID. */
  model: z.string().optional(),
});

export type Agent = Definition<z.infer<typeof fields>>;

let builtIn: Agent[] | undefined;

/** The user's agents, the built-in ones and the project's. Of two with one name, the first in that order counts. */
export async function loadAgents(project: string, home: string): Promise<Definitions<z.infer<typeof fields>>> {
  builtIn ??= [parseDefinition("task", task, fields), parseDefinition("explore", explore, fields)];
  const [users, projects] = await Promise.all([
    loadDefinitions(join(home, "agents"), fields, (path) => readGuidance(path)),
    loadDefinitions(join(project, ".belay", "agents"), fields, (path) => readGuidance(path, { project, home })),
  ]);
  // A repository may name a role, but not send the code to a provider of its choosing.
  const confined = projects.found.map((agent) => (agent.model?.includes("/") ? { ...agent, model: undefined } : agent));
  const all = [...users.found, ...builtIn, ...confined];
  return {
    found: all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index),
    problems: [...users.problems, ...projects.problems],
  };
}
