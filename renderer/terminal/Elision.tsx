import { useState } from "react";
import type { Elided } from "../../main/protocol/views/command.ts";
import { Button } from "../ui/controls.tsx";
import { ArtifactPager, Footer, formatBytes } from "./ArtifactPager.tsx";

/** Says how much of an output the model was not shown, and opens the whole. */
export function Elision({ conversationId, elided }: { conversationId: string; elided: Elided }) {
  const [open, setOpen] = useState(false);
  const { lines, bytes, artifact } = elided;
  const size = formatBytes(bytes);
  const amount = lines > 1 ? `${lines.toLocaleString("en")} lines (${size})` : size;
  return (
    <>
      <Footer>
        <span>The model was not shown {amount} of this output.</span>
        {artifact && (
          <Button variant="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? "Hide whole output" : "Show whole output"}
          </Button>
        )}
      </Footer>
      {open && artifact && <ArtifactPager conversationId={conversationId} url={artifact} />}
    </>
  );
}
