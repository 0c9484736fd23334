import { join } from "node:path";
import { repositoryRoot } from "../git/head.ts";
import { hashOf } from "../system/hash.ts";
import { claim } from "../system/lock.ts";
import type { Toolkit, ToolScope } from "./feature.ts";

const WARNING =
  "Another conversation is running in this checkout, so the two may change the same files. To keep them apart, start one in its own worktree.";

/** Says that work is going on in the checkout that holds `folder`, and whether some already was, in any process. */
export function claimCheckout(home: string, folder: string): ReturnType<typeof claim> {
  return claim(join(home, "locks", `checkout-${hashOf(repositoryRoot(folder) ?? folder, 16)}`));
}

export function sharedCheckoutWarning(home: string, { project, parent }: ToolScope): Toolkit {
  let release: (() => void) | undefined;
  let wasShared = false;
  return {
    tools: () => [],
    beforeTurn(turn) {
      if (parent) return;
      const claimed = claimCheckout(home, project);
      release = claimed.release;
      if (claimed.isShared && !wasShared) turn.append({ type: "notice", level: "warning", text: WARNING });
      wasShared = claimed.isShared;
    },
    afterTurn: () => release?.(),
  };
}
