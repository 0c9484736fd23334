import { FolderInput } from "lucide-react";
import { useEffect, useState } from "react";
import { EmptyState } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import styles from "./App.module.css";
import { openFolders } from "./navigation.ts";

const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

function openDropped(files: File[]): void {
  const paths = files.map((file) => window.belay.pathOf(file));
  if (paths.includes("")) showError("That is not a folder on this computer. Drop a project folder instead.");
  void openFolders(paths.filter(Boolean));
}

/** Makes the whole window a place to drop folders. */
export function DropTarget() {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    function on(type: "dragenter" | "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) {
      function listener(event: DragEvent) {
        if (!carriesFiles(event)) return;
        // The composer has taken it.
        if (event.defaultPrevented) return setHovering(false);
        event.preventDefault();
        handle(event);
      }
      window.addEventListener(type, listener, { signal: listening.signal });
    }
    on("dragenter", () => setHovering(true));
    on("dragover", () => setHovering(true));
    // Moving from one element to the next leaves too, but names where it went.
    on("dragleave", (event) => setHovering(event.relatedTarget !== null));
    on("drop", (event) => {
      setHovering(false);
      openDropped([...(event.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);

  if (!hovering) return null;
  return (
    <div className={styles.dropTarget}>
      <EmptyState icon={<FolderInput />} title="Drop to open">
        <p>Each folder opens as a project. To attach files, drop them on the message box.</p>
      </EmptyState>
    </div>
  );
}
