import type { ImagePart } from "../../main/protocol/messages.ts";
import type { Block, TableBlock } from "../../main/protocol/views/eval.ts";
import { StoredImage } from "../conversation/Content.tsx";
import { Code } from "../highlight/Code.tsx";
import { Markdown } from "../markdown/Markdown.tsx";
import styles from "./eval.module.css";

const NUMBER = /^[-+]?[\d.,]+(e[-+]?\d+)?%?$/i;

interface OutputProps {
  conversationId: string;
  block: Block;
  images: ImagePart[];
}

export function Output({ conversationId, block, images }: OutputProps) {
  switch (block.type) {
    case "json":
      return <Code code={block.text} language="json" className={styles.scrolls} />;
    case "markdown":
      return <Markdown text={block.text} />;
    case "table":
      return <Table {...block} />;
    case "image": {
      const image = images[block.index];
      if (image) return <StoredImage conversationId={conversationId} image={image} />;
      return <div className={styles.caption}>An image appears here when the cell ends.</div>;
    }
    default:
      return (
        <div className={styles.text} data-type={block.type}>
          <pre>{block.text.trimEnd()}</pre>
        </div>
      );
  }
}

function Table({ columns, rows, total }: TableBlock) {
  const isNumeric = columns.map((_, column) => rows.every((row) => !row[column] || NUMBER.test(row[column])));
  const cells = (texts: string[], Tag: "th" | "td") =>
    texts.map((text, column) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a table never changes
      <Tag key={column} data-numeric={isNumeric[column]}>
        {text}
      </Tag>
    ));
  return (
    <div>
      <div className={styles.scrolls}>
        <table className={styles.table}>
          <thead>
            <tr>{cells(columns, "th")}</tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a table never changes
              <tr key={index}>{cells(row, "td")}</tr>
            ))}
          </tbody>
        </table>
      </div>
      {total > rows.length && (
        <div className={styles.caption}>
          The first {rows.length} of {total.toLocaleString("en")} rows
        </div>
      )}
    </div>
  );
}
