import { Trash2 } from "lucide-react";
import { type SubmitEvent, useId, useState } from "react";
import type { CommandRule, PolicyValue } from "../../main/protocol/settings/approvals.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { Button, IconButton, Input, Select } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import { DraftInput } from "./DraftInput.tsx";
import { Row } from "./layout.tsx";
import styles from "./tabs.module.css";
import { useSaveSetting } from "./use-settings.ts";

const POLICY_OPTIONS = Object.entries({ allow: "Allow", prompt: "Ask", deny: "Deny" }).map(([policy, label]) => (
  <option key={policy} value={policy}>
    {label}
  </option>
));

export function ToolPolicy({ path, name, policy }: { path: string[]; name: string; policy: PolicyValue | undefined }) {
  const save = useSaveSetting();
  const id = useId();
  const value = String((save.isPending ? save.variables.value : policy) ?? "");
  return (
    <Row label={<code>{name}</code>} controlId={id} error={save.error?.message}>
      <Select
        id={id}
        className={styles.policy}
        data-policy={value}
        value={value}
        onChange={(event) => save.mutate({ path: [...path, name], value: event.target.value || undefined })}
      >
        <option value="">Default</option>
        {POLICY_OPTIONS}
      </Select>
    </Row>
  );
}

export function CommandRules({ path, rules }: { path: string[]; rules: CommandRule[] }) {
  // biome-ignore lint/suspicious/noArrayIndexKey: a rule has no id, and keeps the focus while it is edited
  return rules.map((rule, index) => <Rule key={index} path={path} rule={rule} />);
}

function Rule({ path, rule }: { path: string[]; rule: CommandRule }) {
  const change = useHostMutation("settings.changeList");

  function edit(changes: Partial<CommandRule>): boolean {
    if (changes.match !== "") change.mutate({ path, remove: rule, add: { ...rule, ...changes } });
    return true;
  }

  return (
    <div className={styles.rule}>
      <DraftInput aria-label="Command pattern" value={rule.match} onCommit={(match) => edit({ match })} />
      {rule.host && <span className={styles.host}>on {rule.host}</span>}
      <Select
        aria-label={`Policy for ${rule.match}`}
        className={styles.policy}
        data-policy={rule.policy}
        value={rule.policy}
        onChange={(event) => edit({ policy: event.target.value as PolicyValue })}
      >
        {POLICY_OPTIONS}
      </Select>
      <IconButton label={`Remove the rule ${rule.match}`} onClick={() => change.mutate({ path, remove: rule })}>
        <Trash2 />
      </IconButton>
      {change.error && <p role="alert">{change.error.message}</p>}
    </div>
  );
}

export function FetchHost({ path, host }: { path: string[]; host: string }) {
  const change = useHostMutation("settings.changeList");
  return (
    <Row
      label={
        <>
          Fetch from <code>{host}</code>
        </>
      }
      error={change.error?.message}
    >
      <IconButton label={`Remove the rule for ${host}`} onClick={() => change.mutate({ path, remove: host })}>
        <Trash2 />
      </IconButton>
    </Row>
  );
}

export function NewRule({ path }: { path: string[] }) {
  const change = useHostMutation("settings.changeList");
  const [match, setMatch] = useState("");
  const [policy, setPolicy] = useState("allow");
  const [host, setHost] = useState("");
  const hosts = useHostQuery("ssh.hosts", {}).data ?? [];

  function submit(event: SubmitEvent) {
    event.preventDefault();
    change.mutate(
      { path, add: { match: match.trim(), policy, ...(host && { host }) } },
      { onSuccess: () => setMatch("") },
    );
  }

  return (
    <form className={styles.rule} onSubmit={submit}>
      <Input
        aria-label="New command pattern"
        placeholder="A command, such as npm test*"
        value={match}
        onChange={(event) => setMatch(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && isComposing(event.nativeEvent) && event.preventDefault()}
      />
      {hosts.length > 0 && (
        <Select aria-label="Host for the new rule" value={host} onChange={(event) => setHost(event.target.value)}>
          <option value="">{policy === "allow" ? "This machine" : "Every host"}</option>
          {hosts.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      )}
      <Select
        aria-label="Policy for the new rule"
        className={styles.policy}
        value={policy}
        onChange={(event) => setPolicy(event.target.value)}
      >
        {POLICY_OPTIONS}
      </Select>
      <Button type="submit" disabled={!match.trim()}>
        Add rule
      </Button>
      {change.error && <p role="alert">{change.error.message}</p>}
    </form>
  );
}
