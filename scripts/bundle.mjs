import { build } from "vite";
import manifest from "../package.json" with { type: "json" };
import { root } from "./setup/commands.mjs";

/** The licences of all that is bundled, which the minifier strips from the code. */
export const LICENCES = { fileName: "licences.md" };

/** @param {import("vite").InlineConfig} config */
export function bundle(config) {
  return build({ root, configFile: false, logLevel: "warn", ...config });
}

/**
 * @param {Record<string, string>} input Entry files, by the name of their bundle.
 * @param {string} outDir
 * @param {{ external?: string[], format?: "es" | "cjs" }} [options]
 */
export function bundleForNode(input, outDir, { external = [], format = "es" } = {}) {
  return bundle({
    // Only packages with native parts are loaded from node_modules; a bundle starts several times faster.
    ssr: { noExternal: true, external: ["electron", ...Object.keys(manifest.dependencies), ...external] },
    build: {
      ssr: true,
      // The Electron that stands in where the official one cannot be downloaded holds Node 24.
      target: "node24",
      outDir,
      license: LICENCES,
      rolldownOptions: {
        input,
        // web-tree-sitter holds an `eval` that only modules with embedded JavaScript reach.
        checks: { eval: false },
        output: {
          format,
          // Electron would take a user's .asar file for a folder, and fail to read, copy or delete it.
          intro: ({ isEntry }) => (isEntry ? "process.noAsar=true;" : ""),
          dynamicImportInCjs: false,
          entryFileNames: "[name].js",
          chunkFileNames: "[name]-[hash].js",
          // Half the source to read and hold, with names kept for stack traces.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } },
          comments: false,
        },
      },
    },
  });
}
