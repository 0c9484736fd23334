import * as z from "zod";

declare module "zod" {
  interface GlobalMeta {
    /** The value, or every text within it, never leaves the host. */
    secret?: boolean;
    /** The environment variable that wins over the file. */
    variable?: string;
    /** Keys of a map that count in any letter case. */
    keys?: readonly string[];
    /** What a form calls each option of an enum. */
    labels?: Record<string, string>;
  }
}

/** What forms, overrides and the reference page know about one key. */
export interface Field extends z.GlobalMeta {
  path: string[];
  /** Checks a value for this key. */
  schema: z.ZodType;
  /** The same, without its default and optional wrappers. */
  inner: z.ZodType;
}

/** In a field's path: any key of a map, and any item of a list. */
const ANY_KEY = "*";

function fieldOf(schema: z.ZodType, path: string[]): Field {
  const wrapped = "innerType" in schema.def ? (schema.def.innerType as z.ZodType) : undefined;
  const below = wrapped ? fieldOf(wrapped, path) : { inner: schema };
  return { ...below, ...schema.meta(), path, schema };
}

function childSchemas(inner: z.ZodType): Record<string, z.ZodType> {
  if (inner instanceof z.ZodObject) return inner.shape;
  if (inner instanceof z.ZodRecord) return { [ANY_KEY]: inner.valueType as z.ZodType };
  if (inner instanceof z.ZodArray) return { [ANY_KEY]: inner.element as z.ZodType };
  if (inner instanceof z.ZodUnion) return Object.assign({}, ...(inner.options as z.ZodType[]).map(childSchemas));
  if (inner instanceof z.ZodPipe)
    return { ...childSchemas(inner.in as z.ZodType), ...childSchemas(inner.out as z.ZodType) };
  return {};
}

export function rootField(schema: z.ZodType): Field {
  return fieldOf(schema, []);
}

export function childField(parent: Field, key: string): Field | undefined {
  const children = childSchemas(parent.inner);
  const schema = Object.hasOwn(children, key) ? children[key] : children[ANY_KEY];
  return schema && { ...fieldOf(schema, [...parent.path, key]), ...(parent.secret && { secret: true }) };
}

export function childFields(parent: Field): Field[] {
  return Object.keys(childSchemas(parent.inner)).flatMap((key) => childField(parent, key) ?? []);
}

export function fieldAt(root: Field, path: readonly string[]): Field | undefined {
  return path.reduce<Field | undefined>((parent, key) => parent && childField(parent, key), root);
}

export function fieldsBelow(parent: Field): Field[] {
  return childFields(parent).flatMap((field) => [field, ...fieldsBelow(field)]);
}

/** The schema's title, or else the key in words: `idleTimeout` reads "Idle timeout". */
export function labelOf({ title, path }: Field): string {
  const words = (path.at(-1) ?? "").replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return title ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function defaultOf(field: Field): unknown {
  return field.schema.safeParse(undefined).data;
}

export function optionsOf({ inner }: Field): string[] {
  return inner instanceof z.ZodEnum ? inner.options.map(String) : [];
}

export function isObject(data: unknown): data is Record<string, unknown> {
  return typeof data === "object" && data !== null;
}

export function valueAt(data: unknown, path: readonly string[]): unknown {
  return path.reduce((parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined), data);
}

/** A copy of `data` with one key changed. Undefined deletes it. */
export function withValueAt(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const old = valueAt(data, [key]);
  if (value === undefined && old === undefined) return data ?? {};
  const next = withValueAt(old, rest, value);
  const { [key]: _old, ...others } = isObject(data) ? data : {};
  return next === undefined ? others : { ...(isObject(data) && data), [key]: next };
}

/** Rebuilds `data`, passing each scalar that the schema knows through `change`. */
export function mapScalars(field: Field, data: unknown, change: (value: unknown, field: Field) => unknown): unknown {
  if (!isObject(data)) return change(data, field);
  const mapChild = (key: string, value: unknown) => {
    const child = childField(field, key);
    return child ? mapScalars(child, value, change) : value;
  };
  if (Array.isArray(data)) return data.map((item, index) => mapChild(String(index), item));
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapChild(key, value)]));
}
