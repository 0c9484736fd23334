import { useQuery } from "@tanstack/react-query";
import mermaid from "mermaid";
import { type ReactNode, useSyncExternalStore } from "react";
import styles from "./Markdown.module.css";

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
let serial = 0;

function onSchemeChange(listener: () => void) {
  darkScheme.addEventListener("change", listener);
  return () => darkScheme.removeEventListener("change", listener);
}

async function draw(source: string, isDark: boolean) {
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: isDark ? "dark" : "neutral",
    // An image cannot load the app's own fonts.
    fontFamily: "system-ui, sans-serif",
  });
  const { svg } = await mermaid.render(`diagram${serial++}`, source);
  const [, , width, height] = /viewBox="([^"]*)"/.exec(svg)?.[1]?.split(" ") ?? [];
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height };
}

/** Shown as an image, in which nothing can run or load. Until then, and if it does not parse, `children` stand in. */
export function Diagram({ source, children }: { source: string; children: ReactNode }) {
  const isDark = useSyncExternalStore(onSchemeChange, () => darkScheme.matches);
  const { data, error } = useQuery({ queryKey: ["diagram", source, isDark], queryFn: () => draw(source, isDark) });
  if (data) return <img className={styles.diagram} alt={`Diagram: ${source}`} {...data} />;
  return (
    <>
      {children}
      {error && <p className={styles.diagramError}>{error.message.split("\n", 1)}</p>}
    </>
  );
}
