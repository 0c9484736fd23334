import { useState } from "react";
import type { Line } from "../diff/rows.ts";
import { useStore } from "../ui/store.ts";
import { anchorOf, type Comment, commentsOf } from "./comments.ts";
import type { Source } from "./source.ts";

export type Comments = ReturnType<typeof useComments>;

export function useComments({ project, conversationId }: Source) {
  const store = commentsOf(conversationId ?? project);
  const all = useStore(store);
  const [editing, setEditing] = useState<string>();
  const remove = (ids: string[]) => store.set(store.get().filter(({ id }) => !ids.includes(id)));

  /** Opens the line's comment, which is made if it has none. */
  function open(path: string, line: Line): void {
    const anchor = anchorOf(line);
    const isOnLine = (other: Comment) =>
      other.path === path && other.side === anchor.side && other.number === anchor.number;
    const existing = all.find((other) => isOnLine(other) && other.quote === anchor.quote);
    const comment = existing ?? { id: crypto.randomUUID(), path, ...anchor, text: "" };
    if (!existing) store.set([...store.get(), comment]);
    setEditing(comment.id);
  }

  function close({ id, text }: Comment): void {
    setEditing((current) => (current === id ? undefined : current));
    if (text.trim() === "") remove([id]);
  }

  /** Keeps the number that the agent will be told in step with the line. */
  function renumber(id: string, number: number): void {
    store.set(store.get().map((each) => (each.id === id ? { ...each, number } : each)));
  }

  const write = (id: string, text: string) =>
    store.set(store.get().map((each) => (each.id === id ? { ...each, text } : each)));
  return {
    all,
    written: all.filter(({ text }) => text.trim() !== ""),
    editing,
    setEditing,
    open,
    close,
    write,
    renumber,
    remove,
  };
}
