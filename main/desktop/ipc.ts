import { setImmediate as yieldToEvents } from "node:timers/promises";
import { ipcMain, type WebContents } from "electron";
import * as z from "zod";
import type { Host } from "../host/index.ts";
import { CHANNELS, type Outcome } from "../protocol/bridge.ts";
import { messageOf } from "../protocol/errors.ts";
import { desktopMethods } from "../protocol/methods/desktop.ts";
import { dispatch, type HostMethodName, type MethodName, methods } from "../protocol/methods/index.ts";
import { pack } from "../protocol/parcels.ts";
import type { TopicName, Update } from "../protocol/topics.ts";
import type { Log } from "./log.ts";
import type { DesktopHandlers } from "./methods.ts";
import { ORIGIN } from "./pages.ts";

const call = z.object({ method: z.enum(Object.keys(methods) as MethodName[]), params: z.unknown() });
const keyed = z.object({ key: z.int() });
const subscription = keyed.extend({
  topic: z.enum(["app", "conversation", "terminal"] satisfies TopicName[]),
  id: z.string(),
});

type Subscriptions = Map<number, { id: string; started: Promise<() => void> }>;

const byPage = new WeakMap<WebContents, Subscriptions>();

export function showsConversation(page: WebContents, conversationId: string): boolean {
  return [...(byPage.get(page)?.values() ?? [])].some(({ id }) => id === conversationId);
}

export function connectPages(host: Host, desktopHandlers: (page: WebContents) => DesktopHandlers, log: Log): void {
  function subscriptionsOf(page: WebContents): Subscriptions {
    const known = byPage.get(page);
    if (known) return known;
    const subscriptions: Subscriptions = new Map();
    const endAll = () => {
      for (const key of subscriptions.keys()) end(subscriptions, key);
    };
    page.on("did-navigate", endAll).on("render-process-gone", endAll).on("destroyed", endAll);
    byPage.set(page, subscriptions);
    return subscriptions;
  }

  handle(CHANNELS.request, call, ({ method, params }, page) => {
    const answer: Promise<unknown> =
      method in desktopMethods
        ? dispatch(desktopHandlers(page), method as keyof typeof desktopMethods, params)
        : host.request(method as HostMethodName, params as never);
    // Never the parameters, which hold prompts, keys and keystrokes.
    answer.catch((error) => log.write(`${method} failed: ${messageOf(error)}`));
    return answer;
  });
  handle(CHANNELS.subscribe, subscription, async ({ key, topic, id }, page) => {
    const subscriptions = subscriptionsOf(page);
    end(subscriptions, key);
    let sending = Promise.resolve();
    async function send(update: Update<TopicName>): Promise<void> {
      for (const parcel of pack(update)) {
        // A reloaded page counts its keys from 0 again.
        if (subscriptions.get(key)?.started !== started) return;
        page.send(CHANNELS.update, key, parcel);
        await yieldToEvents();
      }
    }
    const started = host.subscribe(topic, id, (update) => {
      sending = sending.then(() => send(update)).catch(log.fault);
    });
    subscriptions.set(key, { id, started });
    await started;
  });
  handle(CHANNELS.unsubscribe, keyed, ({ key }, page) => end(subscriptionsOf(page), key));
}

function end(subscriptions: Subscriptions, key: number): void {
  subscriptions.get(key)?.started.then(
    (unsubscribe) => unsubscribe(),
    () => {},
  );
  subscriptions.delete(key);
}

/** The only use of raw IPC: checks who is asking and what they sent. */
function handle<Payload>(
  channel: string,
  schema: z.ZodType<Payload>,
  act: (payload: Payload, page: WebContents) => unknown,
) {
  ipcMain.handle(channel, async ({ sender, senderFrame }, payload): Promise<Outcome<unknown>> => {
    try {
      if (senderFrame !== sender.mainFrame || senderFrame.origin !== ORIGIN)
        throw new Error("Not one of Belay's pages");
      return { ok: true, value: await act(schema.parse(payload), sender) };
    } catch (error) {
      return { ok: false, message: messageOf(error) };
    }
  });
}
