import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type KeyboardEvent, type RefObject, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { Entry } from "../../main/protocol/entries.ts";
import { fold } from "../../main/protocol/matching.ts";
import { LONGEST_QUERY } from "../../main/protocol/methods/history.ts";
import { focusComposer } from "../app/navigation.ts";
import { historyOf, type Row } from "../conversation/rows.ts";
import { IconButton, Input } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import popup from "../ui/popup.module.css";
import { type Match, paint, reveal } from "./highlights.ts";
import { type FindRequest, findRequest } from "./open.ts";
import { createCounter } from "./row-text.ts";
import styles from "./search.module.css";

interface FindBarProps {
  request: FindRequest;
  entries: Entry[];
  rows: Row[];
  scroller: RefObject<HTMLElement | null>;
  /** The transcript keeps this row mounted and unfolded. */
  onFound(row: number | undefined): void;
  /** Keeps the transcript from following its end. */
  hold(): void;
}

export function FindBar({ request, entries, rows, scroller, onFound, hold }: FindBarProps) {
  const input = useRef<HTMLInputElement>(null);
  const [countIn] = useState(createCounter);
  const [query, setQuery] = useState("");
  const [wanted, setWanted] = useState<Match>({ row: 0, nth: 0 });
  const term = /\S/.test(query) ? fold(query) : "";
  const counts = useMemo(() => rows.map((row) => (term ? countIn(row, term) : 0)), [rows, term, countIn]);
  const total = sum(counts);
  const position = Math.min(sum(counts.slice(0, wanted.row)) + wanted.nth, total - 1);
  // A search hit can lie in what is not shown, such as a link's address. Its message is still the place to go.
  const asked = query === request.query && wanted.row < rows.length ? wanted : undefined;
  const { row, nth = 0 } = matchAt(counts, position) ?? asked ?? {};

  const begin = useEffectEvent(({ query: given, entryId }: FindRequest) => {
    if (given !== undefined) setQuery(given);
    const at = entries.findIndex(({ id }) => id === entryId);
    setWanted({ row: at === -1 ? firstInView(scroller.current) : historyOf(entries.slice(0, at)).rows.length, nth: 0 });
  });

  useEffect(() => {
    begin(request);
    input.current?.focus();
    // A dialog that has just closed, and the composer, take the keyboard first.
    const frame = requestAnimationFrame(() => {
      if (document.activeElement !== input.current) input.current?.focus();
    });
    input.current?.select();
    return () => cancelAnimationFrame(frame);
  }, [request]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `wanted` is new when Enter asks for the same match again
  useEffect(() => {
    if (row === undefined || !scroller.current) return;
    onFound(row);
    const stops = [paint(scroller.current, term, { row, nth }), reveal(scroller.current, term, { row, nth }, hold)];
    return () => {
      onFound(undefined);
      for (const stop of stops) stop();
    };
  }, [term, row, nth, wanted, scroller, onFound, hold]);

  function step(by: number) {
    setWanted(matchAt(counts, (position + by + total) % total) ?? wanted);
  }

  function close() {
    findRequest.set(null);
    focusComposer();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === "Enter" && event.target === input.current) step(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  }

  return (
    <search className={`${popup.popup} ${styles.bar}`} onKeyDown={onKeyDown}>
      <Input
        ref={input}
        aria-label="Find in conversation"
        placeholder="Find"
        maxLength={LONGEST_QUERY}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setWanted({ row: wanted.row, nth: 0 });
        }}
      />
      <span role="status">{term && (total === 0 ? "No match" : `${position + 1} of ${total}`)}</span>
      <IconButton label="Previous match" disabled={total === 0} onClick={() => step(-1)}>
        <ChevronUp />
      </IconButton>
      <IconButton label="Next match" disabled={total === 0} onClick={() => step(1)}>
        <ChevronDown />
      </IconButton>
      <IconButton label="Close find" onClick={close}>
        <X />
      </IconButton>
    </search>
  );
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function matchAt(counts: number[], position: number): Match | undefined {
  let nth = position;
  for (const [row, count] of counts.entries()) {
    if (nth >= 0 && nth < count) return { row, nth };
    nth -= count;
  }
  return undefined;
}

function firstInView(scroller: HTMLElement | null): number {
  const top = scroller?.getBoundingClientRect().top ?? 0;
  const rows = [...(scroller?.querySelectorAll<HTMLElement>("[data-row]") ?? [])];
  return Number(rows.find((row) => row.getBoundingClientRect().bottom > top)?.dataset.row ?? 0);
}
