import { expect, test } from "vitest";
import * as z from "zod";
import { specOf } from "../../main/agent/arguments.ts";

test("only anchored patterns are offered, and a field named pattern stays", () => {
  const input = z.object({ pattern: z.string().regex(/\S/), tag: z.string().regex(/^[a-f]+$/) });
  expect(specOf({ name: "tool", description: "", input }).parameters.properties).toEqual({
    pattern: { type: "string" },
    tag: { type: "string", pattern: "^[a-f]+$" },
  });
});
