import { RotateCcw } from "lucide-react";
import { useId, useState } from "react";
import {
  childFields,
  defaultOf,
  type Field,
  fieldAt,
  labelOf,
  optionsOf,
  valueAt,
} from "../../main/protocol/settings/fields.ts";
import { settingsRoot } from "../../main/protocol/settings/index.ts";
import { IconButton, Select, Switch } from "../ui/controls.tsx";
import { DraftInput } from "./DraftInput.tsx";
import { Row } from "./layout.tsx";
import { overrideNote } from "./override-note.tsx";
import { SecretSetting } from "./SecretSetting.tsx";
import { useSaveSetting, useSettings } from "./use-settings.ts";

interface SettingProps {
  /** Dotted, or as a list when a key holds a dot. */
  path: string | string[];
  label?: string;
  description?: string;
  /** The id of a `datalist` of suggestions. */
  list?: string;
  /** A warning about the present value. */
  note?: string;
}

const SCALARS = ["boolean", "enum", "number", "string"];

function fieldFor(path: string | string[]): Field {
  const field = fieldAt(settingsRoot, typeof path === "string" ? path.split(".") : path);
  if (!field) throw new Error(`There is no setting ${path}`);
  return field;
}

/** The form row for one key, made from its schema. */
export function Setting({ path, label, description, ...rest }: SettingProps) {
  const found = fieldFor(path);
  const field = { ...found, title: label ?? labelOf(found), description: description ?? found.description };
  return field.secret ? <SecretSetting field={field} /> : <PlainSetting field={field} {...rest} />;
}

/** A row for each switch, choice, number and text directly under `path`. */
export function SettingsUnder({ path, except = [] }: { path: string | string[]; except?: string[] }) {
  return childFields(fieldFor(path))
    .filter((field) => SCALARS.includes(field.inner.type) && !except.includes(field.path.at(-1) ?? ""))
    .map((field) => <Setting key={field.path.join(".")} path={field.path} />);
}

function PlainSetting({ field, list, note }: { field: Field } & Pick<SettingProps, "list" | "note">) {
  const { values, overrides } = useSettings();
  const save = useSaveSetting();
  const [invalid, setInvalid] = useState<string>();
  const id = useId();
  const variable = overrides[field.path.join(".")];
  const fallback = defaultOf(field);
  const value = (save.isPending ? save.variables.value : valueAt(values, field.path)) ?? fallback;
  const canReset = !variable && value !== fallback && field.schema.safeParse(undefined).success;

  function change(next: unknown): boolean {
    const { error } = field.schema.safeParse(next);
    setInvalid(error && (Number.isNaN(next) ? "Enter a number" : error.issues[0]?.message));
    if (!error) save.mutate({ path: field.path, value: next });
    return !error;
  }

  const error = invalid ?? save.error?.message;
  const attributes = {
    id,
    list,
    disabled: Boolean(variable),
    "aria-invalid": Boolean(error),
    "aria-describedby": `${id}-about`,
  };
  return (
    <Row
      label={field.title}
      controlId={id}
      description={field.description && withCode(field.description)}
      note={overrideNote(variable) ?? note}
      error={error}
    >
      {canReset && (
        <IconButton
          label={`Reset ${field.title}`}
          title={`Reset to ${fallback ?? "not set"}`}
          onClick={() => change(undefined)}
        >
          <RotateCcw />
        </IconButton>
      )}
      <Control field={field} value={value} onChange={change} onDiscard={() => setInvalid(undefined)} {...attributes} />
    </Row>
  );
}

interface ControlProps {
  field: Field;
  value: unknown;
  onChange(value: unknown): boolean;
  onDiscard(): void;
}

function Control({ field, value, onChange, onDiscard, ...attributes }: ControlProps) {
  const text = String(value ?? "");
  const fallback = defaultOf(field);
  switch (field.inner.type) {
    case "boolean":
      return <Switch {...attributes} checked={value === true} onChange={(event) => onChange(event.target.checked)} />;
    case "enum":
      return (
        <Select {...attributes} value={text} onChange={(event) => onChange(event.target.value || undefined)}>
          {fallback === undefined && <option value="">Not set</option>}
          {optionsOf(field).map((option) => (
            <option key={option} value={option}>
              {field.labels?.[option] ?? option}
            </option>
          ))}
        </Select>
      );
    default: {
      const isNumber = field.inner.type === "number";
      const parse = isNumber ? Number : String;
      return (
        <DraftInput
          {...attributes}
          value={text}
          inputMode={isNumber ? "decimal" : "text"}
          placeholder={String(fallback ?? "Not set")}
          onDiscard={onDiscard}
          onCommit={(typed) => onChange(typed === "" ? undefined : parse(typed))}
        />
      );
    }
  }
}

/** Descriptions are shared with the settings reference, where backticks mark code. */
function withCode(text: string) {
  return [...text.split("`").entries()].map(([at, piece]) => (at % 2 ? <code key={at}>{piece}</code> : piece));
}
