import { Environment } from "../processes/environment.ts";
import { Ledger } from "../processes/ledger.ts";
import type { HostContext } from "./feature.ts";

/** What everything that starts a process shares. */
export interface Processes {
  ledger: Ledger;
  environment: Environment;
  /** Ends all that is still running. */
  close(): Promise<void>;
}

export function createProcesses(context: HostContext, keyVariables: () => string[]): Processes {
  const ledger = new Ledger(context.home);
  const environment = new Environment({
    inherited: context.environment,
    probe: context.interactive,
    keyVariables,
    ledger,
  });
  return { ledger, environment, close: () => ledger.close() };
}
