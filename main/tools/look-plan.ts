import type { Plan, ToolOutput } from "../agent/tool.ts";
import type { Reading } from "../editing/reading.ts";
import type { Target } from "../editing/view.ts";

interface Look<Place> {
  subject: string;
  /** The conversation's own output and the files of a skill need no approval. */
  isFree?(place: Place): boolean;
  /** Asked again after an approval, since a link may lead elsewhere by then. */
  locate(): Place;
  look(place: Place, signal: AbortSignal): Promise<Reading & ToolOutput>;
}

/** The plan of `read`, `search` or `find`. */
export function lookPlan<Place extends Target>({ subject, isFree, locate, look }: Look<Place>): Plan {
  const place = locate();
  return {
    effects: isFree?.(place) ? [] : [{ kind: "read", path: place.path }],
    preview: { kind: "plain", subject },
    isCurrent: async () => locate().path === place.path,
    async run({ signal }) {
      const { detail, ...output } = await look(place, signal);
      return { ...output, view: { kind: "plain", subject, detail }, bounded: true };
    },
  };
}
