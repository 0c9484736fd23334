import { Check, CircleHelp, Folder, Monitor, Server, TriangleAlert } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { PartVerdict } from "../../main/protocol/approvals.ts";
import type { CommandView } from "../../main/protocol/views/command.ts";
import { Visible } from "../highlight/Visible.tsx";
import { Button } from "../ui/controls.tsx";
import styles from "./CommandPreview.module.css";
import { FEW_PARTS, notableParts, type Stretch, stretchesOf, type Tone, toneOf } from "./folding.ts";

const LONGEST_EXCERPT = 120;

const TONES = {
  critical: { Icon: TriangleAlert, label: "Critical" },
  asks: { Icon: CircleHelp, label: "Needs approval" },
  allowed: { Icon: Check, label: "Allowed" },
} satisfies Record<Tone, unknown>;

interface CommandPreviewProps {
  view: CommandView;
  parts: PartVerdict[];
}

export function CommandPreview({ view: { command, cwd, host }, parts }: CommandPreviewProps) {
  const [whole, setWhole] = useState(false);
  const stretches = useMemo(() => stretchesOf(command, parts), [command, parts]);
  const folds = parts.length > FEW_PARTS || stretches.some(({ folded }) => folded);
  // Marking says nothing when it would cover every part.
  const marksAsking = parts.some(({ action }) => action === "allow");
  const box = useRef<HTMLPreElement>(null);
  // In a low window even the folded command scrolls, and its ending matters most.
  useLayoutEffect(() => {
    box.current?.scrollTo({ top: box.current.scrollHeight });
    box.current?.querySelector("[data-tone=critical]")?.scrollIntoView({ block: "nearest" });
  }, []);

  return (
    <>
      <div className={styles.place}>
        <span data-remote={host !== undefined}>
          {host ? <Server /> : <Monitor />}
          <Visible text={host ?? "This machine"} />
        </span>
        <span>
          <Folder />
          <code>
            <Visible text={cwd} />
          </code>
        </span>
        {folds && (
          <Button variant="quiet" className={styles.toggle} aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? "Show less" : "Show all"}
          </Button>
        )}
      </div>
      <pre ref={box} className={styles.command} data-marks-asking={marksAsking}>
        {(whole ? stretches : joinFolds(stretches)).map(({ start, end, tone, folded }) => {
          const text = command.slice(start, end);
          if (folded && !whole) return <Gap key={start} text={text} onUnfold={() => setWhole(true)} />;
          if (tone === "allowed") return <Visible key={start} text={text} />;
          return (
            <mark key={start} data-tone={tone}>
              <Visible text={text} />
            </mark>
          );
        })}
      </pre>
      {parts.length > 1 && <Parts command={command} parts={parts} whole={whole} />}
    </>
  );
}

function joinFolds(stretches: Stretch[]): Stretch[] {
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    if (last?.folded && stretch.folded) last.end = stretch.end;
    else joined.push({ ...stretch });
  }
  return joined;
}

export function Gap({ text, onUnfold }: { text: string; onUnfold(): void }) {
  const lines = text.trim().split("\n").length;
  return (
    <button type="button" className={styles.gap} onClick={onUnfold}>
      {lines > 2 ? `${lines.toLocaleString()} more lines` : `${text.length.toLocaleString()} more characters`}
    </button>
  );
}

function Parts({ command, parts, whole }: { command: string; parts: PartVerdict[]; whole: boolean }) {
  const shown = whole || parts.length <= FEW_PARTS ? parts : notableParts(parts);
  return (
    <ul className={styles.parts} aria-label="Parts">
      {shown.map((part, index) => {
        const tone = toneOf(part);
        const { Icon, label } = TONES[tone];
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two parts may share a place, and the list never changes
          <li key={index} data-tone={tone} title={`Rule: ${part.rule}`}>
            <Icon role="img" aria-label={label} />
            <code>
              <Visible text={command.slice(part.start, Math.min(part.end, part.start + LONGEST_EXCERPT))} />
            </code>
            <span>
              <Visible text={part.reason} />
            </span>
          </li>
        );
      })}
      {shown.length < parts.length && <li className={styles.others}>{tally(parts)}</li>}
    </ul>
  );
}

function tally(parts: PartVerdict[]): string {
  const allowed = parts.filter(({ action }) => action === "allow").length;
  return `${parts.length} parts in all: ${parts.length - allowed} to approve, ${allowed} allowed`;
}
