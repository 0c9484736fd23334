import { X } from "lucide-react";
import { openSettings } from "../settings/open.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { savedValue, useStore } from "../ui/store.ts";
import { useChordLabel } from "./chords.ts";
import { reach } from "./shell.ts";

const dismissedFor = savedValue("shortcutTaken.dismissed", "");

export function ShortcutTaken() {
  const chord = useChordLabel("quickPrompt");
  const isTaken = useStore(reach)?.shortcut === "taken";
  if (useStore(dismissedFor) === chord || !isTaken) return null;
  return (
    <Callout
      level="warning"
      role="status"
      action={
        <>
          <Button onClick={() => openSettings("keys")}>Change it</Button>
          <IconButton label="Dismiss" onClick={() => dismissedFor.set(chord)}>
            <X />
          </IconButton>
        </>
      }
    >
      {chord} is taken by another app, so it cannot open the quick prompt. <code>belay --quick</code> still does.
    </Callout>
  );
}
