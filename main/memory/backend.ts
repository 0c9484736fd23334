import type { Entry } from "../protocol/entries.ts";
import type { MemoryItem, MemoryPage, MemoryStatus } from "../protocol/methods/memory.ts";
import type { Settings } from "../protocol/settings/index.ts";
import type { Model } from "../providers/provider.ts";
import type { ConversationStore } from "../storage/conversations/store.ts";
import type { SecretStore } from "../storage/secrets.ts";

/** What the host lends to the backends. */
export interface MemoryServices {
  home: string;
  environment: NodeJS.ProcessEnv;
  /** False for a run that ends with its turn. */
  interactive: boolean;
  secrets: Pick<SecretStore, "get">;
  conversations: ConversationStore;
  /** The user's own: a project has no say in where its memories go. */
  settings(): Settings;
  resolveModel(ref: string): Promise<Model>;
  onChange(): void;
  /** Aborts when the host closes. */
  closing: AbortSignal;
}

/** The conversation on whose behalf a backend acts. */
export interface Caller {
  conversationId: string;
  /** Its folder. */
  directory: string;
  entries(): readonly Entry[];
  model(): Promise<Model>;
  warn(text: string): void;
}

export interface NewMemory {
  content: string;
  context?: string;
}

export interface Opening {
  title: string;
  text: string;
}

/** One project's memories in one backend. Whatever goes in is redacted first. */
export interface Memory {
  /** What a conversation that begins with `prompt` is told, if anything. */
  opening(prompt: string, caller: Caller, signal: AbortSignal): Promise<Opening | undefined>;
  afterTurn(caller: Caller, turnStart: number): Promise<void>;

  recall(query: string, signal: AbortSignal): Promise<MemoryItem[]>;
  /** Resolves to a sentence on what became of them. */
  retain(items: NewMemory[], caller: Caller): Promise<string>;
  reflect(query: string, caller: Caller, signal: AbortSignal): Promise<string>;

  status(): Promise<MemoryStatus>;
  list(query: string, limit: number): Promise<MemoryPage>;
  edit(id: string, text: string): Promise<void>;
  delete(id: string): Promise<void>;
  clear(): Promise<void>;
  rebuild(dueOnly: boolean): Promise<void>;
}
