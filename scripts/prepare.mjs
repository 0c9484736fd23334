// Run by npm before it packs Belay or installs it from git. A global install leaves out the build's own packages.
import { run } from "./setup/commands.mjs";
import { installNodePackages } from "./setup/packages.mjs";

if (process.env.npm_config_global === "true") installNodePackages();
run([process.execPath, "scripts/build.mjs"]);
