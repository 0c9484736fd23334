import { type ClipboardEvent, type KeyboardEvent, useLayoutEffect, useRef, useState } from "react";
import { unfinishedMention } from "../../main/protocol/mentions.ts";
import type { Queued } from "../../main/protocol/messages.ts";
import { chordOf, isChordFor } from "../app/chords.ts";
import { composerFocusRequests, type Selection } from "../app/navigation.ts";
import { noteKey } from "../host/between-keys.ts";
import { deferred } from "../ui/deferred.tsx";
import { hasMod, isComposing } from "../ui/keys.ts";
import { useStore } from "../ui/store.ts";
import { attachFiles, attachPaste, isLong } from "./attaching.ts";
import type { CompletionKeys, Unfinished } from "./Completions.tsx";
import styles from "./Composer.module.css";
import { changeDraft, shellCommandIn } from "./drafts.ts";
import { composerBox as box } from "./focus.ts";
import { useRecall } from "./use-recall.ts";

const Completions = deferred(async () => (await import("./Completions.tsx")).Completions);
const HistorySearch = deferred(async () => (await import("./HistorySearch.tsx")).HistorySearch);

interface MessageBoxProps {
  target: Selection;
  folder: string;
  text: string;
  placeholder: string;
  lastQueued?: Queued;
  onSend(when: Queued["when"]): void;
}

export function MessageBox({ target, folder, text, placeholder, lastQueued, onSend }: MessageBoxProps) {
  useFocusOnRequest();
  const completions = useRef<CompletionKeys>(null);
  const recall = useRecall(target, lastQueued);
  const [searching, setSearching] = useState(false);
  /** Completions follow typing only: a recalled or restored text opens none. */
  const [typed, setTyped] = useState<{ text: string; caret: number }>();
  const unfinished = typed?.text === text ? unfinishedIn(text.slice(0, typed.caret)) : undefined;

  function insert(inserted: string, from?: number) {
    box.current?.focus();
    if (from !== undefined) box.current?.setSelectionRange(from, box.current.selectionEnd);
    // The one way to insert text that the box can undo.
    document.execCommand("insertText", false, inserted);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const key = event.nativeEvent;
    if (isComposing(key)) return;
    if (completions.current?.take(chordOf(key)) || recall(key, event.currentTarget)) return event.preventDefault();
    if (isChordFor("newline", key)) insert("\n");
    else if (isChordFor("queue", key)) onSend("later");
    else if (isChordFor("send", key) || (key.key === "Enter" && hasMod(key))) onSend("now");
    else if (isChordFor("searchPrompts", key)) setSearching(true);
    else return;
    event.preventDefault();
  }

  function onPaste(event: ClipboardEvent) {
    const files = [...event.clipboardData.files];
    const pasted = event.clipboardData.getData("text/plain");
    // A spreadsheet offers a picture of its cells too, and a file manager the names of its files.
    if (files.length > 0 && (pasted === "" || files.some(window.belay.pathOf))) attachFiles(target, folder, files);
    else if (isLong(pasted) && shellCommandIn(text) === undefined) attachPaste(target, pasted);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <textarea
        ref={box}
        data-composer
        className={styles.box}
        aria-label="Message"
        aria-autocomplete="list"
        placeholder={placeholder}
        spellCheck={false}
        value={text}
        onChange={({ target: { value, selectionStart } }) => {
          changeDraft(target, () => ({ text: value }));
          setTyped({ text: value, caret: selectionStart });
        }}
        onSelect={({ currentTarget }) =>
          setTyped((last) => (last?.caret === currentTarget.selectionStart ? last : undefined))
        }
        onBlur={() => setTyped(undefined)}
        onKeyDownCapture={noteKey}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      {unfinished && (
        <Completions
          ref={completions}
          folder={folder}
          unfinished={unfinished}
          onAccept={(completed) => insert(completed, unfinished.start)}
          onDismiss={() => setTyped(undefined)}
        />
      )}
      {searching && <HistorySearch target={target} onClose={() => setSearching(false)} />}
    </>
  );
}

function unfinishedIn(beforeCaret: string): Unfinished | undefined {
  if (/^\/[^\s/]*$/.test(beforeCaret)) return { kind: "command", start: 0, query: beforeCaret.slice(1) };
  const mention = shellCommandIn(beforeCaret) === undefined ? unfinishedMention(beforeCaret) : undefined;
  return mention && { kind: "mention", ...mention };
}

function useFocusOnRequest(): void {
  const requests = useStore(composerFocusRequests);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each request is a reason to run again
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, [requests]);
  // The end of the launch, in a profile or the benchmark.
  useLayoutEffect(() => void performance.mark("composer"), []);
}
