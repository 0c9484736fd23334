import { useId, useState } from "react";
import { useHostQuery } from "../host/queries.ts";
import { ConnectionForm, type SetupProps } from "./ConnectionForm.tsx";
import styles from "./onboarding.module.css";
import { CUSTOM, captionOf, sourcesFor } from "./sources.ts";

export function ProviderSetup({ providerId, ...props }: SetupProps & { providerId?: string }) {
  const providers = useHostQuery("providers.list", {});
  const [chosenId, setChosenId] = useState(providerId);
  const group = useId();
  if (providers.isPending) return null;

  const sources = sourcesFor(providers.data ?? []);
  const suggested = sources.find(({ ready }) => props.isFirst || !ready);
  const source = sources.find(({ id }) => id === chosenId) ?? suggested ?? CUSTOM;
  return (
    // Keys from the shell profile can turn up late, and must not change the suggestion under the user's hands.
    <div className={styles.setup} onInput={() => setChosenId((id) => id ?? source.id)}>
      <div className={styles.sources} role="radiogroup" aria-label="Provider">
        {sources.map((each) => (
          <label key={each.id} className={styles.source} data-ready={Boolean(each.ready)}>
            <input type="radio" name={group} checked={each.id === source.id} onChange={() => setChosenId(each.id)} />
            <strong>{each.label}</strong> <span>{captionOf(each)}</span>
          </label>
        ))}
      </div>
      {/* The key starts the form afresh, so that one provider's API key is never sent to another. */}
      <ConnectionForm key={source.id} source={source} takenIds={providers.data?.map(({ id }) => id) ?? []} {...props} />
    </div>
  );
}
