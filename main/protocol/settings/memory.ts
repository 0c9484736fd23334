import * as z from "zod";

export const memoryBackend = z.enum(["off", "local", "hindsight"]);

const localSettings = z.object({
  minRolloutIdleHours: z
    .number()
    .nonnegative()
    .default(1)
    .describe("Hours without a message after which a conversation counts as finished"),
  maxRolloutAgeDays: z.number().positive().default(30).describe("Days after which a conversation is passed over"),
  maxRolloutsPerStartup: z.int().positive().default(8).describe("The most conversations read in one background pass"),
  phase1InputTokenLimit: z.int().min(100).default(8000).describe("Tokens of a conversation read in one request"),
  maxRawMemoriesForGlobal: z.int().positive().default(200).describe("The newest memories that go into the summary"),
  summaryInjectionTokenLimit: z.int().nonnegative().default(5000).describe("Tokens of memory that open a conversation"),
});

export const hindsightSettings = z.object({
  apiUrl: z.string().min(1).default("http://localhost:8888").describe("The server's address"),
  apiToken: z.string().optional().describe("A token, or the environment variable that holds it"),
  bankId: z.string().optional().describe("The bank's name; belay if unset"),
  bankIdPrefix: z.string().optional().describe("Put before the bank's name"),
  scoping: z
    .enum(["per-project-tagged", "per-project", "global"])
    .default("per-project-tagged")
    .describe("Keep projects apart by tags, by a bank each, or not at all"),
  bankMission: z.string().optional().describe("What the bank is for; it guides reflect"),
  retainMission: z.string().optional().describe("What the server should pick out of conversations"),
  autoRecall: z.boolean().default(true).describe("Recall on a conversation's first turn"),
  autoRetain: z.boolean().default(true).describe("Retain conversations as they go on"),
  retainMode: z
    .enum(["full-session", "last-turn"])
    .default("full-session")
    .describe("Send the whole conversation each time, or only its new turns"),
  retainEveryNTurns: z.int().positive().default(3).describe("Your messages from one retain to the next"),
  retainOverlapTurns: z.int().nonnegative().default(2).describe("Earlier turns sent along in last-turn mode"),
  retainContext: z.string().default("belay").describe("The label on retained conversations"),
  recallBudget: z.enum(["low", "mid", "high"]).default("mid").describe("How deeply the server searches"),
  recallMaxTokens: z.int().positive().default(1024).describe("Tokens of memories in one recall"),
  recallTypes: z
    .array(z.enum(["world", "experience", "observation"]))
    .min(1)
    .default(["world", "experience"])
    .describe("The kinds of memory to recall"),
  recallMaxQueryChars: z.int().positive().default(800).describe("Characters of your message used as the query"),
  debug: z.boolean().default(false).describe("Log each request, without its text, to memory/hindsight.log"),
});

/** The top-level keys for memory. A project's own file can set none of them. */
export const memorySettings = {
  memory: z
    .object({ backend: memoryBackend.default("off").describe("Where Belay remembers across conversations") })
    .prefault({}),
  memories: localSettings.prefault({}),
  hindsight: hindsightSettings.prefault({}),
};

export type BackendName = z.infer<typeof memoryBackend>;
export type LocalSettings = z.infer<typeof localSettings>;
export type HindsightSettings = z.infer<typeof hindsightSettings>;
