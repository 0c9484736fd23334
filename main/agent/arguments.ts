import * as z from "zod";
import { messageOf } from "../protocol/errors.ts";
import type { ToolCall, ToolSpec } from "../protocol/messages.ts";
import type { Tool } from "./tool.ts";

export function specOf(tool: Tool): ToolSpec {
  const parameters = JSON.parse(JSON.stringify(tool.parameters ?? schemaOf(tool.input), withoutLoosePattern));
  return { name: tool.name, description: tool.description.trim(), parameters };
}

/** llama.cpp refuses a whole request over one pattern that is not anchored at both ends. */
function withoutLoosePattern(key: string, value: unknown): unknown {
  return key === "pattern" && typeof value === "string" && !/^\^.*\$$/s.test(value) ? undefined : value;
}

function schemaOf(input: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: "input",
    // Bounds cost tokens in every request; a call that breaks one is told so.
    override({ jsonSchema }) {
      for (const bound of ["minLength", "minItems", "additionalProperties"]) {
        if (typeof jsonSchema[bound] !== "object") delete jsonSchema[bound];
      }
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return schema;
}

/** The call's input, or an error that tells the model what to mend. Nothing is ever repaired. */
export function parseArguments<Input>(tool: Tool<Input>, call: ToolCall): Input {
  const written = parseOrExplain(call.arguments);
  refuseUnknownFields(tool, withoutNulls(written));
  const checked = tool.input.safeParse(written);
  // Many models write null for an optional field that they mean to leave out.
  const second = checked.success ? checked : tool.input.safeParse(withoutNulls(written));
  if (!second.success) throw new Error(`Invalid arguments for ${tool.name}:\n${z.prettifyError(second.error)}`);
  return second.data;
}

function parseOrExplain(text: string): unknown {
  try {
    return text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new Error(
      `The arguments are not valid JSON (${messageOf(error)}), so nothing ran. If they were cut off, send the work in smaller pieces.`,
    );
  }
}

function withoutNulls(data: unknown): unknown {
  return isRecord(data) ? Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null)) : data;
}

function isRecord(data: unknown): data is object {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

/** Passing over `workdir` or `replace_all` would run something other than what the model meant. */
function refuseUnknownFields(tool: Tool, written: unknown): void {
  if (!(tool.input instanceof z.ZodObject) || !isRecord(written)) return;
  const known = Object.keys(tool.input.shape);
  const unknown = Object.keys(written).filter((key) => !known.includes(key));
  if (unknown.length === 0) return;
  const refusal = `${tool.name} has no field ${unknown.join(", ")}. It takes: ${known.join(", ")}.`;
  throw new Error(tool.example ? `${refusal} For example: ${JSON.stringify(tool.example)}` : refusal);
}
