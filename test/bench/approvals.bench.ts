import assert from "node:assert";
import { readFileSync } from "node:fs";
import { deny, policyScene } from "../support/policy.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const { line } = policyScene();
const everyday = ["reading", "acting"].flatMap((name) =>
  readFileSync(`test/fixtures/shell/everyday-${name}.txt`, "utf8").trimEnd().split("\n"),
);

async function row(name: string, commands: string[], policy: object, runs: number, warmUp: number) {
  const judge = async (run: number) =>
    assert.notEqual((await line(commands[run % commands.length], policy)).action, "deny");
  const times = await timeEach(runs, judge, warmUp);
  return { Line: name, "Median, ms": median(times), "95th percentile, ms": percentile(times, 0.95) };
}

const auto = { mode: "auto" };
report("Time to a verdict", [
  await row("The first, with loading the parser", ["npm test | tail"], auto, 1, 0),
  await row("100 everyday commands, auto", everyday, auto, 2000, 100),
  await row("100 everyday commands, custom", everyday, { commands: [deny("npm publish *")] }, 2000, 100),
  await row("A 190 kB here-document", [`cat > a <<'EOF'\n${"some plain text\n".repeat(12_000)}EOF`], auto, 5, 1),
  await row("10 MB, past the limit", [`echo ${"some text ".repeat(1_000_000)}`], auto, 3, 1),
  await row("20,000 unclosed here-documents", ["cat <<A ".repeat(20_000)], auto, 3, 1),
  await row("5,000 nested substitutions", [`${"echo $(".repeat(5000)}ls${")".repeat(5000)}`], auto, 3, 1),
  await row("2,000 nested scripts", [`${"eval ".repeat(2000)}ls`], auto, 3, 1),
]);
