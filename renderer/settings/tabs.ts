import {
  Brain,
  Cpu,
  GitFork,
  Keyboard,
  type LucideIcon,
  Palette,
  Plug,
  Server,
  ShieldCheck,
  Wrench,
} from "lucide-react";
import type { ComponentType } from "react";
import { deferred } from "../ui/deferred.tsx";

function tab(label: string, Icon: LucideIcon, load: () => Promise<ComponentType>) {
  return { label, Icon, Panel: deferred(load) };
}

export const TABS = {
  providers: tab("Providers", Cpu, async () => (await import("./ProvidersTab.tsx")).ProvidersTab),
  approvals: tab("Approvals", ShieldCheck, async () => (await import("./ApprovalsTab.tsx")).ApprovalsTab),
  tools: tab("Tools and output", Wrench, async () => (await import("./ToolsTab.tsx")).ToolsTab),
  memory: tab("Memory", Brain, async () => (await import("../memory/MemoryTab.tsx")).MemoryTab),
  ssh: tab("SSH hosts", Server, async () => (await import("../ssh/HostsTab.tsx")).HostsTab),
  mcp: tab("MCP servers", Plug, async () => (await import("../mcp/McpTab.tsx")).McpTab),
  worktrees: tab("Worktrees", GitFork, async () => (await import("../worktrees/WorktreesTab.tsx")).WorktreesTab),
  appearance: tab("Appearance", Palette, async () => (await import("./AppearanceTab.tsx")).AppearanceTab),
  keys: tab("Keys", Keyboard, async () => (await import("./KeysTab.tsx")).KeysTab),
};

export type TabId = keyof typeof TABS;
