import * as z from "zod";

const textPart = z.object({ type: z.literal("text"), text: z.string() });

/** The bytes lie beside the log, under `id`. */
export const imagePart = z.object({
  type: z.literal("image"),
  mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  id: z.string().regex(/^[0-9a-f]{64}$/),
});

export const contentPart = z.discriminatedUnion("type", [textPart, imagePart]);

/** Text that came with a message and is shown folded: a long paste, a dropped file, or a file that was mentioned. */
const attachmentPart = z.object({
  type: z.literal("attachment"),
  kind: z.enum(["paste", "file", "mention"]),
  name: z.string(),
  text: z.string(),
});

export const userPart = z.discriminatedUnion("type", [textPart, imagePart, attachmentPart]);

/** Something attached to a message that is yet to be sent. The host keeps its bytes under `id`. */
export const draftItem = z.object({ id: z.uuid(), kind: z.enum(["paste", "file", "image"]), name: z.string() });

/** What a provider needs back verbatim (signatures, item ids). Only its adapter looks inside. */
const native = z.record(z.string(), z.unknown()).optional();

const toolCall = z.object({
  type: z.literal("toolCall"),
  id: z.string(),
  name: z.string(),
  /** Exactly as the model wrote it, which need not be valid JSON. */
  arguments: z.string(),
  native,
});

export const replyPart = z.discriminatedUnion("type", [
  textPart.extend({ native }),
  z.object({ type: z.literal("reasoning"), text: z.string(), native }),
  toolCall,
]);

/** `input` leaves out the tokens counted under `cacheRead` and `cacheWrite`. */
export const usage = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** In US dollars, where the price is known. */
  cost: z.number().optional(),
});

export const toolSpec = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()),
});

export type ImagePart = z.infer<typeof imagePart>;
export type ContentPart = z.infer<typeof contentPart>;
export type AttachmentPart = z.infer<typeof attachmentPart>;
export type UserPart = z.infer<typeof userPart>;
export type DraftItem = z.infer<typeof draftItem>;
export type ToolCall = z.infer<typeof toolCall>;
export type ReplyPart = z.infer<typeof replyPart>;
export type Usage = z.infer<typeof usage>;
export type ToolSpec = z.infer<typeof toolSpec>;

/** A message sent during a turn. The model gets it at the next step (`now`), or in a turn of its own (`later`). */
export const queued = z.object({ id: z.string(), content: z.array(userPart), when: z.enum(["now", "later"]) });

export type Queued = z.infer<typeof queued>;

/** A piece of a streaming reply. Pieces with one `index` belong to one part; a call's `text` is its arguments. */
export interface ReplyDelta {
  index: number;
  type: ReplyPart["type"];
  text: string;
  /** The tool's name, on a call's first piece. */
  name?: string;
}
