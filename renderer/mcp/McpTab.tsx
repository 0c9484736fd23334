import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { selection } from "../app/navigation.ts";
import { useHostQuery } from "../host/queries.ts";
import { Section } from "../settings/layout.tsx";
import { Button } from "../ui/controls.tsx";
import { Callout, EmptyState } from "../ui/feedback.tsx";
import { baseName } from "../ui/paths.ts";
import { useStore } from "../ui/store.ts";
import { AddServer } from "./AddServer.tsx";
import styles from "./mcp.module.css";
import { ServerRow } from "./ServerRow.tsx";

export function McpTab() {
  const project = useStore(selection)?.project;
  if (project) return <Servers project={project} />;
  return (
    <EmptyState icon={<Plug />} title="No project is open">
      <p>Servers run for a project. Open a folder, then come back here.</p>
    </EmptyState>
  );
}

function Servers({ project }: { project: string }) {
  const { data, error } = useHostQuery("mcp.list", { project });
  const [isAdding, setAdding] = useState(false);
  if (!data) return error && <Callout level="error">{error.message}</Callout>;
  const rowsOf = (source: string) =>
    data.servers
      .filter((server) => server.source === source)
      .map((server) => <ServerRow key={server.name} project={project} server={server} />);
  const [own, projects] = [rowsOf("user"), rowsOf("project")];

  return (
    <>
      {data.problems.map((problem) => (
        <div key={problem} className={styles.problem}>
          <Callout level="error" role="alert">
            {problem}
          </Callout>
        </div>
      ))}
      <Section
        title="Your servers"
        description="For every project. Kept in mcp.json, in Belay's data folder."
        action={
          <Button aria-expanded={isAdding} onClick={() => setAdding(!isAdding)}>
            <Plus /> Add server
          </Button>
        }
      >
        {isAdding && <AddServer onDone={() => setAdding(false)} />}
        {own}
        {own.length === 0 && !isAdding && (
          <p className={styles.none}>
            None yet. Add a server to give the model tools for your tracker, database or browser.
          </p>
        )}
      </Section>
      {projects.length > 0 && (
        <Section
          title={`Servers of ${baseName(project)}`}
          description="From the project's .mcp.json. They run only while you trust the project."
        >
          {projects}
        </Section>
      )}
    </>
  );
}
