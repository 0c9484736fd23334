import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { count } from "../../main/protocol/text.ts";
import { useHostMutation } from "../host/queries.ts";
import { Row, Section } from "../settings/layout.tsx";
import { Button, Input } from "../ui/controls.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import { MemoryRow } from "./MemoryRow.tsx";
import styles from "./memory.module.css";
import { memoryQuery, type Place } from "./queries.ts";

const PAGE = 25;
const TYPING_PAUSE_MS = 200;

export function Memories({ project, backend }: Place) {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE);
  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data, error, refetch } = useQuery({
    ...memoryQuery("memory.list", { project, query, limit }, backend),
    placeholderData: keepPreviousData,
  });

  return (
    <Section title="This project's memories" description={project} action={<Clear project={project} />}>
      <div className={styles.search}>
        <Input
          aria-label="Search memories"
          placeholder="Search memories"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        {data && <span role="status">{count(data.total, "memory", "memories")}</span>}
        {!data && !error && <Spinner label="Loading memories" />}
      </div>
      {error && (
        <Row label="The memories cannot be listed" description={error.message}>
          <Button onClick={() => refetch()}>Try again</Button>
        </Row>
      )}
      {data?.total === 0 && !error && (
        <p className={styles.empty}>
          {query ? "No memory matches. Try other words." : "Nothing yet. Ask Belay to remember something."}
        </p>
      )}
      {data && data.total > 0 && (
        <ul className={styles.list} aria-label="Memories">
          {data.items.map((memory) => (
            <MemoryRow key={memory.id} project={project} memory={memory} />
          ))}
          {data.total > data.items.length && (
            <li>
              <Button variant="quiet" onClick={() => setLimit(limit * 2)}>
                Show more
              </Button>
            </li>
          )}
        </ul>
      )}
    </Section>
  );
}

function Clear({ project }: { project: string }) {
  const [asks, setAsks] = useState(false);
  const clear = useHostMutation("memory.clear");
  const confirm = () => clear.mutate({ project }, { onError: showError, onSettled: () => setAsks(false) });
  return (
    <div className={styles.actions}>
      {asks && (
        <Button className={styles.danger} disabled={clear.isPending} onClick={confirm}>
          Delete all for good
        </Button>
      )}
      <Button onClick={() => setAsks(!asks)}>{asks ? "Cancel" : "Clear…"}</Button>
    </div>
  );
}
