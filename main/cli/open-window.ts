import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";
import { projectPath } from "../storage/projects.ts";
import { appFile } from "../system/app-files.ts";
import { EXIT } from "./usage.ts";

const OPTIONS = { quick: { type: "boolean" }, quit: { type: "boolean" } } as const;

/** Starts the app, or hands the folders to the one that is running, and gives the shell back. */
export async function openWindow(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const asked = [...Object.keys(values).map((name) => `--${name}`), ...positionals.map(projectPath)];
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error("There is no display to open the window on. Use `belay run PROMPT` here.");
  }
  // An editor's terminal may tell Electron to act as plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  // The packaged command line runs in the app's own executable.
  const [file, ...app] = process.versions.electron ? [process.execPath] : [electronBinary(), appFile("")];
  const child = spawn(file, [...flags, ...app, ...asked], { detached: true, stdio: "ignore", env });
  await once(child, "spawn");
  child.unref();
  return EXIT.finished;
}

function electronBinary(): string {
  try {
    return createRequire(appFile("package.json"))("electron");
  } catch (cause) {
    throw new Error("The window needs Electron, which is not installed here. Run `npm start` in a checkout.", {
      cause,
    });
  }
}
