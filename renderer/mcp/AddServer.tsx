import { type KeyboardEvent, type SubmitEvent, useState } from "react";
import { isAddress } from "../../main/protocol/methods/mcp.ts";
import { useHostMutation } from "../host/queries.ts";
import { Button, Input, TextArea } from "../ui/controls.tsx";
import { Field } from "../ui/Field.tsx";
import { Callout } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./mcp.module.css";

export function AddServer({ onDone }: { onDone(): void }) {
  const [server, setServer] = useState({ name: "", target: "", variables: "" });
  const adding = useHostMutation("mcp.add");
  const isRemote = isAddress(server.target);
  const bind = (key: keyof typeof server) => ({
    value: server[key],
    onChange: (event: { target: { value: string } }) => setServer({ ...server, [key]: event.target.value }),
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    adding.mutate(server, { onSuccess: onDone });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" && isComposing(event.nativeEvent)) event.preventDefault();
  }

  return (
    <form className={styles.form} aria-label="New server" onSubmit={submit} onKeyDown={onKeyDown}>
      <Field label="Name">
        <Input autoFocus placeholder="tracker" {...bind("name")} />
      </Field>
      <Field label="Command or URL">
        <Input placeholder="npx -y some-server, or https://example.com/mcp" {...bind("target")} />
      </Field>
      <Field label={isRemote ? "Headers" : "Environment variables"}>
        <TextArea
          spellCheck={false}
          placeholder={`${isRemote ? "Authorization: Bearer " : "API_KEY="}\${MY_KEY}\nOptional, one on each line`}
          {...bind("variables")}
        />
      </Field>
      {adding.error && (
        <Callout level="error" role="alert">
          {adding.error.message}
        </Callout>
      )}
      <footer>
        <Button variant="quiet" onClick={onDone}>
          Cancel
        </Button>
        <Button variant="primary" type="submit" disabled={adding.isPending}>
          Add
        </Button>
      </footer>
    </form>
  );
}
