import { memo } from "react";
import { useHostQuery } from "../host/queries.ts";
import { Callout } from "../ui/feedback.tsx";
import styles from "./App.module.css";

/** What is wrong with the settings or the project's folder. */
export const Problems = memo(function Problems({ project }: { project?: string }) {
  const problems = useHostQuery("settings.problems", { project }).data ?? [];
  const status = useHostQuery("projects.status", { path: project ?? "" }, project !== undefined).data;
  return (
    <div className={styles.problems}>
      {status?.exists === false && (
        <Callout level="error" role="alert">
          The folder <code>{project}</code> is gone. Put it back, or drop it here from its new place.
        </Callout>
      )}
      {problems.map(({ file, message, fatal }) => (
        <Callout key={file + message} level={fatal ? "error" : "warning"} role="alert">
          <code>{file}</code>: {message}
          {fatal && "\nNo turn can start until this file is mended."}
        </Callout>
      ))}
    </div>
  );
});
