import { MessageSquare } from "lucide-react";
import { useMemo } from "react";
import { ACTION_IDS, ACTIONS, type ActionId, JUMP_ACTIONS } from "../../main/protocol/actions.ts";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { bindings, chordLabel } from "../app/chords.ts";
import { select } from "../app/navigation.ts";
import { isHandled, runAction } from "../app/shortcuts.ts";
import { useHostQuery } from "../host/queries.ts";
import { openSettings } from "../settings/open.ts";
import { TABS, type TabId } from "../settings/tabs.ts";
import { baseName } from "../ui/paths.ts";
import { bestMatches, projectChoices } from "./choices.ts";
import { iconOf } from "./icons.ts";
import { type Choice, Picker } from "./Picker.tsx";

const RECENT_CONVERSATIONS = 3;
const UNLISTED: ActionId[] = ["openPalette", ...JUMP_ACTIONS];

export function Palette({ onClose }: { onClose(): void }) {
  const conversations = useHostQuery("conversations.list", {}).data;
  const projects = useHostQuery("projects.list", {}).data;
  const choices = useMemo(() => {
    const talks = (conversations ?? []).map(conversationChoice);
    return [
      ...talks.slice(0, RECENT_CONVERSATIONS),
      ...actionChoices(),
      ...projectChoices(projects ?? [], select),
      ...settingsChoices(),
      ...talks.slice(RECENT_CONVERSATIONS),
    ];
  }, [conversations, projects]);
  return (
    <Picker
      title="Command palette"
      placeholder="Search actions, conversations, projects and settings"
      search={(query) => bestMatches(choices, query)}
      onClose={onClose}
    />
  );
}

function conversationChoice({ id, project, title }: ConversationSummary): Choice {
  return { key: id, Icon: MessageSquare, label: title, detail: baseName(project), pick: () => select(project, id) };
}

function actionChoices(): Choice[] {
  return ACTION_IDS.filter((id) => !UNLISTED.includes(id) && isHandled(id)).map((id) => ({
    key: `action.${id}`,
    Icon: iconOf(id),
    label: ACTIONS[id].title,
    chord: chordLabel(bindings.get()[id]),
    pick: () => runAction(id),
  }));
}

function settingsChoices(): Choice[] {
  return Object.entries(TABS).map(([id, { label, Icon }]) => ({
    key: `settings.${id}`,
    Icon,
    label,
    detail: "Settings",
    pick: () => openSettings(id as TabId),
  }));
}
