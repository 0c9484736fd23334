import { contextBridge, ipcRenderer, webUtils } from "electron";
import { type Bridge, CHANNELS, type Outcome } from "../main/protocol/bridge.ts";

const listeners = new Map<number, (update: never) => void>();
let nextKey = 0;

ipcRenderer.on(CHANNELS.update, (_event, key: number, update: unknown) => listeners.get(key)?.(update as never));

const bridge: Bridge = {
  platform: process.platform,
  request: (method, params) => ipcRenderer.invoke(CHANNELS.request, { method, params }),
  subscribe(topic, id, onUpdate, onError) {
    const key = nextKey++;
    listeners.set(key, onUpdate);
    void ipcRenderer.invoke(CHANNELS.subscribe, { key, topic, id }).then((outcome: Outcome<void>) => {
      if (!outcome.ok && listeners.delete(key)) onError(outcome.message);
    });
    return () => {
      if (listeners.delete(key)) void ipcRenderer.invoke(CHANNELS.unsubscribe, { key });
    };
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
};

contextBridge.exposeInMainWorld("belay", bridge);
