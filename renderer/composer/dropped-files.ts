import { MAX_ATTACHMENT_BYTES, MAX_IMAGE_BYTES } from "../../main/protocol/attachments.ts";
import { mentionOf } from "../../main/protocol/mentions.ts";
import { openFolders, type Selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { showError } from "../ui/toasts.tsx";
import { attach, changeDraft } from "./drafts.ts";

/** Providers scale anything larger down, and some refuse it once a conversation holds many images. */
const LONGEST_SIDE = 2000;
const LARGEST_ORIGINAL_MIB = 64;
const MODELS_TAKE = /^image\/(png|jpeg|gif|webp)$/;
const PAGE_DECODES = /^image\/(png|jpeg|gif|webp|bmp|avif)$/;

/** One bad file does not keep the others out. */
export async function takeFiles(target: Selection, folder: string, files: File[]): Promise<void> {
  for (const file of files) await take(target, folder, file).catch(showError);
}

async function take(target: Selection, folder: string, file: File): Promise<void> {
  if (PAGE_DECODES.test(file.type)) return attach(target, file.name, await fitted(file));
  const path = window.belay.pathOf(file);
  const place = path ? await request("attachments.place", { project: folder, path }) : "content";
  if (place === "project") return openFolders([path]);
  // One byte over the limit is enough for the host to refuse it.
  if (place === "content") return attach(target, file.name, file.slice(0, MAX_ATTACHMENT_BYTES + 1));
  changeDraft(target, ({ text }) => ({ text: `${text}${/\S$/.test(text) ? " " : ""}${mentionOf(place.mention)} ` }));
}

async function fitted(file: File): Promise<Blob> {
  if (file.size > LARGEST_ORIGINAL_MIB * 2 ** 20) {
    throw new Error(`${file.name} is over ${LARGEST_ORIGINAL_MIB} MiB. Attach a smaller copy.`);
  }
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} could not be read as an image. It is damaged or too large.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  try {
    return scale === 1 && file.size <= MAX_IMAGE_BYTES && MODELS_TAKE.test(file.type)
      ? file
      : await redrawn(image, scale);
  } finally {
    image.close();
  }
}

/** As PNG, which keeps a screenshot's text sharp, unless that is too heavy. */
async function redrawn(image: ImageBitmap, scale: number): Promise<Blob> {
  const scaled = (side: number) => Math.max(1, Math.round(side * scale));
  const canvas = new OffscreenCanvas(scaled(image.width), scaled(image.height));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await canvas.convertToBlob();
  return png.size <= MAX_IMAGE_BYTES ? png : canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}
