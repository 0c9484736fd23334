import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod";

const MAX_SERVERS = 200;

/** The names that other clients give to the three transports, without case or punctuation. */
const TRANSPORTS = new Map<string, "stdio" | "http" | "sse">([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["https", "http"],
  ["streamable", "http"],
  ["streamablehttp", "http"],
  ["httpstream", "http"],
  ["remote", "http"],
  ["sse", "sse"],
]);

const text = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);
const texts = z.record(z.string(), text, 'must be an object, like { "NAME": "value" }');
const transport = z.string().transform((name, context) => {
  const known = TRANSPORTS.get(name.toLowerCase().replace(/[^a-z]/g, ""));
  if (!known) context.addIssue("must be stdio, http or sse");
  return known;
});

const oauth = z.object({
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  clientMetadataUrl: z.string().optional(),
  scope: z.string().optional(),
  callbackPort: z.coerce.number().int().min(1).max(65535).optional(),
  grant: z.enum(["authorization_code", "client_credentials"]).optional(),
});

const entry = z.object(
  {
    type: transport.nullish(),
    transport: transport.nullish(),
    command: z.union([z.string().transform((word) => [word]), z.array(text)], "must be text").nullish(),
    args: z.array(text, 'must be a list, like ["--flag", "value"]').nullish(),
    env: texts.nullish(),
    environment: texts.nullish(),
    cwd: z.string().nullish(),
    url: z.string().nullish(),
    serverUrl: z.string().nullish(),
    httpUrl: z.string().nullish(),
    headers: texts.nullish(),
    oauth: oauth.nullish(),
    enabled: z.boolean().nullish(),
    disabled: z.boolean().nullish(),
    disabledTools: z.array(z.string()).nullish(),
    timeout: z.coerce.number("must be a number of milliseconds").positive().max(86_400_000).nullish(),
  },
  'must be an object with a "command" or a "url"',
);

export interface StdioTarget {
  kind: "stdio";
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
}

export interface HttpTarget {
  kind: "http" | "sse";
  url: string;
  headers: Record<string, string>;
  oauth: z.infer<typeof oauth>;
}

export type Target = StdioTarget | HttpTarget;

export interface ServerConfig {
  name: string;
  /** With its variables not yet expanded. */
  target: Target;
  enabled: boolean;
  disabledTools: string[];
  timeoutMs?: number;
}

export interface Config {
  servers: ServerConfig[];
  disabledServers: string[];
  /** Each begins with its line. None quotes the file, which may hold keys. */
  problems: string[];
}

/** Throws if the file as a whole cannot be understood. */
export function parseDocument(source: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/(?<!^)[A-Z]/g, " $&");
    throw new Error(atLine(source, error.offset, `not valid JSON (${cause.toLowerCase()})`));
  }
  const section = root && findNodeAtLocation(root, [sectionKey(root)]);
  const misshapen = [root, section].find((node) => node && node.type !== "object");
  if (misshapen) throw new Error(atLine(source, misshapen.offset, `the file must look like ${SHAPE}`));
  return root;
}

const SHAPE = '{ "mcpServers": { "NAME": { "command": "…" } } }';

/** VS Code says `servers`. */
export function sectionKey(root: Node | undefined): string {
  return ["mcpServers", "servers"].find((key) => root && findNodeAtLocation(root, [key])) ?? "mcpServers";
}

/** A faulty server is reported and left out; the others stand. */
export function parseConfig(source: string): Config {
  const root = parseDocument(source);
  const config: Config = { servers: [], disabledServers: [], problems: [] };
  if (!root) return config;
  const report = (node: Node, message: string) => config.problems.push(atLine(source, node.offset, message));

  const disabled = findNodeAtLocation(root, ["disabledServers"]);
  const names = z.array(z.string()).safeParse(disabled ? getNodeValue(disabled) : []);
  if (!names.success) throw new Error(atLine(source, disabled?.offset ?? 0, "disabledServers must be a list of names"));
  config.disabledServers = names.data;

  const section = findNodeAtLocation(root, [sectionKey(root)]);
  const stray = propertiesOf(root).find(([, value]) => value.type === "object" && value !== section);
  if (stray && !section) report(stray[1], `no servers are read from "${stray[0]}". The file must look like ${SHAPE}`);

  const listed = propertiesOf(section);
  if (listed.length > MAX_SERVERS) throw new Error(`it lists more than ${MAX_SERVERS} servers`);
  for (const [index, [name, node]] of listed.entries()) {
    const isRepeat = listed.findIndex(([other]) => other === name) < index;
    if (isRepeat) report(node, `${name} is listed twice, and only the first counts`);
    else config.servers.push(...parseServer(name, node, report));
  }
  return config;
}

function parseServer(name: string, node: Node, report: (node: Node, message: string) => void): ServerConfig[] {
  const checked = entry.safeParse(getNodeValue(node));
  if (!checked.success) {
    const { path = [], message } = checked.error.issues[0] ?? {};
    report(findNodeAtLocation(node, path as string[]) ?? node, `${[name, ...path].join(".")}: ${message}`);
    return [];
  }
  const { enabled, disabled, disabledTools, timeout } = checked.data;
  const target = targetOf(checked.data);
  if (!target) report(node, `${name}: needs a "command" (for stdio) or a "url" (for http and sse)`);
  const choices = { enabled: enabled !== false && !disabled, disabledTools: disabledTools ?? [] };
  return target ? [{ name, target, ...choices, timeoutMs: timeout ?? undefined }] : [];
}

function targetOf(written: z.infer<typeof entry>): Target | undefined {
  const url = (written.url ?? written.serverUrl ?? written.httpUrl)?.trim();
  const [command, ...args] = [...(written.command ?? [""]), ...(written.args ?? [])];
  const kind = written.type ?? written.transport ?? (command ? "stdio" : "http");
  if (kind !== "stdio")
    return url ? { kind, url, headers: written.headers ?? {}, oauth: written.oauth ?? {} } : undefined;
  const env = written.env ?? written.environment ?? {};
  return command ? { kind, command, args, env, cwd: written.cwd ?? undefined } : undefined;
}

function propertiesOf(object: Node | undefined): [string, Node][] {
  return (object?.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [[key.value, value]] : [],
  );
}

function atLine(source: string, offset: number, message: string): string {
  return `line ${source.slice(0, offset).split(/\r\n?|\n/).length}: ${message}`;
}
