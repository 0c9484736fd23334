import { ChevronRight, RotateCw } from "lucide-react";
import { useState } from "react";
import { MCP_STATES, type McpServerSummary } from "../../main/protocol/methods/mcp.ts";
import { count } from "../../main/protocol/text.ts";
import { request } from "../host/client.ts";
import { Button, IconButton, Switch } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import styles from "./mcp.module.css";
import { ServerDetails } from "./ServerDetails.tsx";

interface ServerProps {
  project: string;
  server: McpServerSummary;
}

export function ServerRow({ project, server }: ServerProps) {
  const { name, target, state, tools } = server;
  const [isOpen, setOpen] = useState(false);
  const isOff = state === "disabled" || state === "untrusted";
  const trouble = state === "untrusted" ? "Send /trust in a conversation to let it start." : server.error;

  async function signIn() {
    await request("desktop.openLink", { url: await request("mcp.signIn", { project, name }) });
  }

  return (
    <section className={styles.server} aria-label={name}>
      <div className={styles.line}>
        <button type="button" className={styles.summary} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <strong>{name}</strong> <code title={target}>{target}</code>
        </button>
        <span className={styles.state} data-state={state} role="status">
          {MCP_STATES[state]}
          {state === "ready" && `, ${count(tools.length, "tool", "tools")}`}
        </span>
        {state === "needsSignIn" && (
          <Button variant="primary" onClick={() => signIn().catch(showError)}>
            Sign in
          </Button>
        )}
        <IconButton
          label="Reconnect"
          disabled={isOff}
          onClick={() => request("mcp.reconnect", { project, name }).catch(showError)}
        >
          <RotateCw />
        </IconButton>
        <Switch
          aria-label={`Use ${name}`}
          checked={state !== "disabled"}
          onChange={(event) => request("mcp.setEnabled", { name, enabled: event.target.checked }).catch(showError)}
        />
      </div>
      {trouble && (
        <p className={styles.trouble} data-state={state}>
          {trouble}
        </p>
      )}
      {isOpen && <ServerDetails project={project} server={server} />}
    </section>
  );
}
