import { join } from "node:path";
import * as z from "zod";
import { JsonFile } from "./json-file.ts";

/** Keys typed into the app, in a file that only the user can read. */
export class SecretStore {
  readonly #file: JsonFile<Record<string, string>>;

  constructor(home: string) {
    this.#file = new JsonFile(join(home, "secrets.json"), 1, z.record(z.string(), z.string()), {});
  }

  async get(name: string): Promise<string | undefined> {
    const secrets = this.#file.read();
    return Object.hasOwn(secrets, name) ? secrets[name] : undefined;
  }

  set(name: string, value: string): Promise<void> {
    return this.#file.update((secrets) => ({ ...secrets, [name]: value }));
  }

  delete(name: string): Promise<void> {
    return this.#file.update(({ [name]: _deleted, ...rest }) => rest);
  }
}
