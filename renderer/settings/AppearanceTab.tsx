import { DesktopSection } from "./DesktopSection.tsx";
import { Section } from "./layout.tsx";
import { SettingsUnder } from "./Setting.tsx";

export function AppearanceTab() {
  return (
    <>
      <Section title="Window">
        <SettingsUnder path="appearance" />
        <SettingsUnder path="editor" />
      </Section>
      <DesktopSection />
    </>
  );
}
