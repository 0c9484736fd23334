import { createContext, memo, type ReactNode, use } from "react";
import styles from "./files.module.css";
import { openFile } from "./open.ts";
import { type FileSpot, referencesIn } from "./references.ts";

/** A link cannot hold another. */
export const InsideLink = createContext(false);

/** The tooltip is always the real path. */
export function FileLink({ spot, children }: { spot: FileSpot; children: ReactNode }) {
  if (use(InsideLink)) return children;
  const place = spot.line ? `${spot.path}:${spot.line}` : spot.path;
  return (
    <a
      href={`#${encodeURIComponent(place.toWellFormed())}`}
      className={styles.link}
      title={`Open ${place}`}
      draggable={false}
      onAuxClick={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault();
        event.stopPropagation();
        void openFile(spot);
      }}
    >
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}

/** `text` with each `file:line` as a link, and the rest as `plain` makes it. */
export function linked(text: string, plain: (text: string) => ReactNode = String): ReactNode[] {
  let done = 0;
  const nodes = referencesIn(text).flatMap((reference) => {
    const before = plain(text.slice(done, reference.start));
    done = reference.end;
    return [
      before,
      <FileLink key={reference.start} spot={reference}>
        {text.slice(reference.start, reference.end)}
      </FileLink>,
    ];
  });
  return [...nodes, plain(text.slice(done))];
}

/** For a long text, which is then searched once and not at each render. */
export const LinkedText = memo(function LinkedText({ text }: { text: string }) {
  return linked(text);
});
