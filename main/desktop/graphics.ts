import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { app } from "electron";

/**
 * A repackaged Electron, such as conda-forge's, can hold half of its GL libraries. Its GPU process then dies three
 * times before Chromium gives up on it, and the window often never gets a frame. Must run before the app is ready.
 */
export function avoidBrokenGraphics(): void {
  const has = (library: string) => existsSync(join(dirname(process.execPath), library));
  if (has("libEGL.so") && !has("libGLESv2.so")) app.disableHardwareAcceleration();
}
