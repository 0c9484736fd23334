import { Popover } from "@base-ui/react/popover";
import { memo, useMemo } from "react";
import { contextUse } from "../../main/protocol/context-use.ts";
import type { Entry } from "../../main/protocol/entries.ts";
import { formatCost, formatTokens, spentOn } from "../../main/protocol/spending.ts";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import { showError } from "../ui/toasts.tsx";
import styles from "./ContextMeter.module.css";

const NEARLY_FULL = 0.75;

interface ContextMeterProps {
  id: string;
  entries: Entry[];
  running: boolean;
}

export const ContextMeter = memo(function ContextMeter({ id, entries, running }: ContextMeterProps) {
  const { used, window, parts, cached } = useMemo(() => contextUse(entries), [entries]);
  const { cost } = useMemo(() => spentOn(entries), [entries]);
  if (used === 0) return null;
  const share = window && Math.min(used / window, 1);
  const amount = share ? `${Math.ceil(share * 100)}%` : `${formatTokens(used)} tokens`;
  const label = cost ? `${amount} · ${formatCost(cost)}` : amount;
  const compact = () => request("conversations.send", { id, text: "/compact" }).catch(showError);
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={`Context: ${label}`}
        title="How much of the model's context is in use"
        render={<Button variant="quiet" className={styles.meter} />}
      >
        {share && (
          <svg viewBox="0 0 16 16" className={styles.ring} data-full={share > NEARLY_FULL} aria-hidden>
            <circle cx="8" cy="8" r="6" />
            <circle cx="8" cy="8" r="6" pathLength="1" strokeDasharray={`${share} 1`} />
          </svg>
        )}
        {share && <span className={styles.subject}>Context: </span>}
        {label}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner className={popup.positioner} side="top" align="end" sideOffset={6}>
          <Popover.Popup className={`${popup.popup} ${styles.details}`}>
            <Popover.Title className={styles.title}>
              {formatTokens(used)} {window && `of ${formatTokens(window)} `}tokens in context
            </Popover.Title>
            <Figures
              rows={Object.entries(parts).flatMap(([name, tokens]) => (tokens ? [[name, formatTokens(tokens)]] : []))}
            />
            <Figures
              rows={[
                ["Served from cache", cached === undefined ? "unknown" : `${Math.round(cached * 100)}%`],
                ["Cost so far", formatCost(cost)],
              ]}
            />
            <Popover.Close disabled={running} onClick={compact} render={<Button />}>
              Compact now
            </Popover.Close>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
});

function Figures({ rows }: { rows: string[][] }) {
  return (
    <dl className={styles.figures}>
      {rows.map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}
