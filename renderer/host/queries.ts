import { QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import type { MethodName, Params } from "../../main/protocol/methods/index.ts";
import type { AppEvent } from "../../main/protocol/topics.ts";
import { request, subscribe } from "./client.ts";

/**
 * The host says when an answer is out of date, so nothing polls. IPC works offline too.
 * The page subscribes to `app` only here, because a new window's first `show` is sent once.
 */
export function createQueryClient(onAppEvent: (event: AppEvent) => void): QueryClient {
  const client = new QueryClient({
    defaultOptions: {
      queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
      mutations: { networkMode: "always" },
    },
  });
  subscribe("app", "", {
    onEvents(events) {
      const stale = new Set(events.flatMap((event) => (event.type === "stale" ? [event.method] : [])));
      for (const method of stale) {
        // Invalidating alone lets a first fetch finish, with an answer from before the change.
        void client.cancelQueries({ queryKey: [method] }).then(() => client.invalidateQueries({ queryKey: [method] }));
      }
      for (const event of events) onAppEvent(event);
    },
  });
  return client;
}

export function hostQuery<Name extends MethodName>(method: Name, params: Params<Name>) {
  return { queryKey: [method, params], queryFn: () => request(method, params) };
}

export function useHostQuery<Name extends MethodName>(method: Name, params: Params<Name>, enabled = true) {
  return useQuery({ ...hostQuery(method, params), enabled });
}

export function useHostMutation<Name extends MethodName>(method: Name) {
  return useMutation({ mutationFn: (params: Params<Name>) => request(method, params) });
}
