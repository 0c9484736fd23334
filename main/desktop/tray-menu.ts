import { dirname } from "node:path";
import type { MenuItemConstructorOptions } from "electron";
import type { Project } from "../protocol/methods/projects.ts";
import type { ActivityEvent } from "../protocol/topics.ts";
import { isQuestion } from "./activity.ts";

const MOST_PROJECTS = 8;
const MAX_LABEL_LENGTH = 48;

export interface TrayActions {
  showQuick(): void;
  showMain(): void;
  openFolders(paths: string[]): void;
  reveal(conversationId: string): void;
  quit(): void;
}

export interface TrayContents {
  running: (ActivityEvent & { title: string })[];
  projects: Project[];
}

export function trayMenu({ running, projects }: TrayContents, actions: TrayActions): MenuItemConstructorOptions[] {
  const needy = running.filter(({ waiting }) => waiting.length > 0);
  const busy = running.filter(({ waiting }) => waiting.length === 0);
  const need = (event: ActivityEvent) => (isQuestion(event) ? "Answer a question" : `Approve ${event.waiting[0]}`);
  const item = (text: string, click: () => void) => ({ label: labelOf(text), click });
  const isAmbiguous = (name: string) => projects.filter((other) => other.name === name).length > 1;
  return [
    item("Quick prompt", () => actions.showQuick()),
    item("Open Belay", () => actions.showMain()),
    ...group(
      "Needs you",
      needy.map((each) => item(`${need(each)}: ${each.title}`, () => actions.reveal(each.id))),
    ),
    ...group(
      "Working",
      busy.map(({ id, title }) => item(title, () => actions.reveal(id))),
    ),
    ...group(
      "Recent projects",
      projects
        .slice(0, MOST_PROJECTS)
        .map(({ name, path }) =>
          item(isAmbiguous(name) ? `${name} (${dirname(path)})` : name, () => actions.openFolders([path])),
        ),
    ),
    { type: "separator" },
    item("Quit Belay", () => actions.quit()),
  ];
}

function group(label: string, items: MenuItemConstructorOptions[]): MenuItemConstructorOptions[] {
  return items.length > 0 ? [{ type: "separator" }, { label, enabled: false }, ...items] : [];
}

/** One short line. A single ampersand would mark the next letter as a key. */
function labelOf(text: string): string {
  const characters = [...text.replace(/[\s\p{Cc}]+/gu, " ")];
  const line = characters.slice(0, MAX_LABEL_LENGTH).join("") + (characters.length > MAX_LABEL_LENGTH ? "…" : "");
  return line.replaceAll("&", "&&");
}
