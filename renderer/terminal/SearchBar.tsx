import { type ISearchResultChangeEvent, SearchAddon } from "@xterm/addon-search";
import type { Terminal } from "@xterm/xterm";
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { IconButton, Input } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./TerminalPane.module.css";

const MOST_HIGHLIGHTS = 1000;

export function SearchBar({ terminal, onClose }: { terminal: Terminal; onClose(): void }) {
  const search = useRef<SearchAddon>(undefined);
  const [query, setQuery] = useState("");
  const [results, setResults] = useState<ISearchResultChangeEvent>();

  useEffect(() => {
    const addon = new SearchAddon({ highlightLimit: MOST_HIGHLIGHTS });
    terminal.loadAddon(addon);
    addon.onDidChangeResults(setResults);
    search.current = addon;
    return () => addon.dispose();
  }, [terminal]);

  function find(direction: "findPrevious" | "findNext", text = query) {
    const { yellow = "", cursor = "" } = terminal.options.theme ?? {};
    const decorations = {
      matchOverviewRuler: yellow,
      activeMatchBorder: cursor,
      activeMatchColorOverviewRuler: cursor,
    };
    setQuery(text);
    search.current?.[direction](text, { decorations });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    // The newest output is at the bottom, so a search goes upwards.
    if (event.key === "Enter") find(event.shiftKey ? "findNext" : "findPrevious");
  }

  function closeOnEscape(event: KeyboardEvent) {
    if (event.key !== "Escape" || isComposing(event.nativeEvent)) return;
    event.preventDefault();
    event.stopPropagation();
    onClose();
  }

  return (
    <search className={styles.search} onKeyDown={closeOnEscape}>
      <Input
        autoFocus
        aria-label="Find in terminal"
        placeholder="Find"
        value={query}
        onChange={(event) => find("findPrevious", event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span role="status">{query && results && describe(results)}</span>
      <IconButton label="Match above" onClick={() => find("findPrevious")}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Match below" onClick={() => find("findNext")}>
        <ChevronDown />
      </IconButton>
      <IconButton label="Close search" onClick={onClose}>
        <X />
      </IconButton>
    </search>
  );
}

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent): string {
  if (resultCount === 0) return "No match";
  const total = resultCount < MOST_HIGHLIGHTS ? resultCount : `${MOST_HIGHLIGHTS}+`;
  return resultIndex < 0 ? `${total} matches` : `${resultIndex + 1} of ${total}`;
}
