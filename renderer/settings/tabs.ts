import { type LucideIcon, Wrench } from "lucide-react";
import type { ComponentType } from "react";
import { deferred } from "../ui/deferred.tsx";

function tab(label: string, Icon: LucideIcon, load: () => Promise<ComponentType>) {
  return { label, Icon, Panel: deferred(load) };
}

export const TABS = {
  tools: tab("Tools and output", Wrench, async () => (await import("./ToolsTab.tsx")).ToolsTab),
};

export type TabId = keyof typeof TABS;
