import { type ComponentProps, type KeyboardEvent, useEffect, useEffectEvent, useState } from "react";
import { Input } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";

interface DraftInputProps extends ComponentProps<"input"> {
  value: string;
  /** Returns false to refuse the text, which then stays in the field. */
  onCommit(text: string): boolean;
  onDiscard?(): void;
}

/** A text field that is saved on Enter and on leaving it, not at each key. Escape drops what was typed. */
export function DraftInput({ value, onCommit, onDiscard, ...props }: DraftInputProps) {
  const [draft, setDraft] = useState<string>();

  function commit() {
    if (draft !== undefined && onCommit(draft.trim())) setDraft(undefined);
  }

  // A field that is removed while it has the focus gets no blur event.
  const commitOnRemoval = useEffectEvent(commit);
  useEffect(() => () => commitOnRemoval(), []);

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === "Enter") commit();
    if (event.key !== "Escape" || draft === undefined) return;
    event.stopPropagation();
    onDiscard?.();
    setDraft(undefined);
  }

  return (
    <Input
      {...props}
      value={draft ?? value}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={onKeyDown}
    />
  );
}
