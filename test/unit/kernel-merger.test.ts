import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Merger } from "../../main/processes/kernels/merger.ts";

const step = fc.record({
  kind: fc.constantFrom("print", "print", "send", "cutShort", "unmarked"),
  text: fc.string({ unit: fc.constantFrom("\x1e", "\n", "0", "é", '{"type":"done","failed":true}') }),
});

test("output and messages come out in the runner's order, however the two streams arrive", async () => {
  const arrivals = fc.array(fc.tuple(fc.boolean(), fc.integer({ min: 1, max: 60 })), { size: "medium" });
  await fc.assert(
    fc.property(fc.array(step), arrivals, (steps, turns) => {
      let seen = "";
      const merger = new Merger(({ type, text }) => {
        seen += type === "printed" ? text : `<${text}>`;
      });
      let [output, messages, expected, late] = ["", "", "", ""];
      for (const [index, { kind, text }] of [...steps, { kind: "send", text: "end" }].entries()) {
        const number = String(index + 1).padStart(10, "0");
        const line = `\n${number}${JSON.stringify({ type: "value", text })}\n`;
        if (kind === "print") [output, expected] = [output + text, expected + text];
        else messages += kind === "cutShort" ? line.slice(0, -3) : line;
        if (kind === "send" || kind === "unmarked") late += `<${text}>`;
        if (kind === "send") [output, expected, late] = [output + merger.mark + number, expected + late, ""];
      }
      for (const [isOutput, size] of [...turns, [true, Infinity], [false, Infinity]]) {
        if (isOutput) merger.takeOutput(output.slice(0, size));
        else merger.takeMessages(messages.slice(0, size));
        [output, messages] = isOutput ? [output.slice(size), messages] : [output, messages.slice(size)];
      }
      expect(seen).toBe(expected);
    }),
    { seed: 4, numRuns: 500 },
  );
});
