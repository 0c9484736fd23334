// Bundles into dist/. With arguments, only those targets: main, preload, renderer.
import { chmodSync, copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import react from "@vitejs/plugin-react";
import manifest from "../package.json" with { type: "json" };
import { bundle, bundleForNode, LICENCES } from "./bundle.mjs";
import { fail, root } from "./setup/commands.mjs";

/** Each `NAME.worker.ts` becomes `dist/workers/NAME.worker.js`, which can be started as a thread or a process. */
const workers = readdirSync(join(root, "main"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".worker.ts"))
  .map((path) => [basename(path, ".ts"), join("main", path)]);

/** @type {Record<string, () => Promise<unknown>>} */
const targets = {
  async main() {
    // CommonJS loads faster, and can use the code cache.
    await bundleForNode({ cli: "main/cli/main.ts", desktop: "main/desktop/main.ts" }, "dist/main", { format: "cjs" });
    writeFileSync(join(root, "dist/main/package.json"), JSON.stringify({ type: "commonjs" }));
    for (const name of ["web-tree-sitter", "tree-sitter-bash"]) {
      copyFileSync(join(root, "node_modules", name, `${name}.wasm`), join(root, "dist/main", `${name}.wasm`));
    }
    await bundleForNode(Object.fromEntries(workers), "dist/workers");
    chmodSync(join(root, manifest.bin.belay), 0o755);
  },
  preload: () =>
    bundle({
      ssr: { noExternal: true, external: ["electron"] },
      build: {
        ssr: "preload/index.ts",
        outDir: "dist/preload",
        // A sandboxed preload cannot be an ES module.
        rolldownOptions: { output: { format: "cjs", entryFileNames: "index.cjs" } },
      },
    }),
  renderer: () =>
    bundle({
      root: join(root, "renderer"),
      base: "./",
      plugins: [react()],
      worker: { format: "es" },
      build: {
        target: "chrome140",
        outDir: "../dist/renderer",
        license: LICENCES,
        emptyOutDir: true,
        assetsInlineLimit: 0,
        modulePreload: { polyfill: false },
        reportCompressedSize: false,
        chunkSizeWarningLimit: 1000,
      },
    }),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(targets)) {
  await (targets[name] ?? fail(`Unknown build target "${name}"`))();
}
