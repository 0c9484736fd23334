import type { Artifacts } from "../output/artifacts.ts";
import type { Entry } from "../protocol/entries.ts";
import type { Settings } from "../protocol/settings/index.ts";
import type { ModelRole } from "../protocol/settings/providers.ts";
import type { AppEvent, TopicName, Topics } from "../protocol/topics.ts";
import type { Model } from "../providers/provider.ts";
import type { SettingsStore } from "../settings/store.ts";
import type { SecretStore } from "../storage/secrets.ts";
import type { TrustStore } from "../storage/trust.ts";

export type { Toolkit } from "../agent/toolkit.ts";

/** What `createHost` hands to each feature. */
export interface HostContext {
  /** Belay's data folder. */
  home: string;
  environment: NodeJS.ProcessEnv;
  /** Whether a person can answer questions and type into commands. */
  interactive: boolean;
  settings: SettingsStore;
  secrets: SecretStore;
  trust: TrustStore;
  announce(event: AppEvent): void;
}

/** What a feature gets to make its tools for one conversation, or for one subagent. */
export interface ToolScope {
  conversationId: string;
  /** The project's real path. */
  project: string;
  /** The conversation's folder, for state that must outlive the process. */
  directory: string;
  artifacts: Artifacts;
  /** The conversation that this one works for, if it is a subagent. */
  parent?: ToolScope;
  /** The active branch, as it is now. */
  entries(): readonly Entry[];
  /** The model in that role, or else the conversation's own. */
  model(role?: ModelRole): Promise<Model>;
  /** Whether the user lets the project run the programs that it configures. */
  trusted(): boolean;
  /** The settings in force for this project, as they are now. */
  settings(): Settings;
  /** Shows a line in the conversation; with `forModel`, the model reads it, or that text, at its next step. */
  notify(level: "info" | "warning", text: string, forModel?: boolean | string): void;
}

/** Starts delivering a topic's events. None may reach `emit` that the returned snapshot already holds. */
export type TopicSource<Name extends TopicName> = (
  id: string,
  emit: (event: Topics[Name]["event"]) => void,
) => Subscription<Name> | Promise<Subscription<Name>>;

interface Subscription<Name extends TopicName> {
  snapshot: Topics[Name]["snapshot"];
  close(): void;
}
