import type { TaskProgress } from "../../main/protocol/views/task.ts";
import { createStore } from "../ui/store.ts";

/** The subagent whose transcript is on screen. */
export const openSubagent = createStore<Required<Pick<TaskProgress, "conversationId" | "description">> | null>(null);
