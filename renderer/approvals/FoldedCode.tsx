import { useState } from "react";
import { Code } from "../highlight/Code.tsx";
import { Gap } from "./CommandPreview.tsx";
import { stretchesOf } from "./folding.ts";

/** Code has no flagged parts, so it folds only when it would not fit on the card anyway. */
const FITS = { lines: 16, length: 1600 };

/** Code that is up for approval. If it is long, its head and its ending show, and the rest unfolds. */
export function FoldedCode({ code, ...looks }: { code: string; language: string; className?: string | undefined }) {
  const [whole, setWhole] = useState(false);
  const fits = code.length <= FITS.length && code.split("\n").length <= FITS.lines;
  if (whole || fits) return <Code code={code} {...looks} />;
  return stretchesOf(code, []).map(({ start, end, folded }) =>
    folded ? (
      <Gap key={start} text={code.slice(start, end)} onUnfold={() => setWhole(true)} />
    ) : (
      <Code key={start} code={code.slice(start, end)} {...looks} />
    ),
  );
}
