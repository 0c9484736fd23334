import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type KeyboardEvent, type SubmitEvent, useState } from "react";
import type { ModelInfo } from "../../main/protocol/methods/providers.ts";
import { Button, Input } from "../ui/controls.tsx";
import { Field } from "../ui/Field.tsx";
import { Callout } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./onboarding.module.css";

interface ModelChoiceProps {
  models: ModelInfo[];
  isFirst?: boolean;
  onSave(modelId: string, makesDefault: boolean): Promise<void>;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** What is typed narrows the server's list, and is itself taken as an id. */
export function ModelChoice({ models, isFirst, onSave }: ModelChoiceProps) {
  const [value, setValue] = useState(models.length === 1 ? (models[0]?.id ?? "") : "");
  const [typed, setTyped] = useState("");
  const [makesDefault, setMakesDefault] = useState(true);
  const chosen = value.trim();
  const save = useMutation({ mutationFn: () => onSave(chosen, makesDefault) });
  const matches = models.filter(({ id }) => id.toLowerCase().includes(typed.trim().toLowerCase()));

  function type(text: string) {
    setTyped(text);
    setValue(text);
  }

  /** Half a name is a search, so Enter completes it before it saves. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    if (isComposing(event.nativeEvent)) return event.preventDefault();
    if (!matches[0] || matches.some(({ id }) => id === chosen)) return;
    event.preventDefault();
    setValue(matches[0].id);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    save.mutate();
  }

  return (
    <form ref={reveal} className={styles.form} onSubmit={submit}>
      <Field label="Model">
        <Input
          value={value}
          placeholder={models.length > 0 ? "Pick one below, or type its id" : "Type its id"}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </Field>
      {matches.length > 0 && (
        <div className={styles.models} role="radiogroup" aria-label="Offered by the server">
          {matches.map(({ id }) => (
            <label key={id}>
              <input type="radio" name="model" checked={id === chosen} onChange={() => setValue(id)} />
              {id}
              {id === chosen && <Check />}
            </label>
          ))}
        </div>
      )}
      {save.error && (
        <Callout level="error" role="alert">
          {save.error.message}
        </Callout>
      )}
      <div className={styles.actions}>
        {!isFirst && (
          <label className={styles.option}>
            <input type="checkbox" checked={makesDefault} onChange={() => setMakesDefault(!makesDefault)} />
            Use for new conversations
          </label>
        )}
        <Button type="submit" variant="primary" className={styles.save} disabled={!chosen || save.isPending}>
          Save
        </Button>
      </div>
    </form>
  );
}
