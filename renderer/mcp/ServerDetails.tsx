import { useState } from "react";
import type { McpServerSummary } from "../../main/protocol/methods/mcp.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import styles from "./mcp.module.css";

export function ServerDetails({ project, server }: { project: string; server: McpServerSummary }) {
  const { name, tools, setAside, prompts } = server;
  const log = useHostQuery("mcp.log", { project, name }).data;
  return (
    <div className={styles.details}>
      {tools.length + setAside.length > 0 && (
        <>
          <h5>Tools</h5>
          <ul aria-label="Tools">
            {tools.map((tool) => (
              <li key={tool.name}>
                <code>{tool.name}</code> <span title={tool.description}>{tool.description}</span>
              </li>
            ))}
            {setAside.map((tool) => (
              <li key={tool.name} data-aside>
                <code>{tool.name}</code> <span title={tool.reason}>Set aside: {tool.reason}</span>
              </li>
            ))}
          </ul>
        </>
      )}
      {prompts.length > 0 && (
        <>
          <h5>Prompts</h5>
          <code>{prompts.map((prompt) => `/${prompt}`).join(", ")}</code>
        </>
      )}
      <h5>Log</h5>
      <section className={styles.log} aria-label="Log">
        <pre>{log || "Nothing yet."}</pre>
      </section>
      <footer>
        {server.signedIn && (
          <Button onClick={() => request("mcp.signOut", { project, name }).catch(showError)}>Sign out</Button>
        )}
        {server.source === "user" && <Remove name={name} />}
      </footer>
    </div>
  );
}

/** Takes two presses, because the entry may hold the only copy of a key. */
function Remove({ name }: { name: string }) {
  const [isArmed, setArmed] = useState(false);
  const press = () => (isArmed ? request("mcp.remove", { name }).catch(showError) : setArmed(true));
  return (
    <Button className={isArmed ? styles.armed : ""} onClick={press} onBlur={() => setArmed(false)}>
      {isArmed ? `Remove ${name} and its settings` : "Remove"}
    </Button>
  );
}
