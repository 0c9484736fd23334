// Bundles into dist/. With arguments, only those targets: main, preload, renderer.
import { chmodSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import react from "@vitejs/plugin-react";
import { build } from "vite";
import manifest from "../package.json" with { type: "json" };

const root = fileURLToPath(new URL("..", import.meta.url));

/** Each `NAME.worker.ts` becomes `dist/main/NAME.worker.js`, which can be started as a thread or a process. */
const workers = readdirSync(join(root, "main"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".worker.ts"))
  .map((path) => [basename(path, ".ts"), join("main", path)]);

/** @type {Record<string, import("vite").InlineConfig>} */
const targets = {
  main: {
    // Only packages with native parts are loaded from node_modules; a bundle starts several times faster.
    assetsInclude: ["**/*.wasm"],
    ssr: { noExternal: true, external: ["electron", ...Object.keys(manifest.dependencies)] },
    build: {
      ssr: true,
      target: "node20",
      outDir: "dist/main",
      rolldownOptions: {
        input: { cli: "main/cli/main.ts", desktop: "main/desktop/main.ts", ...Object.fromEntries(workers) },
        // web-tree-sitter holds an `eval` that only modules with embedded JavaScript reach.
        checks: { eval: false },
        output: { chunkFileNames: "[name]-[hash].js" },
      },
    },
  },
  preload: {
    ssr: { noExternal: true, external: ["electron"] },
    build: {
      ssr: "preload/index.ts",
      outDir: "dist/preload",
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { output: { format: "cjs", entryFileNames: "index.cjs" } },
    },
  },
  renderer: {
    root: join(root, "renderer"),
    base: "./",
    plugins: [react()],
    worker: { format: "es" },
    build: {
      target: "chrome140",
      outDir: "../dist/renderer",
      emptyOutDir: true,
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
    },
  },
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(targets);
for (const name of wanted) {
  if (!targets[name]) throw new Error(`Unknown build target "${name}"`);
  await build({ root, configFile: false, logLevel: "warn", ...targets[name] });
}
if (wanted.includes("main")) chmodSync(join(root, manifest.bin.belay), 0o755);
