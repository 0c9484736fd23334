import { basename } from "node:path";
import { app, BrowserWindow, Notification } from "electron";
import type { ActivityEvent } from "../protocol/topics.ts";
import { type Activity, isQuestion } from "./activity.ts";
import { showsConversation } from "./ipc.ts";

interface News {
  title: string;
  body: string;
}

/** Held here, because a collected notification no longer reports its click. */
const shown = new Map<string, Notification>();

/** Takes the place of the last notification on the same subject. */
export function notify(subject: string, { title, body }: News, onClick: () => void): void {
  withdraw(subject);
  if (!Notification.isSupported()) return;
  // Linux desktops read markup in the body, where a folder's name goes.
  const text = process.platform === "linux" ? body.replace(/</g, "‹").replace(/>/g, "›") : body;
  const notification = new Notification({ title, body: text }).on("click", onClick);
  shown.set(subject, notification);
  notification.show();
}

function withdraw(subject: string): void {
  shown.get(subject)?.close();
  shown.delete(subject);
}

/** No command, prompt or reply: they may hold a secret, and notifications show on a locked screen. */
function newsOf(event: ActivityEvent): News | undefined {
  const where = basename(event.project);
  const [tool] = event.waiting;
  if (isQuestion(event)) return { title: "Belay has a question", body: `It waits for your answer in ${where}.` };
  if (tool) return { title: "Belay needs your approval", body: `${tool} is waiting in ${where}.` };
  if (event.outcome === "finished") return { title: "Belay has finished", body: `The answer is ready in ${where}.` };
  if (event.outcome === "failed") return { title: "Belay could not finish", body: `A turn failed in ${where}.` };
  return undefined;
}

function isInSight(id: string): boolean {
  const window = BrowserWindow.getFocusedWindow();
  return window?.isVisible() === true && showsConversation(window.webContents, id);
}

/** Counts what waits for the user on the app's icon, and tells of what happens where they cannot see it. */
export function announceActivity(activity: Activity, isWanted: () => boolean, reveal: (id: string) => void): void {
  const told = new Map<string, string | undefined>();
  activity.on("change", (event) => {
    const { id } = event;
    const news = newsOf(event);
    showBadge(activity.waitingCount);
    if (told.get(id) === news?.title) return;
    told.set(id, news?.title);
    if (news && isWanted() && !isInSight(id)) notify(id, news, () => reveal(id));
    else withdraw(id);
    if (!event.running) told.delete(id);
  });
}

function showBadge(count: number): void {
  app.setBadgeCount(count);
  // Windows and most Linux desktops have no badge. On macOS this would bounce the Dock icon without end.
  if (process.platform === "darwin") return;
  for (const window of BrowserWindow.getAllWindows()) window.flashFrame(count > 0 && !window.isFocused());
}
