import { GitBranch } from "lucide-react";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import styles from "./Transcript.module.css";

/** Where the conversation was taken another way, with the way back to each line that was left. */
export function Versions({ id, others }: { id: string; others: string[] }) {
  return (
    <div className={styles.marker}>
      {others.map((leafId, index) => (
        <Button
          key={leafId}
          variant="quiet"
          onClick={() => request("conversations.switch", { id, leafId }).catch(showError)}
        >
          <GitBranch /> {others.length === 1 ? "Show the other version" : `Show version ${index + 1}`}
        </Button>
      ))}
    </div>
  );
}
