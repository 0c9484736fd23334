import { Popover } from "@base-ui/react/popover";
import { CircleStop, RotateCcw } from "lucide-react";
import type { KernelSummary } from "../../main/protocol/methods/eval.ts";
import { LANGUAGE_NAMES } from "../../main/protocol/views/eval.ts";
import { useHostMutation } from "../host/queries.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import popup from "../ui/popup.module.css";
import styles from "./eval.module.css";

const STATES = { busy: "Busy", starting: "Starting", idle: "Idle", stopped: "Starts with the next cell" } as const;

export function KernelList({ kernels }: { kernels: KernelSummary[] }) {
  const names = kernels.map(({ language }) => LANGUAGE_NAMES[language]);
  const liveliest = Object.keys(STATES).find((state) => kernels.some((kernel) => kernel.state === state));
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={`Kernels: ${names.join(", ")}`}
        render={<Button variant="quiet" className={styles.chip} />}
      >
        <i className={styles.dot} data-state={liveliest} />
        {names.length === 1 ? names[0] : `${names.length} kernels`}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner className={popup.positioner} align="end" sideOffset={6}>
          <Popover.Popup className={`${popup.popup} ${styles.kernels}`} aria-label="Kernels">
            <ul>
              {kernels.map((kernel) => (
                <KernelRow key={kernel.id} {...kernel} />
              ))}
            </ul>
            <p className={styles.caption}>Restarting clears a kernel’s variables. The model is told.</p>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function KernelRow({ id, language, state, interpreter }: KernelSummary) {
  const interrupt = useHostMutation("kernels.interrupt");
  const restart = useHostMutation("kernels.restart");
  const name = LANGUAGE_NAMES[language];
  const detail = (interrupt.error ?? restart.error)?.message ?? interpreter;
  return (
    <li>
      <i className={styles.dot} data-state={state} />
      <div>
        {name} <span role="status">{STATES[state]}</span>
        {detail && <small title={detail}>{detail}</small>}
      </div>
      <IconButton
        label={`Interrupt ${name}`}
        disabled={state === "idle" || state === "stopped"}
        onClick={() => interrupt.mutate({ id })}
      >
        <CircleStop />
      </IconButton>
      <IconButton label={`Restart ${name}`} onClick={() => restart.mutate({ id })}>
        <RotateCcw />
      </IconButton>
    </li>
  );
}
