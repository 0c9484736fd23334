import { History } from "lucide-react";
import { focusComposer, type Selection } from "../app/navigation.ts";
import { useHostQuery } from "../host/queries.ts";
import { type Choice, Picker } from "../palette/Picker.tsx";
import { changeDraft, joinDrafts } from "./drafts.ts";

const MOST_LISTED = 50;

export function HistorySearch({ target, onClose }: { target: Selection; onClose(): void }) {
  const { data = [], error } = useHostQuery("prompts.list", { project: target.project });

  function recall(text: string) {
    changeDraft(target, (draft) => joinDrafts(draft, { text, attachments: [] }));
    focusComposer();
  }

  function search(query: string): Choice[] {
    const words = query.toLowerCase().split(/\s+/);
    return data
      .filter((text) => words.every((word) => text.toLowerCase().includes(word)))
      .slice(0, MOST_LISTED)
      .map((text) => ({ key: text, Icon: History, label: text, pick: () => recall(text) }));
  }

  const title = "Search earlier prompts";
  const nothing = data.length > 0 ? undefined : (error?.message ?? "What you send in this project is listed here.");
  return <Picker title={title} placeholder={title} search={search} nothing={nothing} onClose={onClose} />;
}
