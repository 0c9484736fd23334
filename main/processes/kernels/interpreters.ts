import { join, resolve } from "node:path";
import { VIRTUAL_ENVIRONMENTS } from "../../protocol/settings/eval.ts";
import type { Settings } from "../../protocol/settings/index.ts";
import { LANGUAGE_NAMES, type Language } from "../../protocol/views/eval.ts";
import { foldersOnPath, isProgram } from "../../system/programs.ts";
import { expandHome } from "../../system/real-path.ts";

export interface Interpreter {
  path: string;
  /** Set when it belongs to the project, whose author then decides what starting it does. */
  virtualEnvironment?: string;
}

interface Surroundings {
  project: string;
  settings: Settings;
  variables: NodeJS.ProcessEnv;
}

const OUTSIDE_RUNTIMES = {
  py: { section: "python", programs: ["python3", "python"] },
  rb: { section: "ruby", programs: ["ruby"] },
  jl: { section: "julia", programs: ["julia"] },
} as const;

const ON_WINDOWS = process.platform === "win32";

/** An interpreter that the settings name counts even when it is missing, so that a call can say what is wrong. */
export function isOffered(language: Language, surroundings: Surroundings): boolean {
  const { settings } = surroundings;
  return settings.eval[language] && Boolean(chosenFor(language, settings) ?? findInterpreter(language, surroundings));
}

export function requireInterpreter(language: Language, surroundings: Surroundings): Interpreter {
  const interpreter = findInterpreter(language, surroundings);
  if (interpreter) return interpreter;
  const chosen = chosenFor(language, surroundings.settings);
  const name = LANGUAGE_NAMES[language];
  if (!chosen) throw new Error(`${name} is no longer on the PATH.`);
  throw new Error(`The setting ${name.toLowerCase()}.interpreter names ${chosen}, but there is no such program.`);
}

function chosenFor(language: Language, settings: Settings): string | undefined {
  return language === "js" ? undefined : settings[OUTSIDE_RUNTIMES[language].section].interpreter;
}

/** Looks at files only. Nothing is run to find out. */
function findInterpreter(language: Language, surroundings: Surroundings): Interpreter | undefined {
  if (language === "js") return { path: process.execPath };
  const { programs } = OUTSIDE_RUNTIMES[language];
  const chosen = chosenFor(language, surroundings.settings);
  const own = language === "py" && !chosen ? projectPython(surroundings.project) : undefined;
  if (own) return own;
  const path = (chosen ? [chosen] : programs).flatMap((name) => placesOf(name, surroundings)).find(isProgram);
  return path ? { path } : undefined;
}

export function projectPython(project: string): Interpreter | undefined {
  return VIRTUAL_ENVIRONMENTS.map((name) => ({
    path: join(project, name, ON_WINDOWS ? "Scripts/python.exe" : "bin/python"),
    virtualEnvironment: join(project, name),
  })).find(({ path }) => isProgram(path));
}

function placesOf(name: string, { project, variables }: Surroundings): string[] {
  if (/[\\/]/.test(name)) return [resolve(project, expandHome(name, variables.HOME))];
  return foldersOnPath(variables).map((folder) => join(folder, ON_WINDOWS ? `${name}.exe` : name));
}
