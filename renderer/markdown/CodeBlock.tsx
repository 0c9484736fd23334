import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Code } from "../highlight/Code.tsx";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import styles from "./Markdown.module.css";

const CONFIRMATION_MS = 1500;

const Diagram = deferred(async () => (await import("./Diagram.tsx")).Diagram);

interface CodeBlockProps {
  code: string;
  info?: string | undefined;
  /** Its closing fence has arrived. */
  isWhole?: boolean;
}

export function CodeBlock({ code, info = "", isWhole }: CodeBlockProps) {
  const [copied, setCopied] = useState(false);
  const [language] = info.split(/[\s,{:]/, 1);

  const source = <Code code={code} language={language} />;

  async function copy() {
    await request("desktop.copy", { text: code });
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  }

  return (
    <figure className={styles.codeBlock}>
      <figcaption>
        <span>{language || "text"}</span>
        <IconButton label={copied ? "Copied" : "Copy code"} onClick={copy}>
          {copied ? <Check /> : <Copy />}
        </IconButton>
      </figcaption>
      {isWhole && language?.toLowerCase() === "mermaid" ? <Diagram source={code}>{source}</Diagram> : source}
    </figure>
  );
}
