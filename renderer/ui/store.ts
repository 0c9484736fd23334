import { useSyncExternalStore } from "react";

export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      current = value;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export function useStore<Value>(store: Store<Value>): Value {
  return useSyncExternalStore(store.subscribe, store.get);
}

const STORAGE_PREFIX = "belay.v1.";

/** A store that outlives the page. The fallback is never written, so an emptied draft leaves nothing behind. */
export function savedStore<Value>(name: string, fallback: Value, isValid: (saved: unknown) => boolean): Store<Value> {
  const key = STORAGE_PREFIX + name;
  const saved = load(key);
  const store = createStore(isValid(saved) ? (saved as Value) : fallback);
  store.subscribe(() => save(key, store.get() === fallback ? undefined : store.get()));
  return store;
}

/** A saved store for each project, conversation or the like. */
export function savedStores<Value>(name: string, fallback: Value, isValid: (saved: unknown) => boolean) {
  const stores = new Map<string, Store<Value>>();
  return (owner: string): Store<Value> => {
    const store = stores.get(owner) ?? savedStore(`${name}.${owner}`, fallback, isValid);
    stores.set(owner, store);
    return store;
  };
}

export function savedValue(name: string, fallback: string): Store<string>;
export function savedValue(name: string, fallback: number): Store<number>;
export function savedValue(name: string, fallback: boolean): Store<boolean>;
export function savedValue(name: string, fallback: unknown): Store<unknown> {
  return savedStore(name, fallback, (saved) => typeof saved === typeof fallback);
}

function load(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

function save(key: string, value: unknown): void {
  localStorage.removeItem(key);
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    // Over the quota, as after a paste of many megabytes. The page still holds the value.
    console.warn(`Could not save ${key}`, error);
  }
}
