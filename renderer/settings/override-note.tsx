import type { ReactNode } from "react";

export function overrideNote(variable: string | undefined): ReactNode {
  return (
    variable && (
      <>
        Set by the environment: <code>{variable}</code>
      </>
    )
  );
}
