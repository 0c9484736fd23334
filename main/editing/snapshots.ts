import { randomInt } from "node:crypto";
import { decodeFile, readBytes } from "./disk.ts";
import { type Range, union } from "./ranges.ts";
import { appendToTagLog, readTagLog, type TagRecord } from "./tag-log.ts";
import type { TextFile } from "./text-file.ts";

export const RING_SLOTS = 4096;
/** Stands in for the tag of a file that has used up every one. */
const NO_TAG = "NONE";
const MAX_TEXT_BYTES = 64 * 1024 * 1024;

/** The lines that the model was shown: at all, and without being cut short. */
export interface Seen {
  shown: Range[];
  whole: Range[];
}

/** Lines of an earlier version that an edit replaced with `length` others. */
export interface Replaced extends Range {
  length: number;
}

/** One version of one file, as the model knows it. */
export interface Snapshot {
  tag: string;
  path: string;
  hash: string;
  seen: Seen;
  /** Set when Belay made this version itself, so that older line numbers can be followed exactly. */
  origin?: { tag: string; replaced: Replaced[] };
}

interface FileHistory {
  latest?: Snapshot;
  /** Every tag that the file has had. None is given to it twice, so `[PATH#TAG]` never comes to mean another view. */
  tags: Set<string>;
  byHash: Map<string, Snapshot>;
}

/** A conversation's tags: one ring of slots shared by all files, each slot with a tag that cannot be guessed. */
export class SnapshotStore {
  readonly #byTag = new Map<string, Snapshot>();
  readonly #histories = new Map<string, FileHistory>();
  /** By hash, least recently used first. */
  readonly #texts = new Map<string, TextFile>();
  #textBytes = 0;
  #ring: string[] | undefined;
  #slot = 0;

  constructor(
    private readonly logFile?: string,
    private readonly maxTextBytes = MAX_TEXT_BYTES,
  ) {
    for (const record of logFile ? readTagLog(logFile) : []) this.#apply(record);
  }

  /** The file as it is on disk, or undefined when there is none. Records nothing. */
  async load(path: string, name = path): Promise<TextFile | undefined> {
    const bytes = readBytes(path, name);
    const latest = this.latest(path);
    const known = latest && this.textOf(latest);
    // Reuse saves indexing and hashing, and keeps a guessed encoding steady across edits.
    return bytes && (known?.bytes.equals(bytes) ? known : decodeFile(bytes, name));
  }

  /** Notes that the model is being shown these lines of this version. Views of one version share a tag. */
  record(path: string, file: TextFile, seen: Seen, origin?: Snapshot["origin"]): Snapshot {
    const known = this.find(path, file);
    const tag = known?.tag ?? this.#mint(path);
    const record = { tag, path, hash: file.hash, seen: { shown: union(seen.shown), whole: union(seen.whole) } };
    const snapshot = this.#apply(record);
    if (!known) snapshot.origin = origin;
    this.#keep(file);
    if (this.logFile) appendToTagLog(this.logFile, record);
    return snapshot;
  }

  /** The view that a patch's header names. */
  resolve(path: string, tag: string, name = path): Snapshot {
    if (tag === NO_TAG)
      throw new Error(`${name} has used all ${RING_SLOTS} tags of this conversation. Use replace or write.`);
    const snapshot = this.#byTag.get(tag);
    if (snapshot?.path === path) return snapshot;
    const mend = `Read ${name} and copy the header that comes back.`;
    if (this.#histories.get(path)?.tags.has(tag)) throw new Error(`Tag #${tag} of ${name} has expired. ${mend}`);
    if (snapshot) throw new Error(`Tag #${tag} belongs to another file, not to ${name}. ${mend}`);
    throw new Error(`Tag #${tag} was never issued; tags cannot be guessed. ${mend}`);
  }

  /** The view that the model got last. */
  latest(path: string): Snapshot | undefined {
    return this.#histories.get(path)?.latest;
  }

  find(path: string, file: TextFile): Snapshot | undefined {
    return this.#histories.get(path)?.byHash.get(file.hash);
  }

  /** The version that an edit made this one from, while its tag lives. */
  parentOf(snapshot: Snapshot): Snapshot | undefined {
    const parent = snapshot.origin && this.#byTag.get(snapshot.origin.tag);
    return parent?.path === snapshot.path && parent.tag !== NO_TAG ? parent : undefined;
  }

  /** Undefined after a resume, or once newer texts have pushed it out of memory. */
  textOf(snapshot: Snapshot): TextFile | undefined {
    return this.#texts.get(snapshot.hash);
  }

  forgetTexts(): void {
    this.#texts.clear();
    this.#textBytes = 0;
  }

  #apply({ tag, path, hash, seen }: TagRecord): Snapshot {
    const history: FileHistory = this.#histories.get(path) ?? { tags: new Set(), byHash: new Map() };
    this.#histories.set(path, history);
    let snapshot = history.byHash.get(hash);
    if (snapshot?.tag !== tag) {
      snapshot = { tag, path, hash, seen: { shown: [], whole: [] } };
      this.#release(tag);
      this.#byTag.set(tag, snapshot);
      history.tags.add(tag);
      history.byHash.set(hash, snapshot);
    }
    snapshot.seen = {
      shown: union([...snapshot.seen.shown, ...seen.shown]),
      whole: union([...snapshot.seen.whole, ...seen.whole]),
    };
    history.latest = snapshot;
    return snapshot;
  }

  #release(tag: string): void {
    const old = this.#byTag.get(tag);
    if (old) this.#histories.get(old.path)?.byHash.delete(old.hash);
    this.#byTag.delete(tag);
  }

  #mint(path: string): string {
    // After a resume, the tags in use come last, oldest first, just as if the ring had gone on.
    this.#ring ??= [
      ...scrambledTags().filter((tag) => !this.#byTag.has(tag)),
      ...[...this.#byTag.keys()].filter((tag) => tag !== NO_TAG),
    ];
    const used = this.#histories.get(path)?.tags;
    for (let tried = 0; tried < RING_SLOTS; tried++) {
      const tag = this.#ring[this.#slot++ % RING_SLOTS] as string;
      if (!used?.has(tag)) return tag;
    }
    return NO_TAG;
  }

  #keep(file: TextFile): void {
    if (!this.#texts.delete(file.hash)) this.#textBytes += file.memoryBytes;
    this.#texts.set(file.hash, file);
    for (const [hash, oldest] of this.#texts) {
      if (this.#textBytes <= this.maxTextBytes || oldest === file) break;
      this.#texts.delete(hash);
      this.#textBytes -= oldest.memoryBytes;
    }
  }
}

/** Every tag once, in a Fisher-Yates shuffle. */
function scrambledTags(): string[] {
  const tags: string[] = [];
  for (let slot = 0; slot < RING_SLOTS; slot++) {
    const other = randomInt(slot + 1);
    tags[slot] = tags[other] as string;
    tags[other] = slot.toString(16).toUpperCase().padStart(3, "0");
  }
  return tags;
}
