import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, messageOf, UsageError } from "../protocol/errors.ts";
import { namingEntry } from "../storage/conversations/summary.ts";
import { isFolder } from "../system/files.ts";
import { realPath } from "../system/real-path.ts";
import type { SlashCommand } from "./commands.ts";

const NAME_LENGTH = 50;

export function fileNameFor(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["conversation"];
  return `belay-${[...words.join("-")].slice(0, NAME_LENGTH).join("").replace(/-$/, "")}.md`;
}

export function exportCommand(markdownOf: (id: string) => Promise<{ fileName: string; text: string }>): SlashCommand {
  return {
    name: "export",
    description: "Save this conversation as Markdown",
    argumentHint: "[file or folder]",
    async run(argument, scope) {
      if (!namingEntry(scope.entries()))
        throw new UsageError("There is nothing to export yet. On the command line, add --continue.");
      const { fileName, text } = await markdownOf(scope.conversationId);
      const target = realPath(scope.project, argument.replace(/^(["'])(.*)\1$/, "$2") || ".");
      const intoFolder = isFolder(target);
      for (let copy = 1; ; copy++) {
        const path = intoFolder
          ? join(target, copy === 1 ? fileName : fileName.replace(/\.md$/, `-${copy}.md`))
          : target;
        if (await writeNew(path, text)) return { show: `Saved to\n\n    ${path}` };
        if (!intoFolder) throw new UsageError(`${path} exists, and was left as it is. Give another name.`);
      }
    },
  };
}

/** False when the name is taken. */
async function writeNew(path: string, text: string): Promise<boolean> {
  try {
    const file = await open(path, "wx");
    await file
      .writeFile(text)
      .finally(() => file.close())
      .catch((error) => rm(path).then(() => Promise.reject(error)));
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw new Error(`Cannot export to ${path}: ${messageOf(error)}`, { cause: error });
  }
}
