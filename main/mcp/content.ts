import { isUtf8 } from "node:buffer";
import type { ContentBlock } from "@modelcontextprotocol/client";
import type { ToolOutput } from "../agent/tool.ts";
import { checkImage } from "../output/picture.ts";
import { messageOf } from "../protocol/errors.ts";

const MAX_IMAGES = 10;

type Images = NonNullable<ToolOutput["images"]>;

/** What a model can take of a server's content. Whatever is left out is named in the text. */
export function readContent(blocks: readonly ContentBlock[], takesImages: boolean) {
  const images: Images = [];

  // Judged by its bytes, since an image that a provider refuses would fail every later request too.
  function readBytes(base64: string, type = "unknown type"): string {
    const bytes = Buffer.from(base64, "base64");
    try {
      const image = checkImage(bytes, "The image");
      if (!image)
        return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `[Left out: ${bytes.length} bytes of ${type}]`;
      if (!takesImages || images.length === MAX_IMAGES)
        return `[Left out: a ${image.detail}, which cannot be shown here]`;
      images.push({ mediaType: image.mediaType, bytes });
      return `[${image.detail}]`;
    } catch (error) {
      return `[Left out: ${messageOf(error)}]`;
    }
  }

  function readBlock(block: ContentBlock): string {
    if (block.type === "text") return block.text;
    if (block.type === "resource_link") return `[Resource ${block.uri}] ${block.description ?? block.name}`;
    if (block.type !== "resource") return readBytes(block.data, block.mimeType);
    const { resource } = block;
    return `[Resource ${resource.uri}]\n${"text" in resource ? resource.text : readBytes(resource.blob, resource.mimeType)}`;
  }

  return { text: blocks.map(readBlock).join("\n"), images };
}
