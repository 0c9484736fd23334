import { useQueries } from "@tanstack/react-query";
import { hostQuery, useHostQuery } from "../host/queries.ts";

export function splitModel(model: string) {
  const slash = model.indexOf("/");
  return { provider: model.slice(0, slash), id: model.slice(slash + 1) };
}

/** No server is asked until the list is opened. */
export function useModels(open: boolean) {
  const providers = useHostQuery("providers.list", {}, open);
  const lists = useQueries({
    queries: (providers.data ?? []).map(({ id }) => ({ ...hostQuery("providers.models", { id }), enabled: open })),
  });
  const answers = (providers.data ?? []).map((provider, index) => ({ provider, list: lists[index] }));
  return {
    providerIds: answers.map(({ provider }) => provider.id),
    models: answers.flatMap(({ provider, list }) => list?.data?.map(({ id }) => `${provider.id}/${id}`) ?? []),
    failures: answers.flatMap(({ provider, list }) => (list?.error ? `${provider.label}: ${list.error.message}` : [])),
    loading: providers.isFetching || lists.some((list) => list.isFetching),
  };
}
