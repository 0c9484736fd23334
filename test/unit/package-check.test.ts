import { expect, test } from "vitest";
import checkPackage from "../../scripts/check-package.mjs";
import { tempFolder } from "../support/folders.ts";

const PARTS = [
  "node-pty/prebuilds/linux-x64/pty.node",
  "@astral-sh/ruff-wasm-nodejs/ruff_wasm_bg.wasm",
  "@vscode/ripgrep-linux-x64/bin/rg",
  "@napi-rs/keyring-linux-x64-gnu/keyring.linux-x64-gnu.node",
];

function check(parts: string[]) {
  const appOutDir = tempFolder(Object.fromEntries(parts.map((part) => [`app/node_modules/${part}`, ""])));
  checkPackage({ appOutDir, electronPlatformName: "linux", packager: { getResourcesDir: (folder) => folder } });
}

test("packaging fails, naming each native part that is missing", () => {
  expect(() => check(PARTS)).not.toThrow();
  expect(() => check(PARTS.slice(0, 2))).toThrow("The package lacks ripgrep and the keyring.");
});
