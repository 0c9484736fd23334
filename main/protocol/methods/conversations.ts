import * as z from "zod";
import { approvalAnswer } from "../approvals.ts";
import type { ConversationStatus } from "../conversation.ts";
import { draftItem, imagePart, queued } from "../messages.ts";
import { approvalMode } from "../settings/approvals.ts";
import { modelRef } from "../settings/providers.ts";
import { returning } from "./define.ts";

export interface ConversationSummary {
  id: string;
  project: string;
  title: string;
  updatedAt: number;
  pinned: boolean;
  archived: boolean;
  /** A turn ended while no window showed it. */
  unread: boolean;
  activity: "idle" | "running" | "needsYou" | "failed";
}

export interface CommandSummary {
  /** Without the slash. */
  name: string;
  description: string;
  argumentHint?: string;
}

export interface SendReceipt {
  /** The message was a command, which showed this and began no turn. */
  report?: string;
  /** The attachments went to the model, which they do not with every command. */
  attached?: true;
}

export const conversationId = z.string().regex(/^[\w-]{1,128}$/);
const id = z.object({ id: conversationId });
const text = z.string().regex(/\S/, "The message is empty");
const attachments = z.array(draftItem).max(20, "A message can have 20 attachments at most").default([]);
const choices = {
  model: modelRef.optional(),
  approvalMode: approvalMode.optional(),
  planning: z.boolean().optional(),
  effort: z.string().min(1).nullish(),
};

export const conversationMethods = {
  /** Most recently changed first. */
  "conversations.list": returning<ConversationSummary[]>().takes(z.object({ project: z.string().optional() })),
  /** What a new conversation in this project would start with. */
  "conversations.defaults": returning<Pick<ConversationStatus, "model" | "approvalMode">>().takes(
    z.object({ project: z.string() }),
  ),
  "conversations.create": returning<{ id: string }>().takes(z.object({ project: z.string(), ...choices })),
  "conversations.configure": returning().takes(id.extend(choices)),
  /** Returns once the message is accepted; the turn's progress comes by subscription. */
  "conversations.send": returning<SendReceipt>().takes(
    id
      .extend({ text: z.string(), attachments, when: queued.shape.when.optional() })
      .refine((message) => /\S/.test(message.text) || message.attachments.length > 0, "The message is empty"),
  ),
  /** Runs a command that the user has typed. Returns once it has begun. */
  "conversations.shell": returning().takes(id.extend({ command: z.string().regex(/\S/, "The command is empty") })),
  /** Runs the model again on the history as it stands, as after a failure. */
  "conversations.retry": returning().takes(id),
  /** Returns once the turn has ended. */
  "conversations.stop": returning().takes(id),
  /** Base64. */
  "conversations.image": returning<string>().takes(id.extend({ imageId: imagePart.shape.id })),
  /** One page of an artifact, from a byte offset. */
  "conversations.artifact": returning<{ text: string; nextOffset: number | null; size: number }>().takes(
    id.extend({ url: z.string(), offset: z.int().nonnegative() }),
  ),
  "commands.list": returning<CommandSummary[]>().takes(z.object({ project: z.string() })),
  "approvals.answer": returning().takes(id.extend({ approvalId: z.string(), answer: approvalAnswer })),
};

const queuedMessage = id.extend({ messageId: z.string() });

export const steeringMethods = {
  "queue.edit": returning().takes(queuedMessage.extend({ text })),
  "queue.remove": returning().takes(queuedMessage),
  "queue.send": returning().takes(queuedMessage),
  /** Goes on from an earlier message with this text in its place. What followed stays, as another version. */
  "conversations.resend": returning().takes(id.extend({ entryId: z.string(), text: z.string() })),
  /** Makes the version that ends with this entry the active one. */
  "conversations.switch": returning().takes(id.extend({ leafId: z.string() })),
  /** Copies the conversation, whole or up to one of the user's messages. */
  "conversations.fork": returning<{ id: string }>().takes(id.extend({ before: z.string().optional() })),
};
