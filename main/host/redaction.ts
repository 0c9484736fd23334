import { redactAll } from "../memory/worker.ts";
import { KeyFilter } from "../storage/key-filter.ts";
import type { HostContext } from "./feature.ts";
import type { Processes } from "./shell.ts";

export async function withoutSecrets(text: string, context: HostContext, { environment }: Processes): Promise<string> {
  const filtered = new KeyFilter(context.settings.get(), context.secrets.atHand()).hide(text);
  const [redacted = ""] = await redactAll([filtered], await environment.login());
  return redacted;
}
