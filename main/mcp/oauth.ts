import { randomUUID } from "node:crypto";
import {
  auth,
  ClientCredentialsProvider,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { UsageError } from "../protocol/errors.ts";
import type { SecretStore } from "../storage/secrets.ts";
import { fetchViaProxy } from "../web/proxied-fetch.ts";
import { listenForCallback } from "./callback.ts";
import type { HttpTarget } from "./config.ts";

const stored = z.object({
  version: z.literal(1),
  redirectUrl: z.string(),
  scope: z.string().optional(),
  client: z.looseObject({ client_id: z.string() }).optional(),
  tokens: z.looseObject({ access_token: z.string(), token_type: z.string() }).optional(),
  discovery: z.looseObject({ authorizationServerUrl: z.string() }).optional(),
});

interface Session {
  redirectUrl: string;
  scope?: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
}

interface SignIn {
  /** The page where the user agrees. */
  url: string;
  finished: Promise<void>;
}

/** The user's sign-in to the server at one address. Tokens are kept by address, so no other server can get them. */
export class Account {
  /** What the server last asked for. */
  challenge: { scope?: string; resourceMetadataUrl?: URL } = {};
  readonly #key: string;

  constructor(
    private readonly target: HttpTarget,
    private readonly store: SecretStore,
  ) {
    this.#key = `mcp ${target.url}`;
  }

  async isSignedIn(): Promise<boolean> {
    return (await this.#load())?.tokens !== undefined;
  }

  signOut(): Promise<void> {
    return this.store.delete(this.#key);
  }

  /** Undefined until the user has signed in, so that no sign-in service hears from Belay unasked. */
  async provider(): Promise<OAuthClientProvider | undefined> {
    const { grant, clientId, clientSecret, scope } = this.target.oauth;
    if (grant === "client_credentials") {
      if (!clientId || !clientSecret) throw new UsageError("client_credentials needs a clientId and a clientSecret.");
      return new ClientCredentialsProvider({ clientId, clientSecret, scope });
    }
    const session = await this.#load();
    if (!session?.tokens) return undefined;
    return {
      ...this.#providerFor(session),
      // Another project or process may have refreshed them.
      tokens: async () => (await this.#load())?.tokens,
    };
  }

  async signIn(signal: AbortSignal): Promise<SignIn> {
    const { url: serverUrl, oauth } = this.target;
    const state = randomUUID();
    const scope = computeScopeUnion(oauth.scope, (await this.#load())?.scope, this.challenge.scope);
    const callback = await listenForCallback(oauth.callbackPort, state, signal);
    const client = oauth.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined;
    let page: URL | undefined;
    const provider = {
      ...this.#providerFor({ redirectUrl: callback.url, scope, client }),
      state: () => state,
      redirectToAuthorization(url: URL) {
        page = url;
      },
    };
    const fetchFn = (url: string | URL, init?: RequestInit) => fetchViaProxy(url, { ...init, signal });
    const options = { serverUrl, scope, resourceMetadataUrl: this.challenge.resourceMetadataUrl, fetchFn };
    try {
      await auth(provider, options);
      if (!page || !/^https?:$/.test(page.protocol)) throw new Error("The server named no web page to sign in on.");
    } catch (error) {
      callback.close();
      throw error;
    }
    const finished = callback.receive((authorizationCode, iss) =>
      auth(provider, { ...options, authorizationCode, iss }),
    );
    return { url: page.href, finished };
  }

  /** Saves only along with tokens, so that a sign-in that is given up leaves the earlier one as it was. */
  #providerFor(session: Session): OAuthClientProvider {
    let verifier = "";
    return {
      redirectUrl: session.redirectUrl,
      clientMetadataUrl: this.target.oauth.clientMetadataUrl,
      clientMetadata: {
        client_name: "Belay",
        redirect_uris: [session.redirectUrl],
        grant_types: ["authorization_code", "refresh_token"],
        response_types: ["code"],
        token_endpoint_auth_method: "none",
      },
      sdkLogger: {},
      clientInformation: () => session.client,
      saveClientInformation: (client) => void Object.assign(session, { client }),
      discoveryState: () => session.discovery,
      saveDiscoveryState: (discovery) => void Object.assign(session, { discovery }),
      codeVerifier: () => verifier,
      saveCodeVerifier(value) {
        verifier = value;
      },
      tokens: () => undefined,
      saveTokens: (tokens) => this.store.set(this.#key, JSON.stringify({ ...session, version: 1, tokens })),
      // Only a click on Sign in opens a browser.
      redirectToAuthorization() {},
    };
  }

  async #load(): Promise<Session | undefined> {
    const text = await this.store.get(this.#key);
    return text ? (stored.safeParse(JSON.parse(text)).data as Session | undefined) : undefined;
  }
}
