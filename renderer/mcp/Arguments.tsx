import { Fragment } from "react";
import { Visible } from "../highlight/Visible.tsx";
import styles from "./mcp.module.css";

/** All that a call would send. Text keeps its own lines, since it is often a query or a message. */
export function Arguments({ values }: { values: Record<string, unknown> }) {
  const entries = Object.entries(values);
  if (entries.length === 0) return <p className={styles.arguments}>No arguments</p>;
  return (
    <dl className={styles.arguments}>
      {entries.map(([name, value]) => (
        <Fragment key={name}>
          <dt>
            <Visible text={name} />
          </dt>
          <dd>
            <Visible text={typeof value === "string" && value ? value : JSON.stringify(value, null, 2)} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
