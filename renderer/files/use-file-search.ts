import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { hostQuery } from "../host/queries.ts";

const LONGEST_QUERY = 200;
const WHILE_LISTING_MS = 300;

/** One search at a time, so that fast typing in a huge tree builds no backlog. The last answer stays meanwhile. */
export function useFileSearch(project: string, query: string, folders = false) {
  const [asked, setAsked] = useState(query);
  const { data, error, isFetching, isPlaceholderData, isPending } = useQuery({
    ...hostQuery("files.search", { project, query: asked.slice(0, LONGEST_QUERY), folders }),
    gcTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.listing ? WHILE_LISTING_MS : false),
  });
  if (asked !== query && !isFetching) setAsked(query);
  return { matches: data?.matches, error, stale: asked !== query || isPlaceholderData || isPending };
}
