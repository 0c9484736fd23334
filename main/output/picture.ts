import { imageSize } from "image-size";
import { MAX_IMAGE_BYTES } from "../protocol/attachments.ts";
import { attempt } from "../protocol/errors.ts";

const IMAGE_TYPES = { png: "image/png", jpg: "image/jpeg", gif: "image/gif", webp: "image/webp" } as const;
const MAX_IMAGE_PIXELS = 8000;
const MEND = "Make a smaller copy.";

export interface Picture {
  mediaType: (typeof IMAGE_TYPES)[keyof typeof IMAGE_TYPES];
  bytes: Buffer;
  detail: string;
}

export function refuseHeavyImage(size: number, name: string): void {
  if (size > MAX_IMAGE_BYTES) throw new Error(`${name} has ${size} bytes; images can have ${MAX_IMAGE_BYTES}. ${MEND}`);
}

/** Undefined when the content is no image of a kind that models take. Throws when it is too large for them. */
export function checkImage(bytes: Buffer, name: string): Picture | undefined {
  const { type, width = 0, height = 0 } = attempt(() => imageSize(bytes)) ?? {};
  if (!type || !(type in IMAGE_TYPES)) return undefined;
  refuseHeavyImage(bytes.length, name);
  if (Math.max(width, height) > MAX_IMAGE_PIXELS) {
    throw new Error(`${name} is ${width}x${height}; a side can have ${MAX_IMAGE_PIXELS} pixels. ${MEND}`);
  }
  return { mediaType: IMAGE_TYPES[type as keyof typeof IMAGE_TYPES], bytes, detail: `${width}x${height} image` };
}
