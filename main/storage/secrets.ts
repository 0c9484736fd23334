import { join } from "node:path";
import * as z from "zod";
import { messageOf, UsageError } from "../protocol/errors.ts";
import type { KeyPlace } from "../protocol/methods/settings.ts";
import { JsonFile } from "./json-file.ts";

/** The key itself, or the keychain account that holds it. */
const stored = z.union([z.string(), z.object({ keychain: z.string() })]);
type Stored = z.infer<typeof stored>;

async function keychainEntry(account: string) {
  const { AsyncEntry } = await import("@napi-rs/keyring");
  // Left to itself, the library falls back to the kernel's keyring, which a restart empties.
  return new AsyncEntry("Belay", account, { linux: { store: "secret-service" } });
}

/**
 * Keys typed into the app: in the system's keychain, or where there is none in a file that only the user can read.
 * The file names them all, so the keychain is neither loaded nor unlocked for a key that is not in it.
 */
export class SecretStore {
  readonly #file: JsonFile<Record<string, Stored>>;
  /** By account. Each saved key gets a new one, so this never goes stale. */
  readonly #fetched = new Map<string, string>();

  constructor(
    home: string,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    this.#file = new JsonFile(join(home, "secrets.json"), 1, z.record(z.string(), stored), {});
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#file.read(), name);
  }

  /** A keychain that is missing and one that refuses look alike, so the window says where each key went. */
  placeOf(name: string): KeyPlace | undefined {
    if (!this.has(name)) return undefined;
    return typeof this.#file.read()[name] === "string" ? "file" : "keychain";
  }

  /** The keys that can be had without asking the keychain. */
  atHand(): string[] {
    const fetched = [...this.#fetched.values()];
    try {
      return [...fetched, ...Object.values(this.#file.read()).filter((entry) => typeof entry === "string")];
    } catch {
      // A damaged file is reported where a key is needed. Here it must not cost a tool its result.
      return fetched;
    }
  }

  async get(name: string): Promise<string | undefined> {
    const secrets = this.#file.read();
    const entry = Object.hasOwn(secrets, name) ? secrets[name] : undefined;
    if (typeof entry !== "object") return entry;
    try {
      const value = this.#fetched.get(entry.keychain) ?? (await (await keychainEntry(entry.keychain)).getPassword());
      if (value) this.#fetched.set(entry.keychain, value);
      return value ?? undefined;
    } catch (error) {
      throw new UsageError(
        `The key for ${name} is in the system's keychain, which cannot be read (${messageOf(error)}). ` +
          "Unlock it, or give the key in an environment variable.",
      );
    }
  }

  async set(name: string, value: string): Promise<void> {
    await this.#replace(name, (await this.#putInKeychain(name, value)) ?? value);
  }

  async delete(name: string): Promise<void> {
    if (this.has(name)) await this.#replace(name, undefined);
  }

  async #putInKeychain(name: string, value: string): Promise<Stored | undefined> {
    if (this.environment.BELAY_KEYCHAIN === "off") return undefined;
    const account = `${name} (${crypto.randomUUID()})`;
    try {
      await (await keychainEntry(account)).setPassword(value);
      return { keychain: account };
    } catch {
      return undefined;
    }
  }

  async #replace(name: string, entry: Stored | undefined): Promise<void> {
    let old: Stored | undefined;
    await this.#file.update(({ [name]: replaced, ...others }) => {
      old = replaced;
      return entry === undefined ? others : { ...others, [name]: entry };
    });
    if (typeof old !== "object") return;
    // Belay no longer uses it, so a keychain that is out of reach is no reason to fail.
    await keychainEntry(old.keychain)
      .then((gone) => gone.deleteCredential())
      .catch(() => undefined);
  }
}
