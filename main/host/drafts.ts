import { join } from "node:path";
import * as z from "zod";
import { isFolder } from "../approval/paths.ts";
import { isSecretPath } from "../approval/secrets.ts";
import { decodeText } from "../editing/encoding.ts";
import { UsageError } from "../protocol/errors.ts";
import type { DraftItem } from "../protocol/messages.ts";
import { type draftMethods, MAX_ATTACHMENT_BYTES, MAX_ATTACHMENT_MIB } from "../protocol/methods/composer.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { JsonFile } from "../storage/json-file.ts";
import { displayPath, isInside, realPath } from "../storage/real-path.ts";
import { dataUrlOf, pictureIn } from "./attachments.ts";
import type { SessionParts } from "./session.ts";

const REMEMBERED_PROMPTS = 500;
const LONGEST_REMEMBERED = 4000;

/** What the composer keeps between messages: drafts, their attachments and the prompts sent so far. */
export function createDrafts({
  context,
  drafts,
  resolveModel,
}: Pick<SessionParts, "context" | "drafts" | "resolveModel">): Handlers<keyof typeof draftMethods> {
  const prompt = z.object({ project: z.string(), text: z.string() });
  const history = new JsonFile(join(context.home, "prompts.json"), 1, z.array(prompt), []);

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
    "history.list": ({ project }) => history.read().flatMap((sent) => (sent.project === project ? sent.text : [])),
    async "history.add"(sent) {
      if (sent.text.trim() === "" || sent.text.length > LONGEST_REMEMBERED) return;
      const differs = ({ project, text }: typeof sent) => project !== sent.project || text !== sent.text;
      await history.update((earlier) => [sent, ...earlier.filter(differs)].slice(0, REMEMBERED_PROMPTS));
      context.announce({ type: "stale", method: "history.list" });
    },
  };
}
