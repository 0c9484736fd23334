import { within } from "../system/waiting.ts";
import { serveJobs } from "../system/worker-jobs.ts";
import { PathIndex } from "./path-index.ts";

/** How long a search waits for a new list before it makes do with the old one. */
const PATIENCE_MS = 60;
const FRESH_MS = 1000;
const KEPT_MS = 5 * 60_000;

class Listing {
  #index: PathIndex | undefined;
  #making: Promise<PathIndex> | undefined;
  #freshUntil = 0;
  #release: NodeJS.Timeout | undefined;

  constructor(private readonly project: string) {}

  get isListing(): boolean {
    return this.#making !== undefined;
  }

  async index(): Promise<PathIndex> {
    clearTimeout(this.#release);
    this.#release = setTimeout(() => listings.delete(this.project), KEPT_MS);
    const old = this.#index;
    if (old && (this.#making || performance.now() < this.#freshUntil)) return old;
    this.#making ??= this.#make();
    return old ? ((await within(PATIENCE_MS, this.#making)) ?? old) : this.#making;
  }

  async #make(): Promise<PathIndex> {
    const started = performance.now();
    try {
      this.#index = await PathIndex.of(this.project);
      // A huge tree is listed less often, so that listing never takes more than a tenth of the time.
      this.#freshUntil = performance.now() + Math.max(FRESH_MS, 10 * (performance.now() - started));
      return this.#index;
    } finally {
      this.#making = undefined;
    }
  }
}

const listings = new Map<string, Listing>();

function listingOf(project: string): Listing {
  const listing = listings.get(project) ?? new Listing(project);
  listings.set(project, listing);
  return listing;
}

const jobs = {
  async search(project: string, query: string, withFolders: boolean) {
    const listing = listingOf(project);
    return { matches: (await listing.index()).search(query, withFolders), listing: listing.isListing };
  },
  endingWith: async (project: string, ending: string) => (await listingOf(project).index()).endingWith(ending),
};

export type PathJobs = typeof jobs;

serveJobs(jobs);
