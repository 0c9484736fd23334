import { join } from "node:path";
import * as z from "zod";
import type { ModelInfo } from "../protocol/methods/providers.ts";
import { ReplaceableJsonFile } from "./json-file.ts";

/** The context sizes that servers gave with their lists of models, by `PROVIDER/ID`. A turn never asks for a list. */
export class ListedWindows {
  readonly #file: ReplaceableJsonFile<Record<string, number>>;

  constructor(home: string) {
    this.#file = new ReplaceableJsonFile(join(home, "context-windows.json"), 1, z.record(z.string(), z.number()), {});
  }

  get(ref: string): number | undefined {
    return this.#file.read()[ref];
  }

  async remember(provider: string, models: ModelInfo[]): Promise<ModelInfo[]> {
    const listed = models.flatMap(({ id, contextWindow }) =>
      contextWindow ? [[`${provider}/${id}`, contextWindow]] : [],
    );
    if (listed.length === 0) return models;
    // The list is of use even if its sizes cannot be kept.
    await this.#file.update((known) => ({ ...known, ...Object.fromEntries(listed) })).catch(() => {});
    return models;
  }
}
