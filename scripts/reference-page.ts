import {
  childFields,
  defaultOf,
  type Field,
  fieldsBelow,
  isObject,
  labelOf,
  optionsOf,
} from "../main/protocol/settings/fields.ts";
import { settingsRoot } from "../main/protocol/settings/index.ts";

const INTRODUCTION = `# Settings reference

Every key of \`config.yml\`. A dot is a level of nesting, and \`*\` is a name of your choice or an item of a list.
[Settings](settings.md) tells how the file works. \`npm run format\` makes this page from the schema.
`;

export function referencePage(): string {
  const tops = childFields(settingsRoot).toSorted((a, b) => a.path.join().localeCompare(b.path.join(), "en"));
  return [INTRODUCTION, ...tops.map(section)].join("\n");
}

function section(top: Field): string {
  const rows = [top, ...fieldsBelow(top)].filter(hasRow).map(row);
  return [
    `## ${top.path[0]}`,
    "",
    "| Key | Meaning | Values | Default |",
    "| --- | --- | --- | --- |",
    ...rows,
    "",
  ].join("\n");
}

/** What a map or list of plain values holds is told in its own row. */
function hasRow(field: Field): boolean {
  const isItem = field.path.at(-1) === "*";
  return !isItem && (field.description !== undefined || field.inner.type !== "object");
}

function row(field: Field): string {
  const meaning = [field.description ?? labelOf(field), field.variable && `${code(field.variable)} overrides it`];
  const cells = [code(field.path.join(".")), meaning.filter(Boolean).join(". "), values(field), fallback(field)];
  return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
}

function values(field: Field): string {
  const [item] = childFields(field);
  switch (field.inner.type) {
    case "enum":
      return optionsOf(field).map(code).join(", ");
    case "number":
      return numbers(field);
    case "string":
      return field.secret ? "secret text" : "text";
    case "array":
      return `list of ${item && values(item)}`;
    case "record":
      return `map to ${item && values(item)}`;
    case "object":
    case "union":
    case "pipe":
      return "the keys below";
    default:
      return field.inner.type;
  }
}

function numbers({ inner }: Field): string {
  const { type, minimum, exclusiveMinimum, maximum = Number.MAX_SAFE_INTEGER } = inner.toJSONSchema();
  const limits = [
    minimum !== undefined && minimum > Number.MIN_SAFE_INTEGER && `from ${minimum}`,
    exclusiveMinimum !== undefined && `above ${exclusiveMinimum}`,
    maximum < Number.MAX_SAFE_INTEGER && `up to ${maximum}`,
  ];
  return [type, ...limits].filter(Boolean).join(" ");
}

function fallback(field: Field): string {
  if (!field.schema.safeParse(undefined).success) return "required";
  const value = defaultOf(field);
  if (value === undefined || value === "" || (isObject(value) && Object.keys(value).length === 0)) return "none";
  return code(isObject(value) ? JSON.stringify(value) : String(value));
}

function code(text: string): string {
  return text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``;
}
