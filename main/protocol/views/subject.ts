import type { ToolView } from "./index.ts";
import type { TodoItem } from "./todo.ts";

/** What a call is about, for places that have room for one line. */
export function subjectOf(view: ToolView): string {
  switch (view.kind) {
    case "plain":
      return view.subject;
    case "mcp":
      return Object.entries(view.arguments)
        .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
        .join(", ");
    case "task":
      return view.tasks.map(({ description }) => description).join(", ");
    case "todo":
      return (
        (view.items.find(({ status }) => status === "doing") ?? view.items.find(({ status }) => status === "pending"))
          ?.text ?? ""
      );
    case "question":
      return view.question;
    case "diff":
      return view.files.map(({ path }) => path).join(", ");
    case "eval":
      return view.title || view.code.trim().replace(/\r?\n.*/s, " …");
    case "command":
      return view.host ? `${view.host}: ${view.command}` : view.command;
  }
}

export function todoProgress(items: readonly TodoItem[]): string {
  return `${items.filter(({ status }) => status === "done").length} of ${items.length} done`;
}
