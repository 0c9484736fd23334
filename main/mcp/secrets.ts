import type { Target } from "./config.ts";

const SECRET_NAME =
  /(key|token|secret|password|passwd|passphrase|credential|cookie|authorization|(?<![a-z])(pat|pass|pwd|auth|dsn|sig))s?(?![a-z])/i;
const TOKEN_SHAPE = /^(?=.*\d)(?=.*[a-z])[\w+=.-]{20,}$/i;
const PATH_OR_VARIABLE = /^~?\.{0,2}\/.*[./]|\$\{/;
/** Hiding anything shorter would riddle ordinary text. */
const MIN_LENGTH = 6;

/** The secrets that one server was given, so that they can be taken out of whatever it says. */
export class Secrets {
  #values: string[] = [];

  add(value: string | undefined): void {
    if (!value || value.length < MIN_LENGTH || this.#values.includes(value)) return;
    const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())];
    // Longest first, since one may hold another.
    this.#values = [...new Set([...this.#values, ...forms])].sort((a, b) => b.length - a.length);
  }

  /** Takes a value for a secret by its name or its shape. Hiding every value would falsify results. */
  consider(name: string, value: string): void {
    if (PATH_OR_VARIABLE.test(value)) return;
    this.add(/:\/\/[^/:@\s]*:([^/@\s]+)@/.exec(value)?.[1]);
    if (SECRET_NAME.test(name) || TOKEN_SHAPE.test(value))
      this.add(value.trim().replace(/^(bearer|basic|token) +/i, ""));
  }

  learn(target: Target): void {
    if (target.kind === "stdio") {
      for (const [name, value] of Object.entries(target.env)) this.consider(name, value);
      for (const [index, arg] of target.args.entries()) this.#learnArgument(arg, target.args[index - 1] ?? "");
      return;
    }
    for (const [name, value] of Object.entries(target.headers)) this.consider(name, value);
    this.consider("secret", target.oauth.clientSecret ?? "");
    this.#learnAddress(target.url);
  }

  hide(text: string): string {
    return this.#values.reduce((rest, value) => rest.replaceAll(value, "[hidden]"), text);
  }

  #learnArgument(arg: string, previous: string): void {
    if (arg.includes("://")) this.#learnAddress(arg);
    const [, name = /^-[\w-]+$/.test(previous) ? previous : "", value = arg] = /^([\w-]+)[=:] *(.+)$/.exec(arg) ?? [];
    if (SECRET_NAME.test(name) && !value.startsWith("-")) this.consider(name, value);
  }

  #learnAddress(address: string): void {
    this.consider("", address);
    const [path = "", query] = address.split("?");
    for (const segment of path.split("/").slice(3)) this.consider("", segment);
    for (const [name, value] of new URLSearchParams(query)) this.consider(name, value);
  }
}
