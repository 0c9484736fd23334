import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { spansOf, termsOf } from "../../main/protocol/matching.ts";
import { LONGEST_QUERY, type SearchHit } from "../../main/protocol/methods/history.ts";
import { count } from "../../main/protocol/text.ts";
import { select } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { hostQuery, useHostQuery } from "../host/queries.ts";
import { Input } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Callout } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import { baseName } from "../ui/paths.ts";
import popup from "../ui/popup.module.css";
import { formatAge } from "../ui/time.ts";
import { findRequest, searchQuery } from "./open.ts";
import styles from "./search.module.css";

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const close = () => searchQuery.set(null);

export function SearchDialog({ initialQuery }: { initialQuery: string }) {
  const listId = useId();
  const [query, setQuery] = useState(initialQuery.slice(0, LONGEST_QUERY));
  const [chosen, setChosen] = useState(0);
  const projects = useHostQuery("projects.list", {}).data;
  const search = useQuery({ ...hostQuery("history.search", { query }), placeholderData: keepPreviousData, gcTime: 0 });
  const hits = search.data?.hits ?? [];

  async function open(hit: SearchHit | undefined) {
    if (!hit) return;
    const { id, project } = hit.conversation;
    // A project whose folder is gone cannot be opened. Its conversation can be read, and says what to do.
    if (!projects?.some(({ path }) => path === project))
      await request("projects.open", { path: project }).catch(() => {});
    close();
    select(project, id);
    if (hit.message) findRequest.set({ conversationId: id, query: hit.message.term, entryId: hit.message.entryId });
  }

  async function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (isComposing(event.nativeEvent) || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) return setChosen((chosen + step + hits.length) % Math.max(hits.length, 1));
    // The list on screen may still be that of an earlier query.
    const { data } = search.isFetching ? await search.refetch({ cancelRefetch: false }) : search;
    await open(data?.hits[chosen]);
  }

  return (
    <Dialog title="Search conversations" className={styles.dialog} onClose={close}>
      <Input
        autoFocus
        role="combobox"
        aria-label="Search all conversations"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={hits[chosen] && `${listId}-${chosen}`}
        placeholder="Words from a title, a message or a command"
        maxLength={LONGEST_QUERY}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
      />
      {search.error && <Callout level="error">{search.error.message}</Callout>}
      <div id={listId} role="listbox" aria-label="Conversations" className={styles.hits}>
        {hits.map((hit, index) => (
          <button
            key={hit.conversation.id}
            ref={index === chosen ? bringIntoView : undefined}
            id={`${listId}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === chosen}
            data-highlighted={index === chosen || undefined}
            className={`${popup.item} ${styles.hit}`}
            onMouseMove={() => setChosen(index)}
            onClick={() => open(hit)}
          >
            <Hit {...hit} words={termsOf(query).words} />
          </button>
        ))}
      </div>
      <p role="status" className={styles.total}>
        {search.data && !search.isPlaceholderData ? describe(query, hits.length, search.data.total) : "Searching…"}
      </p>
    </Dialog>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function describe(query: string, shown: number, total: number): string {
  if (total === 0) return query.trim() ? "No conversation has all these words. Try fewer." : "No conversations yet.";
  const all = count(total, "conversation", "conversations");
  return shown < total ? `${shown} of ${all}. Type more to narrow them down.` : all;
}

function Hit({ conversation, message, words }: SearchHit & { words: string[] }) {
  const { title, project, archived, updatedAt } = conversation;
  return (
    <>
      <span className={styles.title}>{marked(title, words)}</span>
      <span className={styles.facts} title={project}>
        {[archived && "Archived", baseName(project), formatAge(Date.now() - updatedAt)].filter(Boolean).join(" · ")}
      </span>
      {message && message.excerpt !== title && <span className={styles.excerpt}>{marked(message.excerpt, words)}</span>}
    </>
  );
}

function marked(text: string, words: string[]): ReactNode[] {
  const pieces: ReactNode[] = [];
  let done = 0;
  for (const { start, end } of words.flatMap((word) => [...spansOf(word, text)]).sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    pieces.push(text.slice(done, start), <mark key={start}>{text.slice(start, end)}</mark>);
    done = end;
  }
  return [...pieces, text.slice(done)];
}
