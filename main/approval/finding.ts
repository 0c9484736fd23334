import type { Grant } from "../protocol/approvals.ts";
import type { ApprovalMode, CommandRule, PolicyValue } from "../protocol/settings/approvals.ts";

export interface Policy {
  mode: ApprovalMode;
  planning: boolean;
  /** A real path. */
  project: string;
  /** Belay's data folder. */
  home: string;
  /** Whether the user trusts the project's folder to name programs, as its git configuration can. */
  trusted: boolean;
  tools: Record<string, PolicyValue>;
  commands: readonly CommandRule[];
  fetchHosts: readonly string[];
  /** Given for this conversation. They count in every mode. */
  grants: readonly Grant[];
}

export interface Span {
  start: number;
  end: number;
}

/** What Belay makes of one thing that a call would do, before the mode and the user's rules have their say. */
export interface Finding {
  /**
   * `guarded` is for secrets and places outside the project, which an `allow` for a file tool does not cover.
   * `unreadable` is for a shell line that cannot be taken apart, which no rule or grant allows.
   */
  level: "free" | "ordinary" | "guarded" | "unreadable" | "critical";
  rule: string;
  reason: string;
  /** Plan mode lets nothing else through. */
  readOnly?: boolean;
  /** It could run any command, a denied one too. */
  unclear?: boolean;
  /** The strictest of the user's command rules that match. */
  commandRule?: CommandRule;
  /** The entry of `tools.fetchHosts` that names it. */
  listedHost?: string;
  /** A grant of this conversation names it. */
  granted?: boolean;
  /** The tool whose policy counts too, as that of `write` does for a redirect. */
  actsAs?: string;
  suggestion?: Grant;
  /** Where it stands in a shell line. */
  span?: Span;
}
