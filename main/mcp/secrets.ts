import { CREDENTIAL_NAME } from "../system/credential-names.ts";
import type { Target } from "./config.ts";

const TOKEN_SHAPE = /^(?=.*\d)(?=.*[a-z])[\w+=.-]{20,}$/i;
const FILE_OR_VARIABLE = /^~?\.{0,2}\/[\w./-]*\.\w+$|\$\{/;
const PLAIN_HEADER = /^(accept.*|content-type|user-agent|origin|.*-version)$/i;
/** Hiding anything shorter would riddle ordinary text. */
const MIN_LENGTH = 6;

/** The secrets that one server was given, so that they can be taken out of whatever it says. */
export class Secrets {
  readonly #values = new Set<string>();

  add(written: string | undefined): void {
    const value = written?.trim().replace(/^(bearer|basic|token) +/i, "");
    if (!value || value.length < MIN_LENGTH || FILE_OR_VARIABLE.test(value)) return;
    const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
    for (const form of forms) this.#values.add(form);
  }

  /** Takes a value for a secret by its name or its shape. Hiding every value would falsify results. */
  consider(name: string, value: string): void {
    if (CREDENTIAL_NAME.test(name) || TOKEN_SHAPE.test(value)) this.add(value);
    this.#lookWithin(value);
  }

  learn(target: Target): void {
    if (target.kind === "stdio") {
      for (const [name, value] of Object.entries(target.env)) this.consider(name, value);
      for (const [index, arg] of target.args.entries()) this.#learnArgument(arg, target.args[index - 1] ?? "");
      return;
    }
    for (const [name, value] of Object.entries(target.headers)) if (!PLAIN_HEADER.test(name)) this.add(value);
    this.add(target.oauth.clientSecret);
    this.#lookWithin(target.url);
  }

  hide(text: string): string {
    // Longest first, since one may hold another.
    return [...this.#values]
      .sort((a, b) => b.length - a.length)
      .reduce((rest, value) => rest.replaceAll(value, "[hidden]"), text);
  }

  #learnArgument(arg: string, previous: string): void {
    const [, name = /^-[\w-]+$/.test(previous) ? previous : "", value = arg] = /^([\w-]+)[=:] *(.+)$/.exec(arg) ?? [];
    if (CREDENTIAL_NAME.test(name) && !value.startsWith("-")) this.add(value);
    this.#lookWithin(arg);
  }

  /** Finds the secrets inside an address or a piece of JSON. */
  #lookWithin(text: string): void {
    for (const [, name = "", value = ""] of text.matchAll(/"([\w-]+)": *"([^"]+)"/g)) this.consider(name, value);
    const [, password, path = "", query] = /:\/\/(?:[^/:@\s]*:([^/@\s]+)@)?[^/?]*([^?]*)\??(.*)/.exec(text) ?? [];
    this.add(password);
    for (const segment of path.split("/")) if (TOKEN_SHAPE.test(segment)) this.add(segment);
    for (const [name, value] of new URLSearchParams(query)) this.consider(name, value);
  }
}
