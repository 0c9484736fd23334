// Run by the ledger's watchdog, as a process of its own, when Belay has died without cleaning up.
import { reap } from "./ledger-record.ts";

const folder = process.argv[2];
if (folder) await reap(folder, { justDied: true });
