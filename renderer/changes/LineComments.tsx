import { Plus, X } from "lucide-react";
import { createContext, type KeyboardEvent, type ReactNode, use, useEffect, useMemo, useRef } from "react";
import { LineExtras } from "../diff/extras.ts";
import { type Line, rowsOf } from "../diff/rows.ts";
import { Visible } from "../highlight/Visible.tsx";
import { IconButton } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./comments.module.css";
import { anchorOf, type Comment, lineKey, lineOf, placeOf } from "./comments.ts";
import { usePane } from "./pane.ts";

export const HunkIndex = createContext(0);

/** The file's comments by the line that each belongs to now. */
const Placed = createContext(new Map<string | undefined, Comment[]>());

const EXTRAS = { Beside, Below };

/** Comments whose line is not in view, or is gone, come first, so that none is sent unseen. */
export function WithComments({ path, children }: { path: string; children: ReactNode }) {
  const { review, comments } = usePane();
  const { hunks, hidesWhitespace, isKept } = review;
  const own = comments.all.filter((comment) => comment.path === path);
  const hasAny = own.length > 0;
  const lines = useMemo(
    () => (hasAny ? hunks.map((hunk) => rowsOf(hunk, hidesWhitespace).lines) : []),
    [hunks, hidesWhitespace, hasAny],
  );
  const inView = lines.filter((each, at) => !isKept(hunks[at]) && each.some(({ change }) => change !== "none")).flat();
  const placed = Map.groupBy(own, (comment) => {
    const line = lineOf(comment, inView);
    return line && lineKey(line);
  });
  const isLoading = !review.shown && !review.error && !review.folded && !review.file?.unsaved;
  return (
    <LineExtras value={EXTRAS}>
      <Placed value={placed}>
        <div className={styles.loose}>
          {!isLoading && placed.get(undefined)?.map((comment) => <CommentBox key={comment.id} comment={comment} />)}
        </div>
        {children}
      </Placed>
    </LineExtras>
  );
}

function Beside({ line }: { line: Line }) {
  const { review, comments } = usePane();
  const hunk = use(HunkIndex);
  const button = useRef<HTMLButtonElement>(null);
  const isCurrent = review.line === lineKey(line);
  useEffect(() => {
    if (isCurrent) button.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);

  function comment() {
    review.goToHunk(hunk, lineKey(line));
    if (review.file) comments.open(review.file.path, line);
  }

  const label = line.newNumber ? `Comment on line ${line.newNumber}` : `Comment on removed line ${line.oldNumber}`;
  return (
    <button
      ref={button}
      type="button"
      tabIndex={-1}
      className={styles.add}
      aria-label={label}
      aria-current={isCurrent}
      onClick={comment}
    >
      <Plus />
    </button>
  );
}

function Below({ line }: { line: Line }) {
  return use(Placed)
    .get(lineKey(line))
    ?.map((comment) => <CommentBox key={comment.id} comment={comment} number={anchorOf(line).number} />);
}

/** Saved at every key, so there is nothing to confirm. `number` is that of the line it stands under, if any. */
export function CommentBox({ comment, number }: { comment: Comment; number?: number }) {
  const { comments, focus } = usePane();
  const box = useRef<HTMLTextAreaElement>(null);
  const isEditing = comments.editing === comment.id;
  useEffect(() => {
    if (!isEditing || !box.current || document.activeElement === box.current) return;
    box.current.focus();
    box.current.selectionStart = box.current.value.length;
  }, [isEditing]);

  useEffect(() => {
    if (number !== undefined && number !== comment.number) comments.renumber(comment.id, number);
  });

  function finishOnKey(event: KeyboardEvent) {
    const finishes = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!finishes || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    focus();
  }

  function remove() {
    comments.remove([comment.id]);
    focus();
  }

  return (
    <div className={styles.comment}>
      {number === undefined && (
        <code>
          <Visible text={`${placeOf(comment)}  ${comment.quote.trim()}`} />
        </code>
      )}
      <textarea
        ref={box}
        aria-label={`Comment on ${placeOf(comment)}`}
        placeholder="What should the agent change here?"
        value={comment.text}
        onChange={(event) => comments.write(comment.id, event.target.value)}
        onFocus={() => comments.setEditing(comment.id)}
        onBlur={() => comments.close(comment)}
        onKeyDown={finishOnKey}
      />
      <IconButton label="Delete the comment" onClick={remove}>
        <X />
      </IconButton>
    </div>
  );
}
