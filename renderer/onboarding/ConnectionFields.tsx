import type { ProviderSettings } from "../../main/protocol/settings/providers.ts";
import { Input, Select } from "../ui/controls.tsx";
import { Field } from "../ui/Field.tsx";
import styles from "./onboarding.module.css";
import { CUSTOM, type Source } from "./sources.ts";

export interface Connection extends Pick<ProviderSettings, "api" | "baseUrl"> {
  id: string;
  apiKey: string;
}

const WIRE_FORMATS: Record<Connection["api"], string> = {
  "openai-chat": "OpenAI Chat Completions",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic",
};

interface ConnectionFieldsProps {
  source: Source;
  connection: Connection;
  onChange(changes: Partial<Connection>): void;
}

export function ConnectionFields({ source, connection, onChange }: ConnectionFieldsProps) {
  const needsKey = source.keyVariable !== undefined;
  const bound = (field: keyof Connection) => ({
    value: connection[field],
    onChange: (event: { target: { value: string } }) => onChange({ [field]: event.target.value }),
  });

  return (
    <div className={styles.fields}>
      {source === CUSTOM && (
        <>
          <Field label="Name">
            <Input {...bound("id")} required pattern="[\w.\-]+" title="Letters, digits, dots, dashes and underscores" />
          </Field>
          <Field label="Wire format">
            <Select {...bound("api")}>
              {Object.entries(WIRE_FORMATS).map(([api, label]) => (
                <option key={api} value={api}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
        </>
      )}
      <Field label="Base URL">
        <Input {...bound("baseUrl")} required placeholder="http://127.0.0.1:8080/v1" />
      </Field>
      <Field label="API key">
        <Input
          {...bound("apiKey")}
          type="password"
          required={needsKey}
          placeholder={needsKey ? "Paste your key" : "If the server needs one"}
        />
      </Field>
    </div>
  );
}
