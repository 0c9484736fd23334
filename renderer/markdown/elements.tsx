// biome-ignore-all lint/suspicious/noArrayIndexKey: text only grows, so a token's place is its identity
import { decodeHTMLStrict } from "entities/decode";
import { Image } from "lucide-react";
import type { MarkedToken, Token, Tokens } from "marked";
import { memo, type ReactNode } from "react";
import { linked } from "../files/FileLink.tsx";
import { CodeBlock } from "./CodeBlock.tsx";
import { Link } from "./Link.tsx";
import styles from "./Markdown.module.css";

/** Deeper nesting is shown as its source; the browser's layout gives up long before the lexer does. */
const DEEPEST = 24;

export function elements(tokens: Token[], depth = 0): ReactNode[] {
  return tokens.map((token, index) => <Element key={index} token={token as MarkedToken} depth={depth} />);
}

const Element = memo(function Element({ token, depth }: { token: MarkedToken; depth: number }): ReactNode {
  if (depth > DEEPEST) return token.raw;
  const children = "tokens" in token && token.tokens ? elements(token.tokens, depth + 1) : undefined;
  switch (token.type) {
    case "paragraph":
      return <p>{children}</p>;
    case "heading": {
      const Heading = `h${token.depth}` as "h1";
      return <Heading>{children}</Heading>;
    }
    case "blockquote":
      return <blockquote>{children}</blockquote>;
    case "list":
      return <List token={token} depth={depth} />;
    case "list_item":
      return <li>{children}</li>;
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled aria-label={token.checked ? "Done" : "To do"} />;
    case "table":
      return <Table token={token} depth={depth} />;
    case "code":
      return <CodeBlock code={token.text} info={token.lang} isWhole={/(```|~~~)\s*$/.test(token.raw)} />;
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "strong":
      return <strong>{children}</strong>;
    case "em":
      return <em>{children}</em>;
    case "del":
      return <del>{children}</del>;
    case "codespan":
      return <code className={styles.inlineCode}>{linked(token.text)}</code>;
    case "link":
      if (token.autolink) return <Link href={token.href}>{token.text}</Link>;
      return <Link href={decodeHTMLStrict(token.href)}>{children}</Link>;
    case "image":
      return (
        <Link href={decodeHTMLStrict(token.href)}>
          <Image aria-hidden /> {token.text ? children : "Image"}
        </Link>
      );
    case "text":
      return children ?? linked(decodeHTMLStrict(token.text), inPieces);
    case "escape":
    case "html":
      return token.text;
    case "space":
    case "def":
      return null;
  }
});

/** Changing a text node drops the selection in it. In pieces, a growing paragraph changes only its last few words. */
function inPieces(text: string): string[] {
  return text.match(/.{1,40}\S*/gs) ?? [];
}

function List({ token, depth }: { token: Tokens.List; depth: number }) {
  const items = elements(token.items, depth + 1);
  if (!token.ordered) return <ul>{items}</ul>;
  const start = Number(token.start);
  const digits = String(start + items.length - 1).length;
  return (
    <ol start={start} style={{ paddingLeft: `${Math.max(digits, 2) + 1.5}ch` }}>
      {items}
    </ol>
  );
}

function Table({ token, depth }: { token: Tokens.Table; depth: number }) {
  const row = (cells: Tokens.TableCell[], key: number) => (
    <tr key={key}>
      {cells.map(({ header, align, tokens }, index) => {
        const Cell = header ? "th" : "td";
        return (
          <Cell key={index} style={{ textAlign: align ?? "start" }}>
            {elements(tokens, depth + 1)}
          </Cell>
        );
      })}
    </tr>
  );
  return (
    <div className={styles.table}>
      <table>
        <thead>{row(token.header, 0)}</thead>
        <tbody>{token.rows.map(row)}</tbody>
      </table>
    </div>
  );
}
