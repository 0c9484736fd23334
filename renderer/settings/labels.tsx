import type { ReactNode } from "react";
import type { Field } from "../../main/protocol/settings/fields.ts";

/** The schema's title, or else the key in words: `idleTimeout` reads "Idle timeout". */
export function labelOf({ title, path }: Field): string {
  const words = (path.at(-1) ?? "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return title ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function overrideNote(variable: string | undefined): ReactNode {
  return (
    variable && (
      <>
        Set by the environment: <code>{variable}</code>
      </>
    )
  );
}
