import styles from "./DiffViewer.module.css";

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <>
      {added > 0 && <span className={styles.addedCount}>+{added.toLocaleString()}</span>}
      {removed > 0 && <span className={styles.removedCount}>−{removed.toLocaleString()}</span>}
    </>
  );
}
