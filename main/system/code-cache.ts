import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { attempt } from "../protocol/errors.ts";
import { appFile } from "./app-files.ts";
import { replaceFile } from "./files.ts";
import { keepBytecode } from "./v8-flags.ts";

/** A flag that changes during the start makes V8 refuse the cached code of the rest of it. */
const STARTED_AFTER_MS = 3000;
const CHECKSUM_BYTES = 4;

/**
 * Keeps V8's compiled form of the bundle's chunks between runs, which halves the time to start.
 * Node's own compile cache leaves out the functions that V8 compiles on first call.
 */
export function enableCodeCache(home: string): void {
  const bundle = appFile("dist/main");
  // The window runs V8 with other flags than the command line, so each would throw out the other's cache.
  const folder = join(home, "cache", `code-${process.versions.v8}${"type" in process ? "-window" : ""}`);
  const uncached = new Map<string, Script>();
  const { extensions } = createRequire(bundle);
  const loadAsUsual = extensions[".js"];

  // A chunk's name holds a hash of its code, and V8 refuses data from another version or other flags.
  extensions[".js"] = (module, filename) => {
    if (dirname(filename) !== bundle) return loadAsUsual(module, filename);
    const cachedData = attempt(() => unseal(readFileSync(join(folder, basename(filename)))));
    const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) uncached.set(basename(filename), script);
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, bundle);
  };

  function save(): void {
    if (uncached.size === 0) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const current = new Set(readdirSync(bundle));
    for (const name of readdirSync(folder)) if (!current.has(name)) rmSync(join(folder, name), { force: true });
    for (const [name, script] of uncached) replaceFile(join(folder, name), seal(script.createCachedData()));
    uncached.clear();
  }

  setTimeout(() => uncached.size > 0 && keepBytecode(), STARTED_AFTER_MS).unref();
  // Without the cache Belay only starts more slowly, so no failure of it is worth reporting.
  process.once("exit", () => attempt(save));
}

/** Appends a checksum, since V8 checks only the header of its data and crashes on damage further in. */
function seal(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(data));
  return Buffer.concat([data, checksum]);
}

function unseal(sealed: Buffer): Buffer | undefined {
  const data = sealed.subarray(0, -CHECKSUM_BYTES);
  return crc32(data) === sealed.readUInt32LE(data.length) ? data : undefined;
}
