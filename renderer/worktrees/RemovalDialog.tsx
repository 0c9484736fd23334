import { useMutation } from "@tanstack/react-query";
import type { AtRisk } from "../../main/protocol/methods/worktrees.ts";
import { Button } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { Failure, Listing, Looking } from "./parts.tsx";
import { useFreshQuery } from "./queries.ts";
import { pendingRemoval, type Removal } from "./removal.ts";
import styles from "./worktrees.module.css";

const close = () => pendingRemoval.set(null);

export function RemovalDialog({ name, verb, perform }: Removal) {
  const { data: risk, error } = useFreshQuery("worktrees.atRisk", { name });
  const act = useMutation({ mutationFn: perform, onSuccess: close });
  return (
    <Dialog title="Remove this worktree?" className={styles.narrow} onClose={close}>
      <div className={styles.body}>{risk ? <Risks risk={risk} /> : !error && <Looking />}</div>
      <Failure error={error ?? act.error} />
      <footer className={styles.footer}>
        {act.isPending && <Spinner label="Working" />}
        <Button onClick={close}>Cancel</Button>
        <Button variant="primary" disabled={!risk || act.isPending} onClick={() => act.mutate()}>
          {verb}
        </Button>
      </footer>
    </Dialog>
  );
}

function Risks({ risk: { uncommitted, ignored, commits, rebuildable } }: { risk: AtRisk }) {
  const keepsCopy = uncommitted.length + ignored.length + commits.length > 0;
  return (
    <>
      <p>
        {keepsCopy
          ? "This work exists nowhere else, so Belay keeps a copy. Restore it from the conversation, or in Settings → Worktrees."
          : "All of its work is merged, so nothing is lost."}{" "}
        Its terminals and jobs end.
      </p>
      <Listing title="Uncommitted" items={uncommitted} />
      <Listing title="Ignored by git" items={ignored} />
      <Listing title="Unmerged commits" items={commits} prose />
      <Listing title="Not kept, as they can be rebuilt" items={rebuildable} />
    </>
  );
}
