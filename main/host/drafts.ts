import { isFolder } from "../approval/paths.ts";
import { isSecretPath } from "../approval/secrets.ts";
import { decodeText } from "../editing/encoding.ts";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENT_MIB } from "../protocol/attachments.ts";
import { UsageError } from "../protocol/errors.ts";
import type { DraftItem } from "../protocol/messages.ts";
import type { draftMethods } from "../protocol/methods/composer.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { displayPath, isInside, realPath } from "../system/real-path.ts";
import { dataUrlOf, pictureIn } from "./attachments.ts";
import type { SessionParts } from "./session.ts";

/** What the composer keeps between messages: drafts and their attachments. */
export function createDrafts({
  context,
  drafts,
  resolveModel,
}: Pick<SessionParts, "context" | "drafts" | "resolveModel">): Handlers<keyof typeof draftMethods> {
  async function add(name: string, bytes: Buffer, pasted: boolean): Promise<DraftItem> {
    if (bytes.length > MAX_ATTACHMENT_BYTES) {
      throw new UsageError(`${name} is over ${MAX_ATTACHMENT_MIB} MiB. Name its path in the message instead.`);
    }
    if (pasted) return { id: await drafts.keep(bytes), kind: "paste", name };
    if (await pictureIn(bytes, name)) return { id: await drafts.keep(bytes), kind: "image", name };
    const text = bytes.subarray(0, 5).toString() === "%PDF-" ? undefined : await decodeText(bytes);
    if (text === undefined) {
      throw new UsageError(`${name} is neither text nor an image. Name its path in the message instead.`);
    }
    return { id: await drafts.keep(Buffer.from(text)), kind: "file", name };
  }

  return {
    "drafts.get": ({ key }) => drafts.get(key),
    "drafts.save": ({ key, draft }) => drafts.save(key, draft),
    "attachments.place"({ project, path }) {
      const real = realPath(project, path);
      const name = displayPath(project, real);
      if (isInside(project, real)) return { mention: isFolder(real) ? `${name}/` : name };
      if (isFolder(real)) return "project";
      // As a mention it meets the same rules as any read.
      return isSecretPath(real, context.home) ? { mention: name } : "content";
    },
    "attachments.add": ({ name, bytes, pasted = false }) => add(name, Buffer.from(bytes), pasted),
    async "attachments.read"({ id }) {
      const bytes = await drafts.bytesOf(id);
      const picture = await pictureIn(bytes, id);
      return picture ? { image: dataUrlOf(picture) } : { text: bytes.toString() };
    },
    "attachments.remove": ({ id }) => drafts.discard(id),
    "models.takesImages": async ({ model }) => (await resolveModel(model)).takesImages,
  };
}
