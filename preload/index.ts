import { contextBridge, ipcRenderer, webUtils } from "electron";
import { type Bridge, CHANNELS, type Outcome } from "../main/protocol/bridge.ts";
import type { ShellEvent } from "../main/protocol/methods/desktop.ts";

const listeners = new Map<number, (parcel: string) => void>();
let nextKey = 0;

ipcRenderer.on(CHANNELS.update, (_event, key: number, parcel: string) => listeners.get(key)?.(parcel));

const early: ShellEvent[] = [];
let onShellEvent = (event: ShellEvent) => void early.push(event);

ipcRenderer.on(CHANNELS.shell, (_event, event: ShellEvent) => onShellEvent(event));

const bridge: Bridge = {
  platform: process.platform,
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, { method, params }),
  subscribe(topic, id, onParcel, onError) {
    const key = nextKey++;
    listeners.set(key, onParcel);
    void ipcRenderer.invoke(CHANNELS.subscribe, { key, topic, id }).then((outcome: Outcome<void>) => {
      if (!outcome.ok && listeners.delete(key)) onError(outcome.message);
    });
    return () => {
      if (listeners.delete(key)) void ipcRenderer.invoke(CHANNELS.unsubscribe, { key });
    };
  },
  onShellEvent(listener) {
    onShellEvent = (event) => void listener(event);
    for (const event of early.splice(0)) listener(event);
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld("belay", bridge);
