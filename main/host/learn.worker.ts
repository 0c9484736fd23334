// Does a project's due memory work after `belay run` has ended. A failure is saved with the project's memories.
import { createHost } from "./index.ts";

const LIFETIME_MS = 15 * 60_000;

const host = createHost({ environment: process.env, interactive: false });
setTimeout(() => process.exit(), LIFETIME_MS);
void host.request("memory.rebuild", { project: process.argv[2] ?? "", dueOnly: true }).finally(() => process.exit());
