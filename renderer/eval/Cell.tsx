import type { ContentPart } from "../../main/protocol/messages.ts";
import type { EvalView } from "../../main/protocol/views/eval.ts";
import { FoldedCode } from "../approvals/FoldedCode.tsx";
import { Code } from "../highlight/Code.tsx";
import { useHostMutation } from "../host/queries.ts";
import { Footer } from "../terminal/ArtifactPager.tsx";
import { Elision } from "../terminal/Elision.tsx";
import { Button } from "../ui/controls.tsx";
import styles from "./eval.module.css";
import { Output } from "./Output.tsx";

interface CellProps {
  conversationId: string;
  view: EvalView;
  /** That of the call's result, which holds the images. */
  content?: ContentPart[] | undefined;
}

/** A cell's code, then all that it showed. */
export function Cell({ conversationId, view, content = [] }: CellProps) {
  const { code, language, reset, interpreter, kernelId, blocks, notes = [], elided } = view;
  const images = content.filter((part) => part.type === "image");
  const Source = blocks ? Code : FoldedCode;
  return (
    <section className={styles.cell} aria-label="Cell" data-started={blocks !== undefined}>
      <Source code={code.trimEnd()} language={language} className={styles.code} />
      {blocks && blocks.length > 0 && (
        <section className={styles.outputs} aria-label="Cell output">
          {blocks.map((block, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever appended
            <Output key={index} block={block} conversationId={conversationId} images={images} />
          ))}
        </section>
      )}
      {!blocks && reset && <Footer>Restarts the kernel first, which clears its variables.</Footer>}
      {!blocks && interpreter && <Footer>Interpreter: {interpreter}</Footer>}
      {notes.map((note) => (
        <Footer key={note}>{note}.</Footer>
      ))}
      {elided && <Elision conversationId={conversationId} elided={elided} />}
      {kernelId && <Running kernelId={kernelId} />}
    </section>
  );
}

function Running({ kernelId }: { kernelId: string }) {
  const interrupt = useHostMutation("kernels.interrupt");
  return (
    <Footer>
      <span role="status">{interrupt.error?.message ?? (interrupt.isIdle ? "Running" : "Interrupting")}</span>
      <Button variant="quiet" onClick={() => interrupt.mutate({ id: kernelId })}>
        Interrupt
      </Button>
    </Footer>
  );
}
