import { Section } from "./layout.tsx";
import { Setting, SettingsUnder } from "./Setting.tsx";

export function ToolsTab() {
  return (
    <>
      <Section title="Files and commands">
        <Setting path="edit.mode" label="Edit tools" />
        <Setting path="read.defaultLimit" label="Lines per read" />
        <Setting path="bashInterceptor.enabled" label="Prefer file tools to the shell" />
      </Section>
      <Section title="Code cells" description="A language is offered when its interpreter is found.">
        <SettingsUnder path="eval" />
        <Setting path="python.interpreter" />
        <Setting path="ruby.interpreter" />
        <Setting path="julia.interpreter" />
      </Section>
      <Section title="Long conversations">
        <Setting path="compaction.enabled" label="Compact by itself" />
        <Setting path="compaction.reserveTokens" label="Reserve" />
        <Setting path="compaction.keepRecentTokens" label="Recent messages" />
      </Section>
      <Section title="Subagents">
        <Setting path="task.maxConcurrency" label="At the same time" />
        <Setting path="task.maxRecursionDepth" label="Depth" />
      </Section>
      <Section title="Output" description="How much of a long result the model reads. It can page through the rest.">
        <SettingsUnder path="tools" except={["approvalMode"]} />
      </Section>
    </>
  );
}
