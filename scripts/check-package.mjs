// electron-builder's `afterPack` hook. By itself, it passes over a dependency that it cannot find.
import { globSync } from "node:fs";
import { join } from "node:path";

/** @param {import("electron-builder").AfterPackContext} context */
export default function checkPackage({ appOutDir, electronPlatformName: platform, packager }) {
  const cwd = join(packager.getResourcesDir(appOutDir), "app", "node_modules");
  const parts = {
    "node-pty": `node-pty/prebuilds/${platform}-*/*.node`,
    ripgrep: `@vscode/ripgrep-${platform}-*/bin/rg*`,
    "the keyring": `@napi-rs/keyring-${platform}-*/*.node`,
    Ruff: "@astral-sh/ruff-wasm-nodejs/*.wasm",
  };
  const missing = Object.entries(parts).filter(([, pattern]) => globSync(`**/${pattern}`, { cwd }).length === 0);
  if (missing.length === 0) return;
  throw new Error(
    `The package lacks ${missing.map(([name]) => name).join(" and ")}. ` +
      "Make sure that node_modules is a real folder, not a link, run `npm ci` with optional packages, and package again.",
  );
}
