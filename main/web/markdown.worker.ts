import { NodeHtmlMarkdown } from "node-html-markdown";
import { parse } from "node-html-parser";
import { serveJobs } from "../system/worker-jobs.ts";

const NOT_CONTENT = "script, style, noscript, template, svg, nav, footer, button, [hidden]";

/** The page's main content, with links that can be fetched as they stand. */
function toMarkdown(html: string, url: string): string {
  const page = parse(html, { blockTextElements: { script: true, style: true, noscript: true } });
  const content = page.querySelector("main") ?? page.querySelector("body") ?? page;
  for (const element of content.querySelectorAll(NOT_CONTENT)) element.remove();
  for (const link of content.querySelectorAll("a[href]")) {
    const href = link.getAttribute("href") ?? "";
    const target = href.startsWith("#") ? null : URL.parse(href, url);
    if (target) link.setAttribute("href", target.href);
    else link.removeAttribute("href");
  }
  return NodeHtmlMarkdown.translate(content.toString(), { maxConsecutiveNewlines: 2 });
}

const jobs = { toMarkdown };

export type Jobs = typeof jobs;

serveJobs(jobs);
