import { Plug } from "lucide-react";
import { MCP_STATES } from "../../main/protocol/methods/mcp.ts";
import { useHostQuery } from "../host/queries.ts";
import { openSettings } from "../settings/open.ts";
import { IconButton } from "../ui/controls.tsx";
import styles from "./mcp.module.css";

/** Asking is also what starts a project's servers, ahead of its first message. */
export function McpStatus({ project }: { project: string }) {
  const { servers = [], problems = [] } = useHostQuery("mcp.list", { project }).data ?? {};
  if (servers.length + problems.length === 0) return null;
  const inTrouble = problems.length > 0 || servers.some(({ state, error }) => error || state === "needsSignIn");
  return (
    <IconButton
      label={inTrouble ? "MCP servers need attention" : "MCP servers"}
      title={["MCP servers", ...servers.map(({ name, state }) => `${name}: ${MCP_STATES[state]}`)].join("\n")}
      onClick={() => openSettings("mcp")}
    >
      <Plug className={inTrouble ? styles.attention : undefined} />
    </IconButton>
  );
}
