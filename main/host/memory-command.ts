import type { Memory } from "../memory/backend.ts";
import { lineOf } from "../memory/text.ts";
import type { MemoryPage } from "../protocol/methods/memory.ts";
import type { BackendName } from "../protocol/settings/memory.ts";
import { formatSpent } from "../protocol/spending.ts";
import { count } from "../protocol/text.ts";

const SHOWN = 30;
const USAGE = "Write `/memory view`, `/memory search WORDS`, `/memory clear` or `/memory rebuild`.";

/** Runs `/memory ARGUMENT`, and gives Markdown for the user. */
export async function runMemoryCommand(memory: Memory, backend: BackendName, argument: string): Promise<string> {
  const [, action = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(argument.trim()) ?? [];
  const verb = action.toLowerCase();
  if (verb === "search" && rest) return listed(await memory.list(rest, SHOWN), "No memory matches.");
  if (rest) return USAGE;
  switch (verb) {
    case "":
    case "view":
      return view(memory, backend);
    case "clear":
    case "reset":
      await memory.clear();
      return "This project's memories are deleted.";
    case "rebuild":
    case "enqueue":
      await memory.rebuild(false);
      return view(memory, backend);
    default:
      return USAGE;
  }
}

async function view(memory: Memory, backend: BackendName): Promise<string> {
  const page = await memory.list("", SHOWN).then(
    (found) => listed(found, "Nothing is remembered about this project yet."),
    () => "The memories cannot be listed now.",
  );
  const { place, waiting, stranded, lastError, spent, summary } = await memory.status();
  const isLocal = backend === "local";
  const work = isLocal ? count(waiting, "conversation", "conversations") : count(waiting, "retain", "retains");
  return [
    `${isLocal ? "Local memory, in" : "Hindsight, in the bank"} \`${place}\`.`,
    waiting > 0 && `${work} ${isLocal ? "not read yet" : "in the queue"}.`,
    stranded && `${stranded} meant for another server. \`/memory rebuild\` sends all to this one.`,
    spent?.tokens && `Cost so far: ${formatSpent(spent)}.`,
    lastError && `Last error: ${lastError.message}`,
    summary && `### Summary\n\n${summary}\n\n### Memories`,
    page,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function listed({ items, total }: MemoryPage, ifEmpty: string): string {
  const more = total > items.length ? `\n\n${total - items.length} more are in Settings → Memory.` : "";
  return items.length > 0 ? items.map(lineOf).join("\n") + more : ifEmpty;
}
