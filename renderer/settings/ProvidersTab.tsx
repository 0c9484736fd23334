import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import { useId, useState } from "react";
import type { ProviderSummary } from "../../main/protocol/methods/providers.ts";
import type { ModelRole } from "../../main/protocol/settings/providers.ts";
import { splitModel, useModels } from "../composer/models.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { ProviderDialog } from "../onboarding/ProviderDialog.tsx";
import { Button, IconButton } from "../ui/controls.tsx";
import { Row, Section } from "./layout.tsx";
import { Setting, SettingsUnder } from "./Setting.tsx";
import styles from "./tabs.module.css";
import { useSettings } from "./use-settings.ts";

const ROLES: Record<ModelRole, string> = {
  default: "Default",
  smol: "Small",
  slow: "Slow",
  plan: "Plan",
  task: "Task",
};

const KEY_SOURCES: Record<ProviderSummary["keySource"], string> = {
  environment: "key from the environment",
  settings: "key in config.yml",
  keychain: "key saved in the keychain",
  file: "key saved in a private file, as no keychain took it",
  none: "no key",
};

export function ProvidersTab() {
  const providers = useHostQuery("providers.list", {});
  const [dialog, setDialog] = useState<{ providerId?: string }>();
  return (
    <>
      <Section
        title="Model servers"
        description="Your prompts and code go only to these."
        action={
          <Button onClick={() => setDialog({})}>
            <Plus /> Add provider…
          </Button>
        }
      >
        {providers.error && <Row label="The providers cannot be listed" error={providers.error.message} />}
        {providers.data?.length === 0 && <p className={styles.empty}>None yet. Add one to start a conversation.</p>}
        {providers.data?.map((each) => (
          <Provider key={each.id} {...each} onChange={() => setDialog({ providerId: each.id })} />
        ))}
      </Section>
      <Roles providers={providers.data} />
      {dialog && <ProviderDialog {...dialog} onClose={() => setDialog(undefined)} />}
    </>
  );
}

function Provider({ id, label, baseUrl, keySource, onChange }: ProviderSummary & { onChange(): void }) {
  const isWritten = Object.hasOwn(useSettings().values.providers, id);
  const remove = useHostMutation("providers.remove");
  const [open, setOpen] = useState(false);
  return (
    <>
      <Row label={label} description={`${baseUrl} · ${KEY_SOURCES[keySource]}`}>
        <Button aria-label={`Change ${label}`} onClick={onChange}>
          Change…
        </Button>
        <IconButton
          label={`More about ${label}`}
          disabled={!isWritten}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          {open ? <ChevronDown /> : <ChevronRight />}
        </IconButton>
      </Row>
      {open && isWritten && (
        <div className={styles.details}>
          <SettingsUnder path={["providers", id]} except={["api", "baseUrl", "apiKey"]} />
          <Row label="Remove this provider" description="Its saved key is deleted too" error={remove.error?.message}>
            <Button onClick={() => remove.mutate({ id })}>Remove {label}</Button>
          </Row>
        </div>
      )}
    </>
  );
}

function Roles({ providers }: { providers: ProviderSummary[] | undefined }) {
  const { modelRoles } = useSettings().values;
  const [wantsModels, setWantsModels] = useState(false);
  const { models } = useModels(wantsModels);
  const list = useId();

  function noteOn(model: string | undefined): string | undefined {
    const provider = model && splitModel(model).provider;
    const isMissing = provider && providers?.every(({ id }) => id !== provider);
    return isMissing ? `The provider ${provider} is not set up. Add it above.` : undefined;
  }

  return (
    <div onFocusCapture={() => setWantsModels(true)}>
      <Section
        title="Model roles"
        description="Written as PROVIDER/ID. A role that is not set uses the conversation's model."
      >
        {Object.entries(ROLES).map(([role, label]) => (
          <Setting
            key={role}
            path={["modelRoles", role]}
            label={label}
            list={list}
            note={noteOn(modelRoles[role as ModelRole])}
          />
        ))}
      </Section>
      <datalist id={list}>
        {models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </div>
  );
}
