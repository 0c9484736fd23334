import * as z from "zod";

const offer = (name: string) =>
  z
    .boolean()
    .default(true)
    .meta({ title: name, description: `Let the model run ${name} cells` });

const runtime = (name: string) =>
  z
    .object({
      interpreter: z
        .string()
        .trim()
        .min(1)
        .optional()
        .meta({ title: `${name} interpreter`, description: "A path, or a name on PATH. Found by itself when empty" }),
    })
    .prefault({});

/** The top-level keys for the eval tool. */
export const evalSettings = {
  eval: z.object({ js: offer("JavaScript"), py: offer("Python"), rb: offer("Ruby"), jl: offer("Julia") }).prefault({}),
  python: runtime("Python"),
  ruby: runtime("Ruby"),
  julia: runtime("Julia"),
};

/** The folders in which a project may bring its own Python. */
export const VIRTUAL_ENVIRONMENTS = [".venv", "venv"];
