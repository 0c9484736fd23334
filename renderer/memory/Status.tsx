import { useQuery } from "@tanstack/react-query";
import { formatSpent } from "../../main/protocol/spending.ts";
import { count } from "../../main/protocol/text.ts";
import { useHostMutation } from "../host/queries.ts";
import { Row } from "../settings/layout.tsx";
import { Button } from "../ui/controls.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { memoryQuery, type Place } from "./queries.ts";

const WHEN = { dateStyle: "medium", timeStyle: "short" } as const;

const WORDS = {
  local: {
    label: "Summary",
    idle: "Every conversation has been read",
    waiting: (amount: number) => `${count(amount, "conversation", "conversations")} not read yet`,
    action: "Rebuild now",
  },
  hindsight: {
    label: "Queue",
    idle: "Nothing is waiting",
    waiting: (amount: number) => `${count(amount, "retain", "retains")} waiting to be sent`,
    action: "Send now",
  },
};

/** The background work that is left for this project, what it has cost, and how it last failed. */
export function Status({ project, backend }: Place) {
  const { data, error } = useQuery(memoryQuery("memory.status", { project }, backend));
  const rebuild = useHostMutation("memory.rebuild");
  const { label, idle, waiting, action } = WORDS[backend];
  const facts = data && [
    data.waiting > 0 ? waiting(data.waiting) : idle,
    data.stranded && `${data.stranded} meant for another server, which only “${action}” sends to this one`,
    backend === "hindsight" && `Bank ${data.place}`,
    data.spent?.tokens && `Cost so far: ${formatSpent(data.spent)}`,
  ];
  const lastError =
    data?.lastError &&
    `Last error (${new Date(data.lastError.at).toLocaleString(undefined, WHEN)}): ${data.lastError.message}`;
  return (
    <Row
      label={label}
      description={facts?.filter(Boolean).join(" · ") ?? "Looking…"}
      error={error?.message ?? lastError ?? rebuild.error?.message}
    >
      {rebuild.isPending && <Spinner label="Working" />}
      <Button
        disabled={rebuild.isPending || (backend === "hindsight" && !data?.waiting)}
        onClick={() => rebuild.mutate({ project })}
      >
        {action}
      </Button>
    </Row>
  );
}
