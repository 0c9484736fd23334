// Writes docs/settings-reference.md from the settings schema.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runnerImport } from "vite";
import { root } from "./setup/commands.mjs";

/** @type {{ module: typeof import("./reference-page.ts") }} */
const { module } = await runnerImport(join(root, "scripts/reference-page.ts"));
writeFileSync(join(root, "docs/settings-reference.md"), module.referencePage());
