import * as z from "zod";
import { returning } from "./define.ts";

export type McpState = "starting" | "ready" | "reconnecting" | "needsSignIn" | "failed" | "disabled" | "untrusted";

/** Holds no secret. */
export interface McpServerSummary {
  name: string;
  source: "user" | "project";
  /** Its command line or address, as written. */
  target: string;
  state: McpState;
  error?: string;
  signedIn: boolean;
  tools: { name: string; description: string }[];
  /** Tools that the model is not offered. */
  setAside: { name: string; reason: string }[];
  /** The slash commands for its prompts. */
  prompts: string[];
}

export interface McpOverview {
  servers: McpServerSummary[];
  /** What is wrong in the files that list the servers. */
  problems: string[];
}

export const MCP_STATES: Record<McpState, string> = {
  starting: "Starting",
  ready: "Connected",
  reconnecting: "Reconnecting",
  needsSignIn: "Needs sign-in",
  failed: "Failed",
  disabled: "Off",
  untrusted: "Project not trusted",
};

export const isAddress = (target: string) => /^\s*https?:\/\//i.test(target);

const server = z.object({ project: z.string(), name: z.string() });

export const mcpMethods = {
  /** Also starts the project's servers, in the background. */
  "mcp.list": returning<McpOverview>().takes(z.object({ project: z.string() })),
  "mcp.log": returning<string>().takes(server),
  /** `target` is a command line or an address. `variables` has a header or environment variable on each line. */
  "mcp.add": returning().takes(z.object({ name: z.string(), target: z.string(), variables: z.string().default("") })),
  "mcp.remove": returning().takes(z.object({ name: z.string() })),
  "mcp.setEnabled": returning().takes(z.object({ name: z.string(), enabled: z.boolean() })),
  "mcp.reconnect": returning().takes(server),
  /** Gives the page to open in a browser. The server connects once the user has agreed there. */
  "mcp.signIn": returning<string>().takes(server),
  "mcp.signOut": returning().takes(server),
};
