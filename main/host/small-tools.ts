import { askTool } from "../tools/ask.ts";
import { fetchTool } from "../tools/fetch.ts";
import { renderMermaidTool } from "../tools/render-mermaid.ts";
import { todoTool } from "../tools/todo.ts";
import type { Toolkit } from "./feature.ts";
import type { Session } from "./session.ts";

/** The tools that keep no state. A subagent has no user to ask or to show a list to. */
export function createSmallToolkit({ scope, conversation }: Session): Toolkit {
  const { questions } = conversation.authority;
  const forUser = scope.parent ? [] : [todoTool, ...(questions ? [askTool(questions)] : [])];
  return {
    tools: () => [fetchTool, ...forUser, ...(scope.settings().renderMermaid.enabled ? [renderMermaidTool] : [])],
  };
}
