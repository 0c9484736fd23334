import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Params } from "../../main/protocol/methods/index.ts";
import { UNDO_ACTIONS, type UndoFile, type UndoPreview } from "../../main/protocol/methods/undo.ts";
import { SOURCE_NAMES } from "../changes/files.ts";
import { DiffViewer } from "../diff/DiffViewer.tsx";
import { Visible } from "../highlight/Visible.tsx";
import { hostQuery } from "../host/queries.ts";
import { Callout, Spinner } from "../ui/feedback.tsx";
import styles from "./undo.module.css";

const MOST_SHOWN = 300;

const QUESTIONS = {
  overlap: "Changed since, in the same place. Including it discards that part.",
  uncertain: "This change may be yours: it was made while a command ran.",
};

const PARTLY = "A part may be yours, made while a command ran. That part stays unless you include it.";

interface PreviewProps {
  preview: UndoPreview;
  include: string[];
  onInclude(paths: string[]): void;
  /** When given, each file opens into its diff. */
  range?: Params<"undo.preview">;
}

export function Preview({ preview: { files, irreversible }, include, onInclude, range }: PreviewProps) {
  const asked = files.filter(({ question }) => question).map(({ path }) => path);
  const shown = [...files.filter(({ question }) => question), ...files.filter(({ question }) => !question)].slice(
    0,
    MOST_SHOWN,
  );
  const setIncluded = (path: string, on: boolean) =>
    onInclude(on ? [...include, path] : include.filter((each) => each !== path));
  return (
    <div className={styles.preview}>
      {files.length === 0 && <p className={styles.quiet}>No file would change.</p>}
      {asked.length > 1 && (
        <label className={styles.choice}>
          <input
            type="checkbox"
            checked={include.length === asked.length}
            onChange={({ target }) => onInclude(target.checked ? asked : [])}
          />
          Include all {asked.length} files in question
        </label>
      )}
      {files.length > 0 && (
        <ul aria-label="Files" className={styles.files}>
          {shown.map((file) => (
            <Row
              key={file.path}
              file={file}
              range={range}
              included={include.includes(file.path)}
              onInclude={setIncluded}
            />
          ))}
        </ul>
      )}
      {files.length > shown.length && <p className={styles.quiet}>And {files.length - shown.length} more.</p>}
      {irreversible.length > 0 && (
        <Callout level="warning">{["Cannot be undone:", ...irreversible.slice(0, MOST_SHOWN)].join("\n")}</Callout>
      )}
    </div>
  );
}

interface RowProps extends Pick<PreviewProps, "range"> {
  file: UndoFile;
  included: boolean;
  onInclude(path: string, on: boolean): void;
}

function Row({ file: { path, action, sources, mixed, question, partly }, range, included, onInclude }: RowProps) {
  const [open, setOpen] = useState(false);
  const stays = question && !partly && !included;
  return (
    <li>
      <button
        type="button"
        className={styles.row}
        aria-expanded={open}
        disabled={!range}
        onClick={() => setOpen(!open)}
      >
        {range && (open ? <ChevronDown /> : <ChevronRight />)}
        <span className={styles.path}>
          <Visible text={path} />
        </span>
        <span className={styles.quiet}>
          {[
            ...sources.map((source) => `by ${SOURCE_NAMES[source][0]}`),
            ...(mixed && !question ? ["your edits stay"] : []),
          ].join(" · ")}
        </span>
        <span className={styles.action} data-action={stays ? "keep" : action}>
          {stays ? "Leave" : UNDO_ACTIONS[action]}
        </span>
      </button>
      {question && (
        <div className={styles.question}>
          <span>{partly ? PARTLY : QUESTIONS[question]}</span>
          <label className={styles.choice}>
            <input
              type="checkbox"
              aria-label={`Include ${path}`}
              checked={included}
              onChange={({ target }) => onInclude(path, target.checked)}
            />
            Include
          </label>
        </div>
      )}
      {open && range && <FileDiff {...range} path={path} included={included} />}
    </li>
  );
}

function FileDiff(params: Params<"undo.diff">) {
  const { data, error } = useQuery({ ...hostQuery("undo.diff", params), gcTime: 0 });
  return (
    <div className={styles.diff}>
      {error && <Callout level="error">{error.message}</Callout>}
      {!data && !error && <Spinner label="Loading the diff" />}
      {data?.hunks.length === 0 && <p className={styles.quiet}>There are no lines to show.</p>}
      {data && data.hunks.length > 0 && <DiffViewer view={{ kind: "diff", files: [data] }} />}
    </div>
  );
}
