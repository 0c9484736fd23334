import { findNodeAtLocation } from "jsonc-parser";
import { UsageError } from "../protocol/errors.ts";
import { isAddress } from "../protocol/methods/mcp.ts";
import { parseConfig, parseDocument, sectionKey } from "./config.ts";
import { setJsonKey } from "./json-edit.ts";

interface NewServer {
  name: string;
  target: string;
  variables: string;
}

export function addServer(source: string, server: NewServer): string {
  const name = server.name.trim();
  if (!/^[\w-]{1,40}$/.test(name))
    throw new UsageError("A name has up to 40 letters, digits, hyphens and underscores.");
  const root = parseDocument(source);
  const path = [sectionKey(root), name];
  if (root && findNodeAtLocation(root, path)) throw new UsageError(`There is already a server named ${name}.`);
  return setJsonKey(source, path, entryFor(server));
}

export function removeServer(source: string, name: string): string {
  return setJsonKey(setEnabled(source, name, true), [sectionKey(parseDocument(source)), name], undefined);
}

/** By `disabledServers`, which also reaches a project's server without a change to the project. */
export function setEnabled(source: string, name: string, enabled: boolean): string {
  const { disabledServers, servers } = parseConfig(source);
  let edited = source;
  if (disabledServers.includes(name) === enabled) {
    const names = enabled ? disabledServers.filter((other) => other !== name) : [...disabledServers, name];
    edited = setJsonKey(edited, ["disabledServers"], names.length > 0 ? names : undefined);
  }
  if (!enabled || !servers.some((server) => server.name === name && !server.enabled)) return edited;
  const section = sectionKey(parseDocument(source));
  return ["enabled", "disabled"].reduce((text, key) => setJsonKey(text, [section, name, key], undefined), edited);
}

function entryFor({ target, variables }: NewServer): object {
  const pairs = variables.trim() ? pairsOf(variables) : undefined;
  if (isAddress(target)) {
    if (!URL.canParse(target) && !target.includes("${")) throw new UsageError("That is not a valid address.");
    return { type: "http", url: target.trim(), headers: pairs };
  }
  const [command, ...args] = wordsOf(target);
  if (!command) throw new UsageError("Give the command that starts the server, or its address.");
  return { command, args, env: pairs };
}

const QUOTED = /"([^"]*)"|'([^']*)'/g;

/** Only quotes are special, so that a Windows path keeps its backslashes. */
function wordsOf(line: string): string[] {
  if (/["']/.test(line.replace(QUOTED, ""))) throw new UsageError("The command has a quote that is not closed.");
  return (line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

function pairsOf(lines: string): Record<string, string> {
  const pairs = lines.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const [, name, value = ""] = /^(?:export +)?([\w.-]+) *[=:] *(.*)$/.exec(line.trim()) ?? [];
    if (!name) throw new UsageError(`Line ${index + 1} must look like NAME=value.`);
    return [[name, value.replace(/^(["'])(.*)\1$/, "$2")]];
  });
  return Object.fromEntries(pairs);
}
