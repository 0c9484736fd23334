import type * as z from "zod";

export interface Method<Schema extends z.ZodType, Returned> {
  params: Schema;
  /** Carries the type only. */
  result?: Returned;
}

/** `returning<Project[]>().takes(schema)` is one row of the method table. */
export function returning<Returned = void>() {
  return { takes: <Schema extends z.ZodType>(params: Schema): Method<Schema, Returned> => ({ params }) };
}
