import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync, writeFileSync } from "node:fs";
import { createServer, Socket } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import juliaRunner from "../../../resources/kernels/runner.jl?raw";
import pythonRunner from "../../../resources/kernels/runner.py?raw";
import rubyRunner from "../../../resources/kernels/runner.rb?raw";
import type { Language } from "../../protocol/views/eval.ts";
import { appFile } from "../../system/app-files.ts";
import type { Variables } from "../environment.ts";
import type { Ledger, Tracked } from "../ledger.ts";
import type { Interpreter } from "./interpreters.ts";

export interface LaunchRequest {
  language: Language;
  interpreter: Interpreter;
  project: string;
  variables: Variables;
  ledger: Ledger;
}

export interface Launched {
  tracked: Tracked<ChildProcess>;
  /** Standard output and standard error, as one stream. */
  output: Socket;
  /** To be removed when the kernel has ended. */
  folder: string;
}

export async function launch(request: LaunchRequest): Promise<Launched> {
  const { interpreter, project, ledger } = request;
  const folder = ledger.scratchFolder();
  const { args, variables } = commandFor(request, folder);
  const { output, writeEnd } = await openPipe(folder);
  try {
    const tracked = ledger.track((mark) =>
      spawn(interpreter.path, args, {
        cwd: project,
        env: { ...variables, PWD: project, PAGER: "cat", GIT_PAGER: "cat", GIT_TERMINAL_PROMPT: "0", ...mark },
        stdio: ["ignore", writeEnd, writeEnd, "pipe", "pipe", writeEnd],
        detached: process.platform !== "win32",
        windowsHide: true,
      }),
    );
    return { tracked, output, folder };
  } finally {
    closeSync(writeEnd);
  }
}

function commandFor({ language, interpreter, variables }: LaunchRequest, folder: string) {
  // No other program can read a file inside the app's archive.
  const unpack = (source: string) => {
    const path = join(folder, `runner.${language}`);
    writeFileSync(path, source);
    return path;
  };
  switch (language) {
    case "js": {
      // Interrupting a callback leaves Node's stack of asynchronous contexts unbalanced, which the check takes as fatal.
      const flags = ["--no-force-async-hooks-checks", "--disable-warning=ExperimentalWarning"];
      const args = [...flags, appFile("dist/workers/kernel.worker.js"), folder];
      return { args, variables: { ...variables, ELECTRON_RUN_AS_NODE: "1" } };
    }
    case "py": {
      const own = { PYTHONUNBUFFERED: "1", MPLBACKEND: "agg" };
      return { args: [unpack(pythonRunner)], variables: { ...activated(interpreter, variables), ...own } };
    }
    case "rb":
      return { args: [unpack(rubyRunner)], variables };
    case "jl": {
      const args = ["--startup-file=no", "--color=no", unpack(juliaRunner)];
      return { args, variables: { JULIA_PROJECT: "@.", GKSwstype: "nul", ...variables } };
    }
  }
}

function activated({ path, virtualEnvironment }: Interpreter, variables: Variables): Variables {
  if (!virtualEnvironment) return variables;
  const PATH = [dirname(path), variables.PATH ?? variables.Path].filter(Boolean).join(delimiter);
  return { ...variables, VIRTUAL_ENV: virtualEnvironment, PATH };
}

/** Node's own "pipe" cannot serve two descriptors, and it is a socket, on which Linux fails `> /dev/stderr`. */
async function openPipe(folder: string): Promise<{ output: Socket; writeEnd: number }> {
  if (process.platform === "win32") {
    const path = join("\\\\?\\pipe", folder);
    const server = createServer().listen(path);
    await once(server, "listening");
    const writeEnd = openSync(path, "r+");
    const [output] = await once(server, "connection");
    server.close();
    return { output, writeEnd };
  }
  const path = join(folder, "output");
  await promisify(execFile)("mkfifo", [path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(path, constants.O_WRONLY);
  return { output: new Socket({ fd, readable: true, writable: false }), writeEnd };
}
