import { isFolder } from "../paths.ts";
import { parseArguments } from "./options.ts";
import { judgeSource, READ_ONLY } from "./reading.ts";
import type { Assessment } from "./rules.ts";
import { isCertain, pathsOf, type Scene, spelledPathsOf } from "./scene.ts";
import { type Command, programOf } from "./syntax.ts";

const MAX_FOLDERS = 8;

/** Judges `cd` and its like, and notes where the shell may be afterwards. Nothing for any other command. */
export function changeFolder(scene: Scene, command: Command): Assessment | undefined {
  const program = programOf(command);
  if (!/^(cd|pushd|popd)$/.test(program)) return undefined;
  const { shell } = scene;
  const { options, operands } = parseArguments(command.words.slice(1));
  const [target] = operands;
  const isPlain = program !== "popd" && options.length === 0 && operands.length === 1 && !command.repeats;
  if (!target || !isPlain || target.glob || /^[-+]/.test(target.text) || !isCertain(scene, target)) {
    shell.lost = true;
    const reason = scene.host
      ? `Changes folder on ${scene.host}.`
      : "Goes to a folder that Belay cannot tell in advance.";
    return { level: "ordinary", rule: "folder-unknown", reason };
  }

  // Bash folds `link/..` away first, and follows the link only if that leads nowhere.
  const reached = [...new Set([...spelledPathsOf(scene, target), ...pathsOf(scene, target)])];
  const outside = reached.some((text) => judgeSource(scene, { ...target, text }, "names"));
  const isSure = command.leads && command.words[0]?.text === program && reached.every(isFolder);
  const folders = isSure ? reached : [...new Set([...shell.folders, ...reached])];
  shell.lost ||= folders.length > MAX_FOLDERS;
  shell.folders = folders.slice(0, MAX_FOLDERS);

  if (!outside) return { ...READ_ONLY, reason: "Stays inside the project." };
  const reason = `Works in ${target.text}, outside the project.`;
  return { level: "guarded", rule: "folder-outside", reason, readOnly: true, guarded: [target] };
}
