import { useMutation, useQueryClient, useSuspenseQuery } from "@tanstack/react-query";
import type { Params } from "../../main/protocol/methods/index.ts";
import type { SettingsView } from "../../main/protocol/methods/settings.ts";
import { request } from "../host/client.ts";
import { hostQuery } from "../host/queries.ts";

/** For use within the dialog, which shows no tab until the settings have loaded. */
export function useSettings(): SettingsView {
  return useSuspenseQuery(hostQuery("settings.get", {})).data;
}

/** Stays pending until `useSettings` has the new value, so that a control never flicks back to the old one. */
export function useSaveSetting() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (change: { path: string[]; value?: unknown }) =>
      request("settings.set", change as Params<"settings.set">),
    onSettled: () => client.invalidateQueries({ queryKey: ["settings.get"] }),
  });
}
