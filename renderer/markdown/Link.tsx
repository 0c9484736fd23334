import type { MouseEvent, ReactNode } from "react";
import { FileLink, InsideLink } from "../files/FileLink.tsx";
import { referencesIn } from "../files/references.ts";
import { request } from "../host/client.ts";
import { showError } from "../ui/toasts.tsx";

const LONGEST_ADDRESS = 4096;

/** The address as a browser would read it, if it is one that Belay opens. */
export function webAddress(href: string): string | undefined {
  const url = href.length <= LONGEST_ADDRESS && URL.parse(href);
  return url && /^(https?|mailto):$/.test(url.protocol) ? url.href : undefined;
}

/** Opens in the user's browser. The tooltip is always the real address, never the author's title. */
export function Link({ href, children }: { href: string; children: ReactNode }) {
  const url = webAddress(href);
  const [reference] = url ? [] : referencesIn(href.replace(/#L(?=\d)/, ":"));
  if (reference?.start === 0) return <FileLink spot={reference}>{children}</FileLink>;
  if (!url) return <span title={href.slice(0, LONGEST_ADDRESS)}>{children}</span>;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    event.stopPropagation();
    if (event.button <= 1) request("desktop.openLink", { url }).catch(showError);
  };
  return (
    <a href={url} title={url} draggable={false} onClick={open} onAuxClick={open}>
      <InsideLink value>{children}</InsideLink>
    </a>
  );
}
