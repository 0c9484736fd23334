import type { FileMatch } from "../../main/protocol/methods/composer.ts";
import styles from "./files.module.css";

/** A path with its folders dimmed and the matched letters marked. */
export function FileName({ path, indexes }: FileMatch) {
  const nameAt = path.lastIndexOf("/", path.length - 2) + 1;
  const marked = (from: number, to?: number) =>
    Array.from(path.slice(from, to).matchAll(/.\p{M}*/gsu), ({ 0: letter, index }) =>
      indexes.includes(from + index) ? <mark key={index}>{letter}</mark> : letter,
    );
  return (
    <span className={styles.path} title={path}>
      <span className={styles.folders}>{marked(0, nameAt)}</span>
      <span className={styles.name}>{marked(nameAt)}</span>
    </span>
  );
}
