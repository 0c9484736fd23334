import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ACTIONS } from "../../main/protocol/actions.ts";
import { chordProblem, onPlatform } from "../../main/protocol/chords.ts";
import { fieldsBelow } from "../../main/protocol/settings/fields.ts";
import { settingsRoot } from "../../main/protocol/settings/index.ts";
import { referencePage } from "../../scripts/reference-page.ts";

test("the reference page is current (npm run format makes it so)", () => {
  expect(readFileSync("docs/settings-reference.md", "utf8")).toBe(referencePage());
});

test("every key that is named like a credential is marked secret", () => {
  const credentials = fieldsBelow(settingsRoot).filter(({ path }) =>
    /(Key|Token|Secret|password|headers|\.env)$/.test(path.join(".")),
  );
  expect(credentials.length).toBeGreaterThan(2);
  expect(credentials.filter(({ secret }) => !secret).map(({ path }) => path.join("."))).toEqual([]);
});

test.each(["linux", "darwin"])("no two actions that are heard in one place share a default chord on %s", (platform) => {
  const bound = Object.values(ACTIONS).filter(({ chord }) => chord !== "");
  for (const place of [true, "review"]) {
    const heard = bound.filter(({ local }) => !local || local === place);
    expect(new Set(heard.map(({ chord }) => onPlatform(chord, platform))).size).toBe(heard.length);
  }
  expect(bound.flatMap(({ chord, local }) => chordProblem(chord, local) ?? [])).toEqual([]);
});

test.each([
  ["shift + mod + k", "linux", "Ctrl+Shift+K"],
  ["Mod+Shift+K", "darwin", "Meta+Shift+K"],
  ["cmd+option+return", "darwin", "Meta+Alt+Enter"],
  ["Control++", "linux", "Ctrl++"],
  ["f5", "linux", "F5"],
  ["Ctrl+", "linux", ""],
  ["Ctrl+Shift", "linux", ""],
])("the chord %s on %s is %j", (written, platform, chord) => {
  expect(onPlatform(written, platform)).toBe(chord);
});
