import { focusComposer } from "../app/navigation.ts";
import styles from "./onboarding.module.css";
import { ProviderSetup } from "./ProviderSetup.tsx";

export function FirstRun({ onPick }: { onPick(model: string): void }) {
  return (
    <div className={styles.firstRun}>
      <h2>Connect a model</h2>
      <p>Your prompts and code go only to the provider that you choose.</p>
      <ProviderSetup
        isFirst
        onPick={(model) => {
          onPick(model);
          focusComposer();
        }}
      />
    </div>
  );
}
