// The JavaScript kernel, started as a process. docs/eval.md describes the protocol that it speaks.
import childProcess from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createRequire, registerHooks, syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { quote } from "../../shell/script.ts";
import { INTERRUPT } from "../framing.ts";
import { Cells } from "./cells.ts";
import { DirectStream, sender } from "./channel.ts";
import { displayed } from "./display.ts";
import { HOOKS } from "./rewrite.ts";

/** Without the variable, a cell that starts `process.execPath` would open another Belay rather than Node. */
function standInForNode(folder: string): void {
  const path = join(folder, "node");
  writeFileSync(path, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quote(process.execPath)} "$@"\n`, { mode: 0o700 });
  process.execPath = path;
}

/** V8 ends a cell only in a loop or a call, so the lines after a blocking call would still run without this loop. */
function stopAfterBlockingCalls(unheard: Int32Array): void {
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    const apply = (call: () => unknown, self: unknown, args: unknown[]) => {
      try {
        return Reflect.apply(call, self, args);
      } finally {
        while (Atomics.load(unheard, 0) > 0);
      }
    };
    Reflect.set(childProcess, name, new Proxy(Reflect.get(childProcess, name), { apply }));
  }
  syncBuiltinESMExports();
}

/** TypeScript names `a.ts` as `./a.js`, which Node does not follow. */
function followTypeScriptSpecifiers(): void {
  registerHooks({
    resolve(specifier, context, next) {
      const isFromTypeScript = /^\.\.?\/.*\.[cm]?js$/.test(specifier) && /\.[cm]?ts$/.test(context.parentURL ?? "");
      const isSource = isFromTypeScript && !existsSync(new URL(specifier, context.parentURL));
      return next(isSource ? specifier.replace(/js$/, "ts") : specifier, context);
    },
  });
}

const [, scratchFolder = ""] = process.argv.splice(1);
delete process.env.ELECTRON_RUN_AS_NODE;
if (process.versions.electron && process.platform !== "win32") standInForNode(scratchFolder);
Object.defineProperties(process, { stdout: { value: new DirectStream(1) }, stderr: { value: new DirectStream(2) } });

const unheard = new Int32Array(new SharedArrayBuffer(4));
stopAfterBlockingCalls(unheard);
const listener = new Worker(new URL("kernel-listener.worker.js", import.meta.url), { workerData: unheard });
listener.on("exit", () => process.exit());
const [mark] = await once(listener, "message");

followTypeScriptSpecifiers();
const project = process.cwd();
const send = sender(mark);
const cells = new Cells(project, send);
Object.defineProperty(globalThis, HOOKS, { value: cells.hooks });
Object.assign(globalThis, {
  require: createRequire(join(project, "cell.js")),
  __dirname: project,
  display: (value: unknown, kind?: string) => send(displayed(value, kind)),
});

process.on("uncaughtException", (error) => process.stderr.write(`${cells.report(error)}\n`));
listener.on("message", (request: string) => {
  if (request !== INTERRUPT) return cells.run(Buffer.from(request, "base64").toString());
  Atomics.store(unheard, 0, 0);
  return cells.interrupt();
});
send({ type: "done", failed: false });
