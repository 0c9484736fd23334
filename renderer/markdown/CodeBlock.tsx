import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Code } from "../highlight/Code.tsx";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import styles from "./Markdown.module.css";

const CONFIRMATION_MS = 1500;

export function CodeBlock({ code, info = "" }: { code: string; info?: string | undefined }) {
  const [copied, setCopied] = useState(false);
  const [language] = info.split(/[\s,{:]/, 1);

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
      <Code code={code} language={language} />
    </figure>
  );
}
