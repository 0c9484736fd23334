import { basename } from "node:path";
import { app, BrowserWindow, Notification } from "electron";
import type { Host } from "../host/index.ts";
import type { WaitingEvent } from "../protocol/topics.ts";

interface Waiting {
  count: number;
  /** Held here, because a collected notification no longer reports its click. */
  notification: Notification | undefined;
}

/** Counts the waiting approvals on the app's icon, and tells of those that the user cannot see. */
export function announceApprovals(host: Host, showWindow: () => Promise<void>): void {
  const conversations = new Map<string, Waiting>();

  function notify({ conversationId, project, tools }: WaitingEvent): Notification {
    // Not the command: it may hold a secret, and notifications show on a locked screen.
    const body = `${tools[0]} is waiting in ${basename(project)}.`;
    const notification = new Notification({ title: "Belay needs your approval", body });
    notification.on("click", async () => {
      await showWindow();
      await host.request("projects.show", { path: project, conversationId }).catch(console.error);
    });
    notification.show();
    return notification;
  }

  function update(event: WaitingEvent): void {
    const count = event.tools.length;
    let notification = conversations.get(event.conversationId)?.notification;
    if (count === 0) {
      notification?.close();
      conversations.delete(event.conversationId);
    } else {
      const isSeen = event.inView && BrowserWindow.getFocusedWindow() !== null;
      if (!isSeen && Notification.isSupported()) notification ??= notify(event);
      conversations.set(event.conversationId, { count, notification });
    }
    const total = [...conversations.values()].reduce((sum, waiting) => sum + waiting.count, 0);
    app.setBadgeCount(total);
    // Windows and most Linux desktops have no badge. On macOS this would bounce the Dock icon without end.
    if (process.platform === "darwin") return;
    for (const window of BrowserWindow.getAllWindows()) window.flashFrame(total > 0 && !window.isFocused());
  }

  void host.subscribe("waiting", "", (published) => {
    if ("events" in published) published.events.forEach(update);
  });
}
