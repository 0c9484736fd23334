import * as z from "zod";

const memoryBackend = z.enum(["off", "local", "hindsight"]);

const localSettings = z.object({
  minRolloutIdleHours: z.number().nonnegative().default(1).meta({
    title: "Idle hours",
    description: "Hours without a message after which a conversation counts as finished",
  }),
  maxRolloutAgeDays: z
    .number()
    .positive()
    .default(30)
    .meta({ title: "Oldest conversation", description: "Days after which a conversation is passed over" }),
  maxRolloutsPerStartup: z
    .int()
    .positive()
    .default(8)
    .meta({ title: "Conversations per pass", description: "The most conversations read in one background pass" }),
  phase1InputTokenLimit: z
    .int()
    .min(100)
    .default(8000)
    .meta({ title: "Tokens per request", description: "Tokens of a conversation read in one request" }),
  maxRawMemoriesForGlobal: z
    .int()
    .positive()
    .default(200)
    .meta({ title: "Memories to summarise", description: "The newest memories that go into the summary" }),
  summaryInjectionTokenLimit: z
    .int()
    .nonnegative()
    .default(5000)
    .meta({ title: "Opening budget", description: "Tokens of memory that open a conversation" }),
});

const hindsightSettings = z.object({
  apiUrl: z.string().min(1).default("http://localhost:8888").meta({
    title: "Server",
    description: "The address of the Hindsight API, cloud or self-hosted",
    variable: "HINDSIGHT_API_URL",
  }),
  apiToken: z.string().optional().meta({
    title: "Token",
    description: "Needed by Hindsight Cloud, and by a server that checks keys",
    variable: "HINDSIGHT_API_TOKEN",
    secret: true,
  }),
  bankId: z.string().optional().meta({ title: "Bank", description: "The bank's name", variable: "HINDSIGHT_BANK_ID" }),
  agentName: z.string().optional().meta({
    title: "Agent name",
    description: "The bank's name when no id is set; belay if unset",
    variable: "HINDSIGHT_AGENT_NAME",
  }),
  dynamicBankId: z.boolean().optional().meta({
    title: "A bank per project",
    description: "Whether each project has its own bank, whatever the scoping says",
    variable: "HINDSIGHT_DYNAMIC_BANK_ID",
  }),
  bankIdPrefix: z.string().optional().meta({ title: "Bank prefix", description: "Put before the bank's name" }),
  scoping: z
    .enum(["per-project-tagged", "per-project", "global"])
    .default("per-project-tagged")
    .meta({
      title: "Projects",
      description: "Keep projects apart by tags, by a bank each, or not at all",
      variable: "HINDSIGHT_SCOPING",
      labels: { "per-project-tagged": "Apart, by tags", "per-project": "A bank each", global: "All shared" },
    }),
  bankMission: z.string().optional().meta({
    title: "Bank mission",
    description: "What the bank is for; it guides reflect",
    variable: "HINDSIGHT_BANK_MISSION",
  }),
  retainMission: z
    .string()
    .optional()
    .meta({ title: "Retain mission", description: "What the server should pick out of conversations" }),
  autoRecall: z.boolean().default(true).meta({
    title: "Recall automatically",
    description: "Recall on a conversation's first turn",
    variable: "HINDSIGHT_AUTO_RECALL",
  }),
  autoRetain: z.boolean().default(true).meta({
    title: "Retain automatically",
    description: "Retain conversations as they go on",
    variable: "HINDSIGHT_AUTO_RETAIN",
  }),
  retainMode: z
    .enum(["full-session", "last-turn"])
    .default("full-session")
    .meta({
      title: "Retain mode",
      description: "Send the whole conversation each time, or only its new turns",
      variable: "HINDSIGHT_RETAIN_MODE",
      labels: { "full-session": "Whole conversation", "last-turn": "New turns" },
    }),
  retainEveryNTurns: z.int().positive().default(3).meta({
    title: "Turns per retain",
    description: "Your messages from one retain to the next",
    variable: "HINDSIGHT_RETAIN_EVERY_N_TURNS",
  }),
  retainOverlapTurns: z
    .int()
    .nonnegative()
    .default(2)
    .meta({ title: "Overlap", description: "Earlier turns sent along in last-turn mode" }),
  retainContext: z
    .string()
    .default("belay")
    .meta({ title: "Label", description: "The label on retained conversations" }),
  recallBudget: z
    .enum(["low", "mid", "high"])
    .default("mid")
    .meta({
      title: "Recall depth",
      description: "How deeply the server searches",
      variable: "HINDSIGHT_RECALL_BUDGET",
      labels: { low: "Low", mid: "Medium", high: "High" },
    }),
  recallMaxTokens: z.int().positive().default(1024).meta({
    title: "Recall size",
    description: "Tokens of memories in one recall",
    variable: "HINDSIGHT_RECALL_MAX_TOKENS",
  }),
  recallTypes: z
    .array(z.enum(["world", "experience", "observation"]))
    .min(1)
    .default(["world", "experience"])
    .meta({ title: "Kinds to recall", description: "The kinds of memory to recall" }),
  recallMaxQueryChars: z.int().positive().default(800).meta({
    title: "Query length",
    description: "Characters of your message used as the query",
    variable: "HINDSIGHT_RECALL_MAX_QUERY_CHARS",
  }),
  debug: z.boolean().default(false).meta({
    title: "Log requests",
    description: "Log each request, without its text, to memory/hindsight.log",
    variable: "HINDSIGHT_DEBUG",
  }),
});

/** The top-level keys for memory. A project's own file can set none of them. */
export const memorySettings = {
  memory: z
    .object({
      backend: memoryBackend.default("off").meta({
        title: "Backend",
        description: "Where Belay remembers across conversations",
        labels: { off: "Off", local: "Local", hindsight: "Hindsight" },
      }),
    })
    .prefault({}),
  memories: localSettings.prefault({}),
  hindsight: hindsightSettings.prefault({}),
};

export type BackendName = z.infer<typeof memoryBackend>;
export type HindsightSettings = z.infer<typeof hindsightSettings>;
