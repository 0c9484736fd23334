import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { hostQuery } from "../host/queries.ts";
import { Row, Section } from "../settings/layout.tsx";
import { Button } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { HostForm } from "./HostForm.tsx";
import { HostRow } from "./HostRow.tsx";

export function HostsTab() {
  // Nothing watches ~/.ssh/config, so it is read whenever the tab or the window comes back.
  const { data: hosts, error } = useQuery({ ...hostQuery("ssh.hosts", {}), staleTime: 0 });
  const [adding, setAdding] = useState(false);
  if (error)
    return (
      <Callout level="error" role="alert">
        {error.message}
      </Callout>
    );
  if (!hosts) return null;

  const own = hosts.filter((host) => host.source === "settings");
  const aliases = hosts.filter((host) => host.source === "config");
  return (
    <>
      <Section
        title="Hosts"
        description="The agent can run commands on these machines, under the same approvals as here."
        action={
          <Button disabled={adding} onClick={() => setAdding(true)}>
            <Plus /> Add host
          </Button>
        }
      >
        {own.map((host) => (
          <HostRow key={host.name} host={host} />
        ))}
        {adding && <HostForm onClose={() => setAdding(false)} />}
        {own.length === 0 && !adding && (
          <Row label="No hosts added" description="Add one that your ssh config lacks." />
        )}
      </Section>
      <Section title="From ~/.ssh/config" description="Used as they are, with their keys, jump hosts and agent.">
        {aliases.map((host) => (
          <HostRow key={host.name} host={host} />
        ))}
        {aliases.length === 0 && (
          <Row label="No aliases found" description="Each name on a Host line will appear here." />
        )}
      </Section>
    </>
  );
}
