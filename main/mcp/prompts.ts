import { UsageError } from "../protocol/errors.ts";
import type { ServerPrompt } from "./catalog.ts";
import { readContent } from "./content.ts";
import type { Server } from "./server.ts";

const WORD = /^(?:([\w-]+)=)?(?:"([^"]*)"|(\S*))\s*/;

export function hintOf(prompt: ServerPrompt): string {
  return prompt.arguments.map(({ name, required }) => (required ? name : `[${name}]`)).join(" ");
}

/** The text of a prompt, filled in with what the user typed after its command. */
export async function fetchPrompt(server: Server, prompt: ServerPrompt, typed: string): Promise<string> {
  const params = { name: prompt.name, arguments: bindArguments(prompt, typed) };
  const { messages } = await server.use(undefined, (client, options) => client.getPrompt(params, options));
  const { text } = readContent(
    messages.map(({ content }) => content),
    false,
  );
  if (!text.trim()) throw new Error(`The prompt ${prompt.name} came back empty.`);
  return server.secrets.hide(text);
}

/** By position or as `name=value`. The last one takes all that is left. */
function bindArguments(prompt: ServerPrompt, typed: string): Record<string, string> {
  const values = new Map<string, string>();
  const usage = new UsageError(`This prompt takes ${hintOf(prompt) || "no arguments"}.`);
  for (let rest = typed.trim(); rest !== "";) {
    const open = prompt.arguments.map(({ name }) => name).filter((name) => !values.has(name));
    const [word = "", key = "", quoted, bare = ""] = WORD.exec(rest) ?? [];
    const isNamed = open.includes(key);
    const name = isNamed ? key : open[0];
    if (name === undefined) throw usage;
    const takesRest = open.length === 1 && word !== rest;
    if (takesRest) values.set(name, isNamed ? rest.slice(key.length + 1) : rest);
    else values.set(name, key && !isNamed ? word.trim() : (quoted ?? bare));
    rest = takesRest ? "" : rest.slice(word.length);
  }
  if (prompt.arguments.some(({ name, required }) => required && !values.has(name))) throw usage;
  return Object.fromEntries(values);
}
