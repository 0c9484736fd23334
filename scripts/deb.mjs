import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import manifest from "../package.json" with { type: "json" };
import { root, run } from "./setup/commands.mjs";

/** Makes the deb that electron-builder.yml describes from release/linux-unpacked, with dpkg-deb in place of fpm. */
export function wrapInDeb() {
  const { productName, linux, deb, extraMetadata } = parse(readFileSync(join(root, "electron-builder.yml"), "utf8"));
  const tree = join(root, "release/deb");
  /** @type {(from: string, to: string) => void} */
  const copy = (from, to) => cpSync(join(root, from), join(tree, to), { recursive: true, verbatimSymlinks: true });
  /** @type {(path: string, lines: string[]) => void} */
  const write = (path, lines) => {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), `${lines.join("\n")}\n`);
  };

  rmSync(tree, { recursive: true, force: true });
  copy("release/linux-unpacked", `opt/${productName}`);
  copy(deb.afterInstall, "DEBIAN/postinst");
  copy(deb.afterRemove, "DEBIAN/postrm");
  for (const icon of readdirSync(join(root, "resources/icons/sizes"))) {
    const theme = `usr/share/icons/hicolor/${icon.replace(".png", "")}`;
    copy(`resources/icons/sizes/${icon}`, `${theme}/apps/${linux.executableName}.png`);
  }
  write(`usr/share/applications/${extraMetadata.desktopName}`, [
    "[Desktop Entry]",
    "Type=Application",
    `Name=${productName}`,
    `Comment=${linux.synopsis}`,
    `Exec=/opt/${productName}/${linux.executableName} %U`,
    `Icon=${linux.executableName}`,
    `StartupWMClass=${productName}`,
    `Categories=${linux.category};`,
  ]);
  write("DEBIAN/control", [
    `Package: ${manifest.name}`,
    `Version: ${manifest.version}`,
    "Architecture: amd64",
    `Maintainer: ${linux.maintainer}`,
    `Depends: ${deb.depends.join(", ")}`,
    `Recommends: ${deb.recommends.join(", ")}`,
    `Description: ${linux.synopsis}\n ${manifest.description}`,
  ]);
  const file = `release/${manifest.name}-${manifest.version}-linux-amd64.deb`;
  run(["dpkg-deb", "--root-owner-group", "-Zgzip", "-z1", "--build", tree, file]);
  rmSync(tree, { recursive: true });
}
