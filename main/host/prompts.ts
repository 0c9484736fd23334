import { join } from "node:path";
import * as z from "zod";
import { type promptMethods, sentPrompt } from "../protocol/methods/composer.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { DraftStore } from "../storage/drafts.ts";
import { JsonFile } from "../storage/json-file.ts";
import type { HostContext } from "./feature.ts";
import type { LeavingHook } from "./history.ts";

const MOST_KEPT = 500;
const LONGEST_KEPT = 4000;

type Sent = z.infer<typeof sentPrompt>;

/** What the user has typed and sent, for recall. A deleted conversation takes its prompts and its draft with it. */
export function createPrompts({ home, announce }: HostContext, drafts: DraftStore) {
  const file = new JsonFile(join(home, "prompts.json"), 1, z.array(sentPrompt), []);

  async function update(change: (prompts: Sent[]) => Sent[]): Promise<void> {
    await file.update(change);
    announce({ type: "stale", method: "prompts.list" });
  }

  const methods: Handlers<keyof typeof promptMethods> = {
    "prompts.list": ({ project }) => file.read().flatMap((sent) => (sent.project === project ? sent.text : [])),
    async "prompts.add"(sent) {
      if (sent.text.trim() === "" || sent.text.length > LONGEST_KEPT) return;
      const differs = ({ project, text }: Sent) => project !== sent.project || text !== sent.text;
      await update((earlier) => [sent, ...earlier.filter(differs)].slice(0, MOST_KEPT));
    },
  };

  const beforeLeaving: LeavingHook = async ({ id, action }) => {
    if (action !== "delete") return;
    await update((prompts) => prompts.filter((sent) => sent.id !== id));
    await drafts.forget(id);
  };

  return { methods, beforeLeaving };
}
