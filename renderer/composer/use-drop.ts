import { type DragEvent, useState } from "react";

/** Makes an element take files. The window's own drop target leaves alone what was taken here. */
export function useDrop(onFiles: (files: File[]) => void) {
  const [hovering, setHovering] = useState(false);
  const on = (over: boolean) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setHovering(over);
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  };
  const handlers = { onDragEnter: on(true), onDragOver: on(true), onDragLeave: on(false), onDrop: on(false) };
  return { ...handlers, "data-dropping": hovering || undefined };
}
