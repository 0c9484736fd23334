import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ImagePart } from "../protocol/messages.ts";
import { hashOf } from "../system/hash.ts";

/** A conversation's images, beside its log and named by their hash. */
export class Images {
  constructor(private readonly directory: string) {}

  save(mediaType: ImagePart["mediaType"], bytes: Uint8Array): ImagePart {
    const id = hashOf(bytes);
    const path = join(this.directory, id);
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.new`, bytes, { mode: 0o600 });
    renameSync(`${path}.new`, path);
    return { type: "image", mediaType, id };
  }

  base64(id: string): string {
    return readFileSync(join(this.directory, id), "base64");
  }
}
