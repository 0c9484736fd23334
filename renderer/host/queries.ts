import { QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import type { MethodName, Params } from "../../main/protocol/methods/index.ts";
import { request, subscribe } from "./client.ts";

/** The host says when an answer is out of date, so nothing polls. IPC works offline too. */
export function createQueryClient(): QueryClient {
  const client = new QueryClient({
    defaultOptions: {
      queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
      mutations: { networkMode: "always" },
    },
  });
  subscribe("app", "", {
    onEvents(events) {
      const stale = new Set(events.map(({ method }) => method));
      for (const method of stale) {
        // Invalidating alone lets a first fetch finish, with an answer from before the change.
        void client.cancelQueries({ queryKey: [method] }).then(() => client.invalidateQueries({ queryKey: [method] }));
      }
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
