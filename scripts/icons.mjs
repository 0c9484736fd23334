// Renders resources/icons/icon.svg for each platform. Needs Debian's librsvg2-bin, icoutils and icnsutils.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup/commands.mjs";

const folder = join(root, "resources/icons");
/** @type {(program: string, ...args: string[]) => unknown} */
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: "inherit" });
/** @param {number} size */
const png = (size) => `sizes/${size}x${size}.png`;

mkdirSync(join(folder, "sizes"), { recursive: true });
for (const size of [16, 24, 32, 48, 64, 128, 256, 512]) {
  run("rsvg-convert", `--width=${size}`, `--output=${png(size)}`, "icon.svg");
}
copyFileSync(join(folder, png(512)), join(folder, "icon.png"));
run("icotool", "--create", "--output=icon.ico", `--raw=${png(256)}`, ...[16, 24, 32, 48, 64].map(png));
run("png2icns", "icon.icns", ...[16, 32, 128, 256, 512].map(png));
