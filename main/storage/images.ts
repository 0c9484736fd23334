import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ImagePart } from "../protocol/messages.ts";
import { replaceFile } from "../system/files.ts";
import { hashOf } from "../system/hash.ts";

/** A conversation's images, beside its log and named by their hash. */
export class Images {
  constructor(private readonly directory: string) {}

  save(mediaType: ImagePart["mediaType"], bytes: Uint8Array): ImagePart {
    const id = hashOf(bytes);
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    replaceFile(join(this.directory, id), bytes);
    return { type: "image", mediaType, id };
  }

  base64(id: string): string {
    return readFileSync(join(this.directory, id), "base64");
  }
}
