// Makes each change to a file in a git history again through the real tools, and compares the bytes.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { extname } from "node:path";
import { decodeFile, MAX_EDIT_BYTES } from "../../main/editing/disk.ts";
import { fileTools, headerOf } from "../support/file-tools.ts";
import { report } from "./measure.ts";

const [repository, limit] = process.argv.slice(2);
const git = (...args) => execFileSync("git", args, { cwd: repository, maxBuffer: Infinity });
const tools = fileTools();

function changes() {
  const log = git("log", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=M").toString();
  return Array.from(log.matchAll(/:100\d+ 100\d+ (\w+) (\w+) M\0([^\0]+)/g), ([, from, to, path]) => ({
    from,
    to,
    path,
  }))
    .filter(({ from, to }) => from !== to)
    .slice(0, Number(limit));
}

/** One block for each of git's own hunks. */
function blocksOf({ from, to }, newLines: string[]) {
  const diff = git("diff", "--no-color", "--no-ext-diff", "--unified=0", "--inter-hunk-context=0", from, to).toString();
  return Array.from(diff.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)).flatMap((hunk) => {
    const [start, removed, newStart, added] = hunk.slice(1).map((number) => Number(number ?? 1));
    const rows = newLines.slice(newStart - 1, newStart - 1 + added).map((line) => `+${line}`);
    if (removed > 0) return [`${start}-${start + removed - 1}:${added > 0 ? "" : "-"}`, ...rows];
    return start === 0 ? ["BOF:", ...rows] : [`${start}:`, `^${start}`, ...rows];
  });
}

/** Follows the tool's own advice until every line has been shown whole. */
async function readAll(name: string) {
  for (let next = `${name}:raw`; next;) next = /\n\(.*For more, read (.+)\)$/.exec(await tools.read(next))?.[1];
  return headerOf(await tools.read(`${name}:1+1`));
}

const endingsOf = (file) => Array.from({ length: file.lineCount }, (_, index) => file.ending(index));

/** A patch cannot change line endings or the final newline, by design: that takes a write. */
function needsWrite(before, after) {
  const endings = new Set([...endingsOf(before), ...endingsOf(after)]);
  const gitSeesLines = !endings.has("\r") && !/^UTF-(16|32)/.test(before.encoding.name);
  return endings.size > 1 || before.endsInNewline !== after.endsInNewline || !gitSeesLines;
}

async function replay(change, name: string) {
  const blobs = [change.from, change.to].map((id) => git("cat-file", "blob", id));
  if (blobs.some(({ length }) => length > MAX_EDIT_BYTES)) return "skipped: too large";
  const [before, after] = await Promise.all(blobs.map((blob) => decodeFile(blob, name).catch(() => undefined)));
  if (!before || !after) return "skipped: binary";
  if (before.encoding.name !== after.encoding.name || !before.encoding.bom.equals(after.encoding.bom)) {
    return "skipped: the commit changes the encoding";
  }
  if (endingsOf(before).includes("\r\n") && !endingsOf(after).includes("\r\n")) return "skipped: the commit drops CRLF";

  tools.save(name, before.bytes);
  const header = await readAll(name);
  const content = after.encoding.decode(after.slice(0, after.lineCount));
  if (needsWrite(before, after)) await tools.call("write", { path: name, content });
  else await tools.edit([header, ...blocksOf(change, after.lines())].join("\n"));
  if (!readFileSync(tools.path(name)).equals(after.bytes)) throw new Error("the bytes differ");
  return needsWrite(before, after) ? "exact, as a write" : "exact, as a patch";
}

const outcomes = new Map();
for (const [index, change] of changes().entries()) {
  const name = `file${index}${extname(change.path)}`;
  const outcome = await replay(change, name).catch((error) => {
    console.error(`${change.path} (git diff ${change.from} ${change.to}): ${error.message}`);
    process.exitCode = 1;
    return "FAILED";
  });
  rmSync(tools.path(name), { force: true });
  outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
}
report(
  "Replay",
  Array.from(outcomes, ([outcome, changes]) => ({ outcome, changes })),
);
