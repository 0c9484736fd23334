import { compactionTurn } from "../agent/turn.ts";
import { contextUse } from "../protocol/context-use.ts";
import { UsageError } from "../protocol/errors.ts";
import { modelRef } from "../protocol/settings/providers.ts";
import { formatCost, formatTokens, spentOn } from "../protocol/spending.ts";
import type { SlashCommand } from "./commands.ts";

const compact: SlashCommand = {
  name: "compact",
  description: "Summarise older messages to free context",
  argumentHint: "[what to keep]",
  run: (focus, _scope, session) =>
    session.conversation.begin((turn) => compactionTurn(turn, focus)).then(() => ({ began: true })),
};

const context: SlashCommand = {
  name: "context",
  description: "Show what fills the context, and the cost so far",
  run(_argument, scope) {
    const { used, window, parts, cached } = contextUse(scope.entries());
    const rows = [
      ...Object.entries(parts).map(([name, tokens]) => [name, formatTokens(tokens)]),
      ["**In use**", `**${formatTokens(used)}** of ${window ? formatTokens(window) : "an unknown window"}`],
      ["Served from cache", cached === undefined ? "unknown" : `${Math.round(cached * 100)}%`],
      ["Cost so far", formatCost(spentOn(scope.entries()).cost)],
    ];
    return { show: ["| Context | Tokens |", "|---|--:|", ...rows.map((row) => `| ${row.join(" | ")} |`)].join("\n") };
  },
};

const plan: SlashCommand = {
  name: "plan",
  description: "Switch plan mode, in which the agent only reads",
  argumentHint: "[message]",
  async run(message, _scope, session) {
    const planning = message !== "" || !session.transcript.state.planning;
    await session.choose({ planning });
    return message ? { send: message } : { show: `Plan mode is ${planning ? "on" : "off"}.` };
  },
};

const model: SlashCommand = {
  name: "model",
  description: "Switch to a model or a role",
  argumentHint: "[PROVIDER/ID or role]",
  async run(wanted, scope, session) {
    const roles = new Map(Object.entries(scope.settings().modelRoles));
    const ref = roles.get(wanted) ?? wanted;
    if (wanted !== "" && !modelRef.safeParse(ref).success) {
      throw new UsageError(`Name a model as PROVIDER/ID, or one of these roles: ${[...roles.keys()].join(", ")}.`);
    }
    if (wanted !== "") await session.choose({ model: ref });
    const lines = [...roles].map(([role, each]) => `- ${role}: \`${each}\``);
    return { show: [`This conversation uses \`${session.transcript.state.model}\`.`, "", ...lines].join("\n") };
  },
};

export const conversationCommands = () => [compact, context, model, plan];
