import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { spansOf, termsOf } from "../../main/protocol/matching.ts";
import { LONGEST_QUERY, type SearchHit } from "../../main/protocol/methods/history.ts";
import { count } from "../../main/protocol/text.ts";
import { select } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { hostQuery, useHostQuery } from "../host/queries.ts";
import { type Choice, Picker } from "../palette/Picker.tsx";
import { baseName } from "../ui/paths.ts";
import { formatAge } from "../ui/time.ts";
import { findRequest, searchQuery } from "./open.ts";
import styles from "./search.module.css";

export function SearchDialog({ initialQuery }: { initialQuery: string }) {
  const [query, setQuery] = useState(initialQuery.slice(0, LONGEST_QUERY));
  const projects = useHostQuery("projects.list", {}).data;
  const search = useQuery({ ...hostQuery("history.search", { query }), placeholderData: keepPreviousData, gcTime: 0 });
  const hits = search.data?.hits ?? [];

  async function open(hit: SearchHit) {
    const { id, project } = hit.conversation;
    // A project whose folder is gone cannot be opened. Its conversation can be read, and says what to do.
    if (!projects?.some(({ path }) => path === project))
      await request("projects.open", { path: project }).catch(() => {});
    select(project, id);
    if (hit.message) findRequest.set({ conversationId: id, query: hit.message.term, entryId: hit.message.entryId });
  }

  const choices = hits.map(
    (hit): Choice => ({
      key: hit.conversation.id,
      Icon: MessageSquare,
      label: hit.conversation.title,
      shown: <Hit {...hit} words={termsOf(query).words} />,
      pick: () => open(hit),
    }),
  );
  const stale = search.isPending || search.isPlaceholderData;
  const nothing = query.trim() ? "No conversation has all these words. Try fewer." : "No conversations yet.";
  return (
    <Picker
      title="Search all conversations"
      placeholder="Search all conversations: titles, messages and commands"
      initialQuery={initialQuery}
      search={() => choices}
      stale={stale}
      nothing={search.error?.message ?? (stale ? "Searching…" : nothing)}
      footer={search.data?.total ? describe(hits.length, search.data.total) : undefined}
      onQuery={(text) => setQuery(text.slice(0, LONGEST_QUERY))}
      onClose={() => searchQuery.set(null)}
    />
  );
}

function describe(shown: number, total: number): string {
  const all = count(total, "conversation", "conversations");
  return shown < total ? `${shown} of ${all}. Type more to narrow them down.` : all;
}

function Hit({ conversation, message, words }: SearchHit & { words: string[] }) {
  const { title, project, archived, updatedAt } = conversation;
  return (
    <span className={styles.hit}>
      <span className={styles.title}>{marked(title, words)}</span>
      <span className={styles.facts} title={project}>
        {[archived && "Archived", baseName(project), formatAge(Date.now() - updatedAt)].filter(Boolean).join(" · ")}
      </span>
      {message && message.excerpt !== title && <span className={styles.excerpt}>{marked(message.excerpt, words)}</span>}
    </span>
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
