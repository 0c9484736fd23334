import { Tabs } from "@base-ui/react/tabs";
import { Problems } from "../app/Problems.tsx";
import { useHostQuery } from "../host/queries.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { settingsTab } from "./open.ts";
import styles from "./SettingsDialog.module.css";
import { TABS } from "./tabs.ts";

export function SettingsDialog() {
  const { data, error } = useHostQuery("settings.get", {});
  return (
    <Dialog title="Settings" className={styles.dialog} onClose={() => settingsTab.set(null)}>
      <Tabs.Root
        className={styles.tabs}
        orientation="vertical"
        value={useStore(settingsTab)}
        onValueChange={settingsTab.set}
      >
        <div className={styles.side}>
          <Tabs.List className={styles.list} aria-label="Settings" activateOnFocus>
            {Object.entries(TABS).map(([id, { label, Icon }]) => (
              <Tabs.Tab key={id} value={id} className={styles.tab}>
                <Icon /> {label}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <p className={styles.file}>
            Saved as you go, in <code>{data?.file}</code>
          </p>
        </div>
        {Object.entries(TABS).map(([id, { label, Panel }]) => (
          <Tabs.Panel key={id} value={id} className={styles.panel} tabIndex={-1}>
            <h3>{label}</h3>
            <div className={styles.content}>
              <Problems />
              {error && <Callout level="error">{error.message}</Callout>}
              <ErrorBoundary what="these settings">{data && <Panel />}</ErrorBoundary>
            </div>
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
