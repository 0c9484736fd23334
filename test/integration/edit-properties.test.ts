import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { fileTools } from "../support/file-tools.ts";

const RUNS = { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };
const FORMS = [
  { encoding: "utf8", bom: "" },
  { encoding: "utf8", bom: "\uFEFF" },
  { encoding: "utf-16le", bom: "\uFEFF" },
  { encoding: "utf-16be", bom: "\uFEFF" },
  { encoding: "latin1", bom: "" },
];
const awkward = fc.constantFrom("", "}", "\tx ", "+y", "^1", "2:-", "[f#ABC]", "-", "a", "a");
const list = (item, maxLength, minLength = 0) => fc.array(item, { minLength, maxLength, size: "max" });
const ending = fc.constantFrom("\n", "\r\n");
const document = (text, endings = ending) =>
  fc.record({
    form: fc.constantFrom(...FORMS),
    lines: list(fc.record({ text, ending: endings }), 30, 1),
    ended: fc.boolean(),
  });

/** For each line in turn: keep it, or open a block over it and the next `span`. A number among the rows is a repeat. */
const steps = (text, row = fc.oneof(text, fc.nat(29))) =>
  list(
    fc
      .option(fc.record({ span: fc.nat(2), rows: list(row, 3) }), { freq: 2 })
      .chain((step) => fc.constantFrom(step, null, null)),
    30,
  );

function blocksOf(plan, lineCount) {
  const blocks = [];
  for (let start = 0; start < lineCount; start++) {
    if (!plan[start]) continue;
    const rows = plan[start].rows.map((row) => (typeof row === "number" ? row % lineCount : row));
    blocks.push({ start, end: Math.min(start + 1 + plan[start].span, lineCount), rows });
    start = blocks.at(-1).end - 1;
  }
  return blocks;
}

const patchOf = (blocks) =>
  blocks
    .toReversed()
    .flatMap(({ start, end, rows }) => [
      `${start + 1}-${end}:${rows.length === 0 ? "-" : ""}`,
      ...rows.map((row) => (typeof row === "number" ? `^${row + 1}` : `+${row}`)),
    ]);

/** The reference model: an array of lines, spliced from the bottom up. */
function applied(lines, blocks) {
  const result = [...lines];
  for (const { start, end, rows } of blocks.toReversed()) {
    const model = (offset) => lines[Math.min(start + offset, end - 1)];
    const fresh = rows.map((row, offset) =>
      typeof row === "number" ? lines[row] : { text: row, ending: model(offset).ending },
    );
    result.splice(start, end - start, ...fresh);
  }
  return result;
}

function bytesOf({ form, ended }, lines) {
  const text = lines
    .map(({ text, ending }, index) => text + (ended || index < lines.length - 1 ? ending : ""))
    .join("");
  return iconv.encode(form.bom + text, form.encoding);
}

/** An empty last line needs its ending to be a line at all, and a last line without one shows none to copy. */
function settled(file) {
  const lines = file.lines.map((line) => ({ ...line }));
  const ended = file.ended || lines.at(-1).text === "";
  if (!ended) lines.at(-1).ending = lines.at(-2)?.ending ?? "\n";
  return { ...file, lines, ended };
}

const numbered = (lines, prefix) => lines.map((line, index) => ({ ...line, text: `${prefix}${index} ${line.text}` }));
const oneEnding = (text) => ending.chain((only) => document(text, fc.constant(only))).map(settled);
const shared = fileTools();
let count = 0;

async function opened(file) {
  const path = `f${count++}`;
  shared.save(path, bytesOf(file, file.lines));
  return { path, header: await shared.open(path), disk: () => readFileSync(shared.path(path)) };
}

const check = (...parts) => fc.assert(fc.property(...parts), RUNS);

async function expectPatched(file, blocks) {
  fc.pre(blocks.length > 0);
  const { header, disk } = await opened(file);
  await shared.edit(header, ...patchOf(blocks)).catch(({ message }) => expect(message).toContain("changes nothing"));
  expect(disk()).toEqual(bytesOf(file, applied(file.lines, blocks)));
}

test("any patch gives the reference model's bytes", () =>
  check(oneEnding(awkward), steps(awkward), (file, plan) => expectPatched(file, blocksOf(plan, file.lines.length))));

test("with mixed endings and accents, each line outside a block keeps its bytes", () =>
  check(document(fc.constantFrom("café", "x")).map(settled), steps(fc.constant("new"), awkward), (file, plan) =>
    expectPatched({ ...file, lines: numbered(file.lines, "é") }, blocksOf(plan, file.lines.length)),
  ));

test("after an outside change, a patch lands on the lines that it meant or not at all", async () => {
  const outcomes = { merged: 0, refused: 0 };
  const few = steps(awkward, awkward).map((plan) => plan.map((step, index) => (index % 4 === 0 ? step : null)));
  await check(oneEnding(awkward), few, steps(awkward, awkward), fc.nat(29), async (plain, theirs, mine, pick) => {
    const file = { ...plain, lines: numbered(plain.lines, "n") };
    const blocks = blocksOf(mine, file.lines.length);
    fc.pre(blocks.length > 0);
    const block = blocks[pick % blocks.length];
    const live = applied(file.lines, blocksOf(theirs, file.lines.length));
    fc.pre(live.at(-1)?.text);
    const { path, header, disk } = await opened(file);
    shared.save(path, bytesOf(file, live));
    const outcome = await shared.edit(header, ...patchOf([block])).then(
      () => "merged",
      () => "refused",
    );
    outcomes[outcome]++;
    if (outcome === "refused") return disk().equals(bytesOf(file, live));
    const meant = file.lines.slice(block.start, block.end);
    const start = live.indexOf(meant[0]);
    expect(live.slice(start, start + meant.length)).toEqual(meant);
    const same = (lines) => (live.length > 1 || file.ended ? lines : lines.map((line) => ({ ...line, ending: "\n" })));
    expect(disk()).toEqual(bytesOf(file, same(applied(live, [{ ...block, start, end: start + meant.length }]))));
  });
  expect(Math.min(outcomes.merged, outcomes.refused)).toBeGreaterThan(10);
});

test("replace equals a string replacement, or refuses and writes nothing", () =>
  check(
    oneEnding(awkward),
    fc.nat(),
    fc.nat(8),
    list(awkward, 3),
    fc.boolean(),
    async (file, at, length, pieces, all) => {
      const text = file.lines.map((line) => line.text).join("\n") + (file.ended ? "\n" : "");
      const old = text.slice(at % text.length).slice(0, length + 1);
      const fresh = pieces.join("\n");
      const { path, disk } = await opened(file);
      const applies = old !== fresh && (all || text.indexOf(old) === text.lastIndexOf(old));
      expect(await shared.call("replace", { path, old, new: fresh, all }).then(Boolean, () => false)).toBe(applies);
      const expected = (applies ? text.split(old).join(fresh) : text).replaceAll("\n", file.lines[0].ending);
      expect(disk()).toEqual(iconv.encode(file.form.bom + expected, file.form.encoding));
    },
  ));

test("a write gives exactly the hunks that stay ticked in its preview", () =>
  check(oneEnding(awkward), steps(awkward), list(fc.nat(2), 2), fc.boolean(), async (file, plan, unticked, ended) => {
    const wanted = applied(file.lines, blocksOf(plan, file.lines.length));
    fc.pre(wanted.at(-1)?.text);
    const { path, disk } = await opened(file);
    const content = wanted.map(({ text }) => text).join("\n") + (ended ? "\n" : "");
    const planned = await shared.plan("write", { path, content });
    const { hunks } = planned.preview.files[0];
    const rejected = unticked.filter((hunk) => hunk < hunks.length);
    await shared.run(
      planned,
      rejected.map((hunk) => ({ file: 0, hunk })),
    );

    const shown = file.lines.map(({ text }) => text);
    for (const { oldStart, lines } of hunks.filter((_, index) => !rejected.includes(index)).toReversed()) {
      const side = (other) => lines.filter((line) => line[0] !== other).map((line) => line.slice(1));
      expect(shown.splice(oldStart - 1, side("+").length, ...side("-"))).toEqual(side("+"));
    }
    const written = iconv.decode(disk(), file.form.encoding).replaceAll("\r\n", "\n");
    expect(written.replace(/\n$/, "")).toBe(shown.join("\n"));
    if (rejected.length === 0) expect(disk()).toEqual(bytesOf({ ...file, ended }, wanted));
  }));
