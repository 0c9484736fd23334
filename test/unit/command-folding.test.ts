import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stretchesOf } from "../../renderer/approvals/folding.ts";

const shownOf = (command: string, parts = []) =>
  stretchesOf(command, parts)
    .map(({ start, end, folded }) => (folded ? "…" : command.slice(start, end)))
    .join("");

test("a short command is not folded, and a long one keeps both ends", () => {
  expect(shownOf("a\nb\nc\nd\ne\nf\ng\nh\ni")).toBe("a\nb\nc\nd\ne\nf\ng\nh\ni");
  expect(shownOf(`echo ${"x".repeat(5000)}; rm end`)).toMatch(/^echo x+…x+; rm end$/);
});

test("blanks after the ending do not push it out of view", () => {
  expect(shownOf(`${"ls\n".repeat(50)}rm end${"\n".repeat(500)}`)).toMatch(/rm end…$/);
});

test("folding loses no text, splits no character and hides no flagged part", async () => {
  const piece = fc.record({
    text: fc
      .tuple(fc.constantFrom("a", "🙂", "ls\n", " "), fc.integer({ min: 1, max: 400 }))
      .map(([unit, count]) => unit.repeat(count)),
    action: fc.constantFrom("allow", "ask"),
    flagged: fc.boolean(),
  });
  const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
    let command = "";
    const parts = pieces.map(({ text, action, flagged }) => {
      command += text;
      return { start: command.length - text.length, end: command.length, action, flagged: flagged && action === "ask" };
    });
    const stretches = stretchesOf(command, parts);
    const texts = stretches.map(({ start, end }) => command.slice(start, end));
    expect(texts.join("")).toBe(command);
    expect(texts.every((text) => text.isWellFormed())).toBe(true);
    for (const fold of stretches.filter(({ folded }) => folded)) {
      expect(parts.filter(({ flagged, start, end }) => flagged && start < fold.end && fold.start < end)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
