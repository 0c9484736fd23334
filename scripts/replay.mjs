// `npm run replay -- REPOSITORY [CHANGES]`: makes the file changes of a git history again with the edit tool.
import { resolve } from "node:path";
import { fail, run, scratchEnvironment } from "./setup/commands.mjs";
import { installNodePackages } from "./setup/packages.mjs";

const [repository, limit = "1000"] = process.argv.slice(2);
if (!repository || !(Number(limit) > 0)) fail("Usage: npm run replay -- REPOSITORY [CHANGES]");

installNodePackages();
const { bundleForNode } = await import("./bundle.mjs");
run([process.execPath, "scripts/build.mjs", "main"]);
await bundleForNode({ replay: "test/bench/replay.ts" }, ".bench/bundle");
const folder = resolve(process.env.INIT_CWD ?? ".", String(repository));
run([process.execPath, ".bench/bundle/replay.js", folder, limit], scratchEnvironment());
