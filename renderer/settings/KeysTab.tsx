import { RotateCcw } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { ACTION_IDS, ACTIONS, type Action, type ActionId } from "../../main/protocol/actions.ts";
import { chordProblem } from "../../main/protocol/chords.ts";
import { chordLabel, chordOf, here } from "../app/chords.ts";
import { Button, IconButton, Input } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { Row, Section } from "./layout.tsx";
import styles from "./tabs.module.css";
import { useSaveSetting, useSettings } from "./use-settings.ts";

const PLACES: Pick<Action, "title" | "local">[] = [
  { title: "Message box", local: true },
  { title: "Anywhere in the window" },
  { title: "Changes pane", local: "review" },
];

export function KeysTab() {
  const [filter, setFilter] = useState("");
  const { keys } = useSettings().values;
  const save = useSaveSetting();

  async function swap() {
    await save.mutateAsync(bindingChange("send", keys.newline));
    await save.mutateAsync(bindingChange("newline", keys.send));
  }

  const words = filter.toLowerCase().split(/\s+/);
  const matches = ACTION_IDS.filter((id) =>
    words.every((word) => `${ACTIONS[id].title} ${chordLabel(keys[id])}`.toLowerCase().includes(word)),
  );
  const swapButton = <Button onClick={() => swap().catch(showError)}>Swap send and new line</Button>;
  return (
    <>
      <div className={styles.filter}>
        <Input
          aria-label="Filter shortcuts"
          placeholder="Filter by name or keys"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <p role="status">
          {matches.length > 0
            ? "Pick a shortcut, then press its new keys. Backspace clears it."
            : "No shortcut matches. Try fewer letters."}
        </p>
      </div>
      {PLACES.map(({ title, local }) => {
        const rows = matches.filter((id) => ACTIONS[id].local === local).map((id) => <Binding key={id} id={id} />);
        return (
          rows.length > 0 && (
            <Section key={title} title={title} action={local === true && swapButton}>
              {rows}
            </Section>
          )
        );
      })}
    </>
  );
}

/** Saved with Mod, so that the file serves on every platform. A default is not written at all. */
function bindingChange(id: ActionId, chord: string) {
  const portable = chord.replace(window.belay.platform === "darwin" ? "Meta+" : "Ctrl+", "Mod+");
  return { path: ["keys", id], value: here(chord) === here(ACTIONS[id].chord) ? undefined : portable };
}

function Binding({ id }: { id: ActionId }) {
  const { keys } = useSettings().values;
  const save = useSaveSetting();
  const [recording, setRecording] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const { title, chord: standard, local } = ACTIONS[id];
  const rivals = ACTION_IDS.filter((other) => canClash(id, other) && keys[id] && here(keys[other]) === here(keys[id]));
  const conflict = rivals.length > 0 && `Conflicts with: ${rivals.map((other) => ACTIONS[other].title).join(", ")}`;
  const shown = recording ? "Press keys…" : chordLabel(keys[id]) || "None";

  function finish(chord?: string) {
    setRecording(false);
    setRefusal(undefined);
    if (chord !== undefined) save.mutate(bindingChange(id, chord));
  }

  function record(event: KeyboardEvent) {
    const chord = chordOf(event.nativeEvent);
    if (!recording || !chord || /^(Shift\+)?Tab$/.test(chord)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (chord === "Escape") return finish();
    if (chord === "Backspace") return finish("");
    const problem = chordProblem(chord, local);
    if (problem) setRefusal(problem);
    else finish(chord);
  }

  return (
    <Row label={title} note={conflict} error={refusal ?? save.error?.message}>
      {here(keys[id]) !== here(standard) && (
        <IconButton
          label={`Reset ${title}`}
          title={`Reset to ${chordLabel(standard) || "none"}`}
          onClick={() => finish(standard)}
        >
          <RotateCcw />
        </IconButton>
      )}
      <Button
        className={styles.chord}
        aria-label={`${title}: ${shown}`}
        aria-pressed={recording}
        data-unbound={!keys[id] || undefined}
        data-recording={recording || undefined}
        onClick={() => setRecording(!recording)}
        onBlur={() => finish()}
        onKeyDown={record}
      >
        {shown}
      </Button>
    </Row>
  );
}

/** The message box and the changes pane never hear each other's keys. */
function canClash(one: ActionId, other: ActionId): boolean {
  const [first, second] = [ACTIONS[one].local, ACTIONS[other].local];
  return one !== other && (!first || !second || first === second);
}
