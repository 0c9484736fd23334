import { useChordLabel } from "../app/chords.ts";
import { reach } from "../app/shell.ts";
import { useStore } from "../ui/store.ts";
import { Section } from "./layout.tsx";
import { SettingsUnder } from "./Setting.tsx";

export function DesktopSection() {
  const chord = useChordLabel("quickPrompt");
  const found = useStore(reach);
  const shortcut = {
    working: `${chord} opens the quick prompt from any app.`,
    taken: `${chord} is taken by another app. Pick another shortcut under Keys.`,
    none: "The quick prompt has no shortcut. Pick one under Keys.",
  }[found?.shortcut ?? "none"];
  const tray = found?.tray ? "" : "No tray was found on this desktop.";
  const closing = found?.tray || found?.shortcut === "working" ? "" : "Until then, closing the window quits Belay.";
  return (
    <Section title="Tray and quick prompt" description={found && [tray, shortcut, closing].join(" ").trim()}>
      <SettingsUnder path="desktop" />
    </Section>
  );
}
