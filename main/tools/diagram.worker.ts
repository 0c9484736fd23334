import { renderMermaidASCII } from "beautiful-mermaid";
import mermaid from "mermaid";
import { serveJobs } from "../system/worker-jobs.ts";

const DRAWABLE = /^(flowchart|state|sequence|class|er$|xychart)/;
/** A label, or else a semicolon or an arrow. */
const TOKENS = /"[^"]*"|\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|(;)|(<?[-=][-=.]+>?(?:\|[^|\n]*\|)?)/g;

/** The drawing library needs a flowchart's statements on lines of their own, with spaces around arrows. */
function spacedOut(flowchart: string): string {
  return flowchart.replace(TOKENS, (token, semicolon, arrow) => (semicolon ? "\n" : arrow ? ` ${arrow} ` : token));
}

async function draw(source: string): Promise<string> {
  // The drawing library passes over what it cannot read, so Mermaid's own parser is the judge.
  const { diagramType } = await mermaid.parse(source);
  if (!DRAWABLE.test(diagramType)) {
    return `The diagram is valid, but a ${diagramType} cannot be drawn as text. A mermaid fence in a reply will show it.`;
  }
  const lines = diagramType.startsWith("flowchart") ? spacedOut(source) : source;
  return renderMermaidASCII(lines, { colorMode: "none", paddingY: 3, boxBorderPadding: 0 }).replace(/ +$/gm, "");
}

const jobs = { draw };

export type Jobs = typeof jobs;

serveJobs(jobs);
