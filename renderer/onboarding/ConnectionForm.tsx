import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type KeyboardEvent, type SubmitEvent, useState } from "react";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import { type Connection, ConnectionFields } from "./ConnectionFields.tsx";
import { ModelChoice } from "./ModelChoice.tsx";
import styles from "./onboarding.module.css";
import { CUSTOM, type Source } from "./sources.ts";

export interface SetupProps {
  /** There is no default model yet, so the one picked here becomes it. */
  isFirst?: boolean;
  onPick(model: string): void;
}

interface ConnectionFormProps extends SetupProps {
  source: Source;
  takenIds: string[];
}

function trimmed({ id, api, baseUrl, apiKey }: Connection) {
  return { id: id.trim(), api, baseUrl: baseUrl.trim(), apiKey: apiKey.trim() || undefined };
}

function ignoreComposingEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && isComposing(event.nativeEvent)) event.preventDefault();
}

export function ConnectionForm({ source, takenIds, isFirst, onPick }: ConnectionFormProps) {
  const [connection, setConnection] = useState<Connection>({ ...source, id: source.id || "custom", apiKey: "" });
  const [usesSaved, setUsesSaved] = useState(Boolean(source.ready));
  const draft = trimmed(connection);
  const test = useMutation({
    mutationFn: () => (usesSaved ? request("providers.models", { id: source.id }) : request("providers.test", draft)),
  });

  async function save(modelId: string, makesDefault: boolean) {
    if (source === CUSTOM && takenIds.includes(draft.id)) {
      throw new Error(`There is already a provider named ${draft.id}. Give this one another name.`);
    }
    const model = `${draft.id}/${modelId}`;
    if (!usesSaved) await request("providers.save", draft);
    if (makesDefault) await request("providers.setDefaultModel", { model });
    onPick(model);
  }

  function change(changes: Partial<Connection>) {
    setConnection({ ...connection, ...changes });
    setUsesSaved(false);
    test.reset();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    test.mutate();
  }

  return (
    <>
      <form className={styles.form} onSubmit={submit} onKeyDown={ignoreComposingEnter}>
        {usesSaved ? (
          <SavedDetails source={source} onChange={() => change({})} />
        ) : (
          <ConnectionFields source={source} connection={connection} onChange={change} />
        )}
        <div className={styles.actions}>
          <Button type="submit" variant={test.isSuccess ? "normal" : "primary"}>
            Test connection
          </Button>
          <span className={styles.outcome} role="status">
            {test.isPending && (
              <>
                <Spinner /> Connecting…
              </>
            )}
            {test.isSuccess && (
              <>
                <Check /> Connected
              </>
            )}
          </span>
        </div>
        {test.error && (
          <Callout level="error" role="alert">
            {test.error.message}
          </Callout>
        )}
      </form>
      {/* After a failure too: a server may answer prompts and yet list no models. */}
      {(test.isSuccess || test.isError) && <ModelChoice models={test.data ?? []} isFirst={isFirst} onSave={save} />}
    </>
  );
}

function SavedDetails({ source, onChange }: { source: Source; onChange(): void }) {
  return (
    <Callout
      level="info"
      action={
        <Button variant="quiet" onClick={onChange}>
          Change
        </Button>
      }
    >
      {source.ready?.keySource === "environment"
        ? `Uses the key in ${source.keyVariable ?? "your environment"}.`
        : `Uses your saved details for ${source.baseUrl}.`}
    </Callout>
  );
}
