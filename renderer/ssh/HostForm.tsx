import { type SubmitEvent, useState } from "react";
import type { SshHost } from "../../main/protocol/methods/ssh.ts";
import { sshHostName, sshHostSettings } from "../../main/protocol/settings/ssh.ts";
import { useSaveSetting, useSettings } from "../settings/use-settings.ts";
import { Button, Input } from "../ui/controls.tsx";
import { Field } from "../ui/Field.tsx";
import { Callout } from "../ui/feedback.tsx";
import styles from "./ssh.module.css";

const entry = sshHostSettings.extend({ name: sshHostName });

const FIELDS = [
  { key: "name", label: "Name", placeholder: "staging" },
  { key: "host", label: "Address", placeholder: "staging.example.com" },
  { key: "username", label: "User", placeholder: "From your ssh config" },
  { key: "port", label: "Port", placeholder: "22" },
  { key: "keyPath", label: "Key file", placeholder: "Your agent and usual keys" },
  { key: "description", label: "Description", placeholder: "Tells the model what it is for" },
] as const;

/** Edits `host`, or adds one. */
export function HostForm({ host, onClose }: { host?: SshHost; onClose(): void }) {
  const existing = useSettings().values.ssh.hosts;
  const saving = useSaveSetting();
  const [problem, setProblem] = useState<string>();

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const { data, error } = entry.safeParse(valuesOf(event.currentTarget));
    if (error) return setProblem(error.issues[0]?.message);
    const { name, ...value } = data;
    if (!host && Object.hasOwn(existing, name)) return setProblem(`There is already a host named ${name}.`);
    setProblem(undefined);
    saving.mutate({ path: ["ssh", "hosts", name], value }, { onSuccess: onClose });
  }

  const message = problem ?? saving.error?.message;
  return (
    <form className={styles.form} aria-label={host ? `Edit ${host.name}` : "New host"} onSubmit={submit}>
      {FIELDS.map(({ key, label, placeholder }) => (
        <Field key={key} label={label}>
          <Input
            name={key}
            placeholder={placeholder}
            defaultValue={host?.[key]}
            required={key === "name"}
            // Rules refer to a host by its name.
            readOnly={key === "name" && host !== undefined}
            autoFocus={key === (host ? "host" : "name")}
          />
        </Field>
      ))}
      {message && (
        <Callout level="error" role="alert">
          {message}
        </Callout>
      )}
      <footer>
        <Button variant="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="primary" type="submit" disabled={saving.isPending}>
          Save host
        </Button>
      </footer>
    </form>
  );
}

function valuesOf(form: HTMLFormElement) {
  const typed = [...new FormData(form)].map(([key, value]) => [key, String(value).trim()]);
  const filled = typed.filter(([, text]) => text).map(([key, text]) => [key, key === "port" ? Number(text) : text]);
  return Object.fromEntries(filled);
}
