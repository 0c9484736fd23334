import { assessChanges } from "./changes.ts";
import { assessCode } from "./code.ts";
import { changeFolder } from "./folders.ts";
import { assessReading, assessSecretArguments, READ_ONLY } from "./reading.ts";
import { type Assessment, plainName, riskyVariables } from "./rules.ts";
import type { Scene } from "./scene.ts";
import { type Command, programOf } from "./syntax.ts";
import { SCRIPT_VARIABLE, SHELL_CHANGERS } from "./tables/names.ts";

/** Judges one program with its arguments, leaving aside whatever it launches. */
export async function assessCommand(scene: Scene, command: Command): Promise<Assessment> {
  if (command.words.length === 0) return assessAssignment(scene, command);
  const changes = assessChanges(scene, command);
  const code = assessCode(scene, command);
  if (changes?.level === "critical") return { ...code, ...changes };
  if (code) return { ...code, guarded: changes?.guarded };

  const reading = changeFolder(scene, command) ?? (await assessReading(scene, plainName(command), command));
  const secrets = reading?.readOnly ? undefined : assessSecretArguments(scene, command);
  const assessment = changes ?? secrets ?? reading ?? ordinary(scene, command);
  const guarded = [changes, secrets, reading].flatMap((each) => each?.guarded ?? []);
  const doubt = assessment.readOnly ? whyNotPlain(scene, command) : undefined;
  if (SHELL_CHANGERS.has(programOf(command))) scene.shell.tainted ??= "its set-up";
  return doubt ? { level: "ordinary", rule: "not-plain", reason: doubt, guarded } : { ...assessment, guarded };
}

export function ordinary({ host }: Scene, command: Command): Assessment {
  const reason = `Runs ${plainName(command)}${host ? ` on ${host}` : ", which may change things"}.`;
  return { level: "ordinary", rule: "command", reason };
}

/** Why a harmless name may not be what it seems. */
export function whyNotPlain(scene: Scene, command: Command): string | undefined {
  const name = plainName(command);
  const [variable] = riskyVariables(command);
  if (scene.host || name !== programOf(command)) return ordinary(scene, command).reason;
  if (variable) return `Sets ${variable.text.split("=")[0]}, which can change what ${name} does.`;
  if (command.input?.known === false) return `Gives ${name} text that is only decided while it runs.`;
  if (scene.shell.tainted) return `This shell has changed ${scene.shell.tainted}, so ${name} may do more than read.`;
  return scene.policy.tools.read === "deny" ? `Runs ${name}, while the settings deny the read tool.` : undefined;
}

function assessAssignment(scene: Scene, command: Command): Assessment {
  const shared = riskyVariables(command).find(({ text }) => !SCRIPT_VARIABLE.test(text));
  if (!shared) return { ...READ_ONLY, reason: "Sets a variable." };
  const [name] = shared.text.split("=");
  scene.shell.tainted ??= name;
  // The shell runs what these hold.
  const hidden = /^(PROMPT_COMMAND|PS\d|BASH_ENV|ENV)\b/.test(shared.text);
  return {
    level: "ordinary",
    rule: "variable",
    reason: `Sets ${name}, which can change what later commands do.`,
    hidden,
  };
}
