import { type PolicyValue, TOOL_NAMES } from "../../main/protocol/settings/approvals.ts";
import { selection } from "../app/navigation.ts";
import { MODES } from "../composer/ModePicker.tsx";
import { useHostQuery } from "../host/queries.ts";
import { baseName } from "../ui/paths.ts";
import { useStore } from "../ui/store.ts";
import { Section } from "./layout.tsx";
import { CommandRules, FetchHost, NewRule, ToolPolicy } from "./Rules.tsx";
import { Setting } from "./Setting.tsx";
import styles from "./tabs.module.css";
import { useSettings } from "./use-settings.ts";

export function ApprovalsTab() {
  const { tools, projects } = useSettings().values;
  const saved = Object.entries(projects).filter(
    ([, { tools: rules }]) => rules.commands.length + rules.fetchHosts.length + Object.keys(rules.approval).length > 0,
  );
  return (
    <>
      <Section
        title="Mode"
        description="A conversation can pick its own. Deny holds in every mode; other rules count in Custom."
      >
        <Setting path="tools.approvalMode" description={MODES[tools.approvalMode].hint} />
      </Section>
      <Section title="Commands" description="Matched against each command in a line. * stands for any text.">
        <CommandRules path={["tools", "commands"]} rules={tools.commands} />
        <NewRule path={["tools", "commands"]} />
      </Section>
      <Section title="Tools" description="By default, reading the project is free, and changes and commands ask.">
        <div className={styles.grid}>
          {TOOL_NAMES.map((name) => (
            <ToolPolicy key={name} path={["tools", "approval"]} name={name} policy={tools.approval[name]} />
          ))}
        </div>
        {tools.fetchHosts.map((host) => (
          <FetchHost key={host} path={["tools", "fetchHosts"]} host={host} />
        ))}
      </Section>
      <McpPolicies approval={tools.approval} />
      {saved.length === 0 && (
        <Section title="Saved for projects">
          <p className={styles.empty}>What you always allow from an approval appears here, under its project.</p>
        </Section>
      )}
      {saved.map(([project, { tools: rules }]) => (
        <Section key={project} title={`Saved for ${baseName(project)}`} description={project}>
          {Object.entries(rules.approval).map(([name, policy]) => (
            <ToolPolicy key={name} path={["projects", project, "tools", "approval"]} name={name} policy={policy} />
          ))}
          {rules.fetchHosts.map((host) => (
            <FetchHost key={host} path={["projects", project, "tools", "fetchHosts"]} host={host} />
          ))}
          <CommandRules path={["projects", project, "tools", "commands"]} rules={rules.commands} />
        </Section>
      ))}
    </>
  );
}

/** The tools of the open project's servers, and any other name that has a policy already. */
function McpPolicies({ approval }: { approval: Record<string, PolicyValue> }) {
  const project = useStore(selection)?.project;
  const servers = useHostQuery("mcp.list", { project: project ?? "" }, Boolean(project)).data?.servers ?? [];
  const offered = servers.flatMap(({ tools }) => tools.map(({ name }) => name));
  const names = [...new Set([...offered, ...Object.keys(approval)])].filter((name) => !TOOL_NAMES.includes(name));
  if (names.length === 0) return null;
  return (
    <Section title="MCP tools" description="By default, each call asks.">
      {names.sort().map((name) => (
        <ToolPolicy key={name} path={["tools", "approval"]} name={name} policy={approval[name]} />
      ))}
    </Section>
  );
}
