import { Columns2, Rows2 } from "lucide-react";
import { IconButton } from "../ui/controls.tsx";
import { useStore } from "../ui/store.ts";
import { diffLayout } from "./layout.ts";

export function LayoutSwitch() {
  const layout = useStore(diffLayout);
  return (
    <>
      <IconButton label="Unified view" aria-pressed={layout === "unified"} onClick={() => diffLayout.set("unified")}>
        <Rows2 />
      </IconButton>
      <IconButton label="Split view" aria-pressed={layout === "split"} onClick={() => diffLayout.set("split")}>
        <Columns2 />
      </IconButton>
    </>
  );
}
