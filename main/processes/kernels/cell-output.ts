import type { Artifacts } from "../../output/artifacts.ts";
import { endLine } from "../../output/cutter.ts";
import type { OutputLimits } from "../../output/limits.ts";
import { checkImage, type Picture } from "../../output/picture.ts";
import { OutputSink } from "../../output/sink.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { Block, TableBlock } from "../../protocol/views/eval.ts";
import { Blocks } from "./blocks.ts";
import type { Shown } from "./messages.ts";

const MAX_IMAGES = 10;
const CARD_ROWS = 100;

/** All that a cell shows, in order: as bounded text and images for the model, and as blocks for its card. */
export class CellOutput {
  readonly blocks: Blocks;
  readonly #sink: OutputSink;
  readonly #images: Picture[] = [];
  #atLineStart = true;

  constructor(limits: OutputLimits, artifacts: Artifacts) {
    this.#sink = new OutputSink(limits, artifacts);
    this.blocks = new Blocks(limits.spillThreshold);
  }

  add(shown: Shown): void {
    if (shown.type === "printed") this.#print(shown.text);
    else if (shown.type === "image") this.#addImage(Buffer.from(shown.data, "base64"));
    else if (shown.type === "table") this.#show({ ...shown, rows: shown.rows.slice(0, CARD_ROWS) }, tableText(shown));
    else this.#show(shown, shown.text);
  }

  /** A line of Belay's own, at this place in the output. */
  remark(text: string): void {
    this.#print(this.#asLines(`[${text}]`));
  }

  finish() {
    return { ...this.#sink.finish(), images: this.#images, blocks: this.blocks.list() };
  }

  #print(text: string): void {
    this.#sink.write(text);
    this.blocks.print(text);
    this.#atLineStart = text.endsWith("\n");
  }

  #show(block: Block, text: string): void {
    const lines = this.#asLines(text);
    this.#sink.write(lines);
    if (!this.blocks.add(block)) this.blocks.print(lines);
    this.#atLineStart = true;
  }

  #asLines(text: string): string {
    return (this.#atLineStart ? "" : "\n") + endLine(text);
  }

  #addImage(bytes: Buffer): void {
    try {
      if (this.#images.length === MAX_IMAGES) throw new Error(`A cell can show ${MAX_IMAGES} images.`);
      const image = checkImage(bytes, "It");
      if (!image) throw new Error("It is not a PNG, JPEG, GIF or WebP.");
      this.#show({ type: "image", index: this.#images.length }, `[${image.detail}]`);
      this.#images.push(image);
    } catch (error) {
      this.remark(`An image was not shown. ${messageOf(error)}`);
    }
  }
}

function tableText({ columns, rows, total }: TableBlock): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|").replace(/\r\n?|\n/g, "\\n")).join(" | ")} |`;
  const rest = total > rows.length ? [`[The first ${rows.length} of ${total} rows]`] : [];
  return [line(columns), line(columns.map(() => "---")), ...rows.map(line), ...rest].join("\n");
}
