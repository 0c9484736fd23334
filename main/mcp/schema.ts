type Schema = Record<string, unknown>;

const MAX_DEPTH = 24;
const MAX_LENGTH = 40_000;
const TYPES = new Set(["object", "array", "string", "number", "integer", "boolean", "null"]);
/** Anthropic's rule for the names of parameters. */
const PARAMETER_NAME = /^[\w.-]{1,64}$/;

const SCHEMA_MAPS = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);
const SCHEMA_LISTS = new Set(["anyOf", "oneOf", "allOf", "prefixItems"]);
const SCHEMAS = new Set(["items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"]);
const NUMBERS = /^((min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/;
const TEXTS = /^(title|description|format)$/;
/** llama.cpp refuses a pattern without anchors, and OpenAI one in a dialect that it does not know. */
const PLAIN_PATTERN = /^\^(?!.*(\(\?[^:]|\\[pPk\d])).*\$$/;

/**
 * Turns a tool's input schema into one that every provider takes, since a single refused schema fails each request.
 * It may come out looser: the server checks the arguments. Throws the reason if that cannot be done.
 */
export function adaptSchema(written: unknown): Schema {
  const root = written ?? {};
  if (!isObject(root)) throw new Error("its input schema is not an object");
  const tidied = tidy(root, 0);
  const schema = flatten(tidied, tidied, new Set());
  const oddName = Object.keys(schema.properties).find((name) => !PARAMETER_NAME.test(name));
  if (oddName !== undefined) throw new Error(`providers refuse its parameter name ${JSON.stringify(oddName)}`);
  const text = JSON.stringify(schema, (key, value) => {
    if (key === "$ref" && typeof value === "string") resolve(schema, value);
    return value;
  });
  if (text.length > MAX_LENGTH) throw new Error(`its input schema has more than ${MAX_LENGTH} characters`);
  return schema;
}

/** Mends the habits of older drafts, and drops keywords whose value makes no sense. */
function tidy(schema: Schema, depth: number): Schema {
  if (depth > MAX_DEPTH) throw new Error(`its input schema nests deeper than ${MAX_DEPTH} levels`);
  const inner = (value: unknown) =>
    typeof value === "boolean" ? value : tidy(isObject(value) ? value : {}, depth + 1);
  const keywords = Object.entries(schema).map(([key, value]) => [key, tidyKeyword(key, value, inner)]);
  const tidied: Schema = Object.fromEntries(keywords.filter(([, value]) => value !== undefined));
  // OpenAI refuses an array that does not say what it holds.
  if ([tidied.type].flat().includes("array")) tidied.items ??= {};
  return tidied;
}

function tidyKeyword(key: string, value: unknown, inner: (value: unknown) => unknown): unknown {
  if (SCHEMA_MAPS.has(key)) {
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([name, each]) => [name, inner(each)]))
      : undefined;
  }
  if (SCHEMA_LISTS.has(key)) return isFilledList(value) ? value.map(inner) : undefined;
  if (SCHEMAS.has(key)) return inner(isFilledList(value) ? { anyOf: value } : value);
  if (NUMBERS.test(key)) return typeof value === "number" ? value : undefined;
  if (TEXTS.test(key)) return typeof value === "string" ? value.toWellFormed() : undefined;
  if (key === "pattern") return PLAIN_PATTERN.test(String(value)) ? value : undefined;
  if (key === "type") return [value].flat().every((type) => TYPES.has(type as string)) ? value : undefined;
  if (key === "required") return isFilledList(value) ? [...new Set(value.map(String))] : undefined;
  if (key === "enum" || key === "examples") return isFilledList(value) ? value : undefined;
  return key === "$schema" || key === "$id" ? undefined : value;
}

interface Flat extends Schema {
  properties: Schema;
  required?: string[];
}

/** Providers want one plain object at the top, so alternatives are merged into one that admits them all. */
function flatten(schema: Schema, root: Schema, followed: Set<string>): Flat {
  const { anyOf, oneOf, allOf, $ref, not: _not, enum: _enum, const: _const, ...own } = schema;
  if (![own.type ?? "object"].flat().includes("object")) throw new Error("its input is not an object");
  const isNew = typeof $ref === "string" && !followed.has($ref);
  if (isNew) followed.add($ref);
  const branches = (...lists: unknown[]) =>
    lists
      .flat()
      .filter(isObject)
      .filter(({ type }) => type !== "null")
      .map((branch) => flatten(branch, root, followed));
  const all = [{ properties: {}, ...own } as Flat, ...branches(allOf, isNew && resolve(root, $ref))];
  const some = branches(anyOf, oneOf);

  const choices = new Map<string, Map<string, unknown>>();
  for (const [name, each] of [...all, ...some].flatMap(({ properties }) => Object.entries(properties))) {
    choices.set(name, (choices.get(name) ?? new Map()).set(JSON.stringify(each), each));
  }
  const properties = [...choices].map(([name, each]) => [
    name,
    each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
  ]);
  const inEvery = some[0]?.required?.filter((name) => some.every(({ required }) => required?.includes(name))) ?? [];
  const required = [...new Set([...all.flatMap((each) => each.required ?? []), ...inEvery])];
  return {
    ...own,
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

function resolve(root: Schema, reference: string): unknown {
  const [start, ...steps] = reference.split("/");
  const found = steps.reduce<unknown>(
    (node, step) =>
      (node as Schema | undefined)?.[decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~")],
    start === "#" ? root : undefined,
  );
  if (found === undefined) throw new Error(`its input schema refers to ${reference}, which it does not hold`);
  return found;
}

function isObject(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isFilledList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0;
}
