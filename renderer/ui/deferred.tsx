import { type ComponentType, useEffect } from "react";
import { createStore, useStore } from "./store.ts";

/**
 * A component whose code loads when it is first shown. Unlike `React.lazy` it appears as soon as it can:
 * Suspense holds a fallback for 300 ms, and a file on disk loads in a tenth of that.
 */
export function deferred<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loading = createStore<{ Loaded?: ComponentType<Props>; error?: unknown }>({});

  // biome-ignore lint/correctness/noComponentHookFactories: called once for each component, at module level
  return function Deferred(props) {
    const { Loaded, error } = useStore(loading);
    useEffect(() => {
      if (loading.get().Loaded) return;
      load().then(
        (component) => loading.set({ Loaded: component }),
        (failure) => loading.set({ error: failure }),
      );
    }, []);
    if (error) throw error;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
