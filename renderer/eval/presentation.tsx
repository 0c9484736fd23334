import type { EntryOf } from "../../main/protocol/entries.ts";
import { type EvalView, LANGUAGE_NAMES } from "../../main/protocol/views/eval.ts";
import { subjectOf } from "../../main/protocol/views/subject.ts";
import { deferred } from "../ui/deferred.tsx";

const Cell = deferred(async () => (await import("./Cell.tsx")).Cell);

interface Call {
  conversationId: string;
  result?: EntryOf<"result">;
}

export function presentCell(view: EvalView, { conversationId, result }: Call) {
  const { language, blocks } = view;
  const ran = blocks !== undefined;
  return {
    subject: subjectOf(view),
    detail: (
      <>
        {LANGUAGE_NAMES[language]}
        {result?.status === "error" && ran && <span data-tone="danger"> · Failed</span>}
      </>
    ),
    body: <Cell conversationId={conversationId} view={view} content={result?.content} />,
    showsFailure: ran,
    opensItself: ran && (!result || result.at > performance.timeOrigin),
  };
}
